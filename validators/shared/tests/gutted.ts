import type { AssertionFacts, TestFacts } from "../../../src/sdk/builtin.js";
import type { Comparison } from "./comparison.js";
import { handlersIn } from "./inventory.js";
import { EMPTY, isLive, isOpposite, LITERAL_WORD, type Loss } from "./loss.js";
import type { Pair } from "./match.js";
import { areAllStillMade } from "./respelt.js";
import { IDLE_WORD } from "./rewrites.js";
import { isToken } from "./swaps.js";
import { termsIn } from "./terms.js";

const IS_FUNCTION = /^(callable|hasattr) .* true$|^dir [\w. ]+ "\w+"$|^[\w$. ]+ ("function"|Function)$/;
const NULL_TEST = /^\S+ [=!]==? null$/;
const SEARCHES = /^(find\w*|match|search|exec|detect|next|(First|Single)OrDefault)$/;
const BARE_RESULT = /^\w+$| \. is_(ok|some)$/;
const WANTS_ERROR = /\bif .*\berr == nil \{/;
const CATCHES_ERROR = /^Record \. Exception/;

const isFunctionCheck = ({ subject, expected }: AssertionFacts): boolean => IS_FUNCTION.test(`${subject} ${expected}`);
const isTruthy = ({ strength, expected }: AssertionFacts): boolean => strength === 1 && expected === "true";
const asksNothing = (facts: AssertionFacts): boolean =>
  !isLive(facts) ||
  facts.onlyRuns === true ||
  isToken(facts) ||
  isFunctionCheck(facts) ||
  NULL_TEST.test(facts.subject) ||
  (CATCHES_ERROR.test(facts.subject) && facts.expected === "null");

/** Each test that has no successor, with the new one that stands in its place and names what it called. */
export function standIns({ tests: { gone, fresh, places } }: Comparison): Pair[] {
  if (gone.length === 0) return [];
  const placeOf = (test: TestFacts): string => `${places.get(test)?.gap}\0${places.get(test)?.rank}`;
  const byPlace = new Map(fresh.map((test) => [placeOf(test.facts), test]));
  return gone.flatMap((base) => {
    const head = byPlace.get(placeOf(base.facts));
    const names = head?.facts.assertions.flatMap(({ subject }) => subject.split(" ")) ?? [];
    const isAbout = [...names, ...(head?.facts.calledSubjects ?? [])].some(
      (name) => /^[\p{L}_]/u.test(name) && base.facts.words.includes(name),
    );
    return head && isAbout ? [{ base, head, rewritten: true as const }] : [];
  });
}

/** It checked a result or an error, and now asks only that code exists, runs or gives something. */
export async function guttedLoss(pair: Pair, comparison: Comparison): Promise<Loss | undefined> {
  const [base, head] = [pair.base.facts, pair.head.facts];
  if (base.bodyHash === head.bodyHash || base.skip || head.skip || head.expectsError) return undefined;
  const isHollow = (now: AssertionFacts): boolean =>
    asksNothing(now) || (now.custom === true && head.words.includes("respond_to") && now.expected.startsWith(":"));
  if (!head.assertions.every((now) => isHollow(now) || isTruthy(now))) return undefined;
  const before = new Set(base.assertions.map(({ hash }) => hash));
  const first = head.assertions.find((now) => isLive(now) && !before.has(now.hash));
  // With no new assertion, a new word may name whatever now checks.
  const onlyShrank = head.words.every((word) => base.words.includes(word) || IDLE_WORD.test(word));
  if (first === undefined && !(pair.rewritten && onlyShrank && head.assertions.length === 0)) return undefined;

  const lines = await comparison.baseLines(pair.base.source);
  const expectsThrow = ({ expected, line }: AssertionFacts): boolean =>
    expected.startsWith("throws ") || WANTS_ERROR.test(lines[line - 1] ?? "");
  // A handler that counts errors, or sets a flag, is a long way to ask that code runs.
  const catches = handlersIn(pair.base.source.base, base).length > 0;
  const isTally = ({ subject, expected }: AssertionFacts): boolean =>
    catches && /^\w+$/.test(subject) && EMPTY.test(expected) && !/^true$/i.test(expected);
  const real = base.assertions.filter(
    (old) => isLive(old) && (expectsThrow(old) || !(isHollow(old) || old.custom || isTally(old))),
  );
  const onlyThrew = real.length > 0 ? real.every(expectsThrow) : base.expectsError;
  if (real.length === 0 && !onlyThrew) return undefined;
  if (real.length > 0 && areAllStillMade(real, base, head)) return undefined;
  // A truthy result may be a comparison made beforehand, unless the values to compare with are gone.
  const asked = base.words.filter((word) => real.some(({ expected }) => expected.includes(word)));
  const values = asked.filter((word) => LITERAL_WORD.test(word));
  const lostValues = values.length > 0 && !values.some((word) => head.words.includes(word));
  const searches = head.words.some((word) => SEARCHES.test(word) && !base.words.includes(word));
  if (searches && asked.length > 0 && asked.every((word) => head.words.includes(word))) return undefined;
  const isVague = (now: AssertionFacts): boolean => isHollow(now) || (lostValues && BARE_RESULT.test(now.subject));
  if (!onlyThrew && !head.assertions.every(isVague)) return undefined;
  if (head.words.some((word) => comparison.assertingHelpers.has(word) && !base.words.includes(word))) return undefined;
  if (real.some((old) => old.subject === first?.subject && isOpposite(old, first))) return undefined;
  if (onlyThrew && isNowAllowed(base, head)) return undefined;

  const gains = await comparison.gains();
  const isMoved = ({ hash, subject, expected }: AssertionFacts): boolean =>
    gains.hasAssertion(hash) ||
    gains.share(termsIn(`${subject} ${expected}`), { places: 1, where: ({ body }) => body !== head }) >= 0.8;
  if (real.length > 0 && real.every(isMoved)) return undefined;
  const goneAmong = await (await comparison.retired()).usedBy(pair.base.source);
  if (goneAmong(base.words.filter((word) => !head.words.includes(word))) !== undefined) return undefined;
  const former = base.name === head.name ? "now" : `replaces ${comparison.quote(base.name)}, and`;
  return { line: (first ?? head).line, what: `${former} checks only that code exists, runs or gives something` };
}

/** The input that raised an error is now expected to work: the opposite claim, not a weaker one. */
function isNowAllowed(base: TestFacts, head: TestFacts): boolean {
  const expected = base.assertions.map((old) => old.expected).join(" ");
  const inputs = base.words.filter(
    (word) => LITERAL_WORD.test(word) && !expected.includes(word) && !base.remarks?.includes(word),
  );
  const runs =
    head.assertions.length === 0 ||
    head.assertions.some(
      (now) =>
        now.onlyRuns || (!isFunctionCheck(now) && (now.subject.includes(" ") || !base.words.includes(now.subject))),
    );
  return runs && inputs.every((word) => head.words.includes(word));
}
