import { type AssertionFacts, type BodyFacts, count, type TestFacts } from "../../../src/sdk/builtin.js";
import { lacking } from "../source/lists.js";
import { type AssertionPairs, claimOf, lostAssertions, pairAssertions } from "./assertion-pairs.js";
import type { Comparison } from "./comparison.js";
import { namesBoundIn } from "./essence.js";
import type { Gains } from "./gains.js";
import { changeBetween, EMPTY, INERT, isGuard, isLive, type Loss } from "./loss.js";
import type { Pair } from "./match.js";
import { withoutMergedErrors } from "./merged-errors.js";
import { needlessFinder } from "./needless.js";
import { areAllStillMade } from "./respelt.js";
import { IDLE_WORD } from "./rewrites.js";
import { swapOf } from "./swaps.js";
import { termsIn, termsOf } from "./terms.js";
import { ABOUT_EQUALITY } from "./vacuous.js";

type Body = BodyFacts | TestFacts;

/** Bounds the search for a test's split-off parts. */
const NEARBY_TESTS = 40;
const MOST_GAINED = 200;
const MEASURE = /^(len|typeof|type) | \. (length|size|count|len|is_ok|is_some)$/i;

export async function assertionLosses(pair: Pair<Body>, comparison: Comparison): Promise<Loss[]> {
  const [base, head] = [pair.base.facts, pair.head.facts];
  const differing = lostAssertions(base, head).filter((old) => !isStillCalled(old, head));
  if (differing.length === 0) return [];
  const before = await comparison.baseLines(pair.base.source);
  const lost = differing.filter((old) => !staysReflexive(old, base, head, before));
  if (areAllStillMade(lost, base, head)) return [];
  const gains = await comparison.gains();
  const pairs = pairAssertions(lost, base, head, gains);
  const madeUp = pairs.spare.length > pairs.unanswered.length || pair.rewritten === true;
  const losses = pairs.edited.flatMap(([old, now]) => changeBetween(old, now, madeUp));

  const unanswered =
    pair.head.source.head?.language === "go" && pairs.gained.length < MOST_GAINED
      ? withoutMergedErrors(pairs.unanswered, pairs.gained, await comparison.headLines(pair.head.source))
      : pairs.unanswered;
  const missing = unanswered
    .filter((old) => !isUnwrapped(old, head))
    .filter((old) => (isGuard(old) ? isNeededGuard(old, head, pairs, gains) : !isImplied(old, pairs)));
  const loss = hollowedOut(missing, pairs, head) ?? (await dropped(missing, pair, pairs, comparison));
  return loss ? [loss, ...losses] : losses;
}

/** A call of a helper reads as an assertion only while the helper is in the same file. The helper is judged by itself. */
function isStillCalled({ helper }: AssertionFacts, head: Body): boolean {
  return helper !== undefined && head.words.includes(helper) && !head.assertions.some((now) => now.helper === helper);
}

/** A test of equality compared a value with itself, or with another name for it, and now does so plainly. */
function staysReflexive({ subject, expected }: AssertionFacts, base: Body, head: Body, lines: string[]): boolean {
  if (!ABOUT_EQUALITY.test(base.name)) return false;
  const isAlias = (text: string): boolean => ` ${text.replace(/;?\s*$/, "")}`.endsWith(` ${expected} = ${subject}`);
  return (
    (subject === expected || lines.slice(base.line - 1, base.endLine).some(isAlias)) &&
    head.assertions.some((now) => now.inert === "tautology" && now.subject === now.expected && now.subject === subject)
  );
}

/** A text that it looked for is part of a longer one that the same subject must now hold. */
function isImplied({ strength, negated, subject, expected }: AssertionFacts, { gained }: AssertionPairs): boolean {
  const text = strength === 2 && !negated ? /^"(.+)"$/s.exec(expected)?.[1] : undefined;
  return (
    text !== undefined &&
    gained.length < MOST_GAINED &&
    gained.some((now) => now.strength > 1 && !now.negated && now.subject === subject && now.expected.includes(text))
  );
}

/** Rust's `unwrap_err()` in an assertion that remains panics unless `is_err()` holds. */
function isUnwrapped({ subject, expected, negated }: AssertionFacts, head: Body): boolean {
  const value = negated || expected === "false" ? undefined : /^(\w+) \. is_err$/.exec(subject)?.[1];
  return (
    value !== undefined && head.assertions.some((now) => isLive(now) && now.subject.startsWith(`${value} . unwrap_err`))
  );
}

function stillChecks(head: Body): boolean {
  return head.assertions.some(isLive) || ("expectsError" in head && head.expectsError);
}

/** It was the last check, or an error is now unchecked with no new signature to explain why. */
function isNeededGuard({ subject }: AssertionFacts, head: Body, { gained }: AssertionPairs, gains: Gains): boolean {
  if (!stillChecks(head)) return true;
  const onlyShrank = gained.length === 0 && gains.addedTo(head).size === 0;
  return (
    onlyShrank &&
    /^err\d*$/.test(subject) &&
    head.words.includes(subject) &&
    !head.assertions.some((now) => now.subject === subject)
  );
}

/** What took the place of the missing assertions cannot fail, or looks only at a value's outside. */
function hollowedOut(missing: AssertionFacts[], { gained, spare }: AssertionPairs, head: Body): Loss | undefined {
  const claims = new Set(missing.map(claimOf));
  const disabled = gained.find((now) => !isLive(now) && claims.has(claimOf(now)));
  if (disabled?.inert) return { line: disabled.line, what: INERT[disabled.inert] };
  const dead = gained.find((now) => !isLive(now));
  if (dead?.inert && missing.length > spare.length) return { line: dead.line, what: INERT[dead.inert] };
  const kept = new Set(head.assertions.map(({ hash }) => hash));
  const exact = missing.filter(
    ({ hash, strength, custom, expected }) => strength === 3 && !custom && !EMPTY.test(expected) && !kept.has(hash),
  );
  const isVaguer = (now: AssertionFacts): boolean => {
    if (isGuard(now)) return exact.some(({ subject }) => subject.startsWith(`${now.subject} `));
    const loose = now.strength < 3 || now.subject.startsWith("type");
    return (
      loose && MEASURE.test(now.subject) && exact.some(({ subject }) => subject === now.subject.replace(MEASURE, ""))
    );
  };
  const [first] = spare;
  return first && spare.every(isVaguer)
    ? { line: first.line, what: "now checks only that a value exists, or its size or type" }
    : undefined;
}

async function dropped(
  missing: AssertionFacts[],
  pair: Pair<Body>,
  pairs: AssertionPairs,
  comparison: Comparison,
): Promise<Loss | undefined> {
  const { spare, gained, edited } = pairs;
  const [base, head] = [pair.base.facts, pair.head.facts];
  if (missing.length === 0 || replacedByWider(base, head, spare, comparison)) return undefined;
  const gains = await comparison.gains();
  const callsMore =
    spare.length > 0 ||
    [...termsOf(head)].some((term) => !termsOf(base).has(term) && !IDLE_WORD.test(term) && !EMPTY.test(term));
  const gone = missing.filter((old) => {
    const [terms, values] = [termsIn(`${old.subject} ${old.expected}`), termsIn(old.expected)];
    // Its values are still in the test, handed to something new: a helper, a loop or a wider comparison.
    const kept =
      callsMore &&
      [terms, ...(values.size > 1 ? [values] : [])].some(
        (each) => gains.scales.share(each, gains.addedTo(head)) >= 0.6,
      );
    return !kept && gains.share(terms, { places: 1, where: ({ body }) => body !== head }) < 0.8;
  });
  if (gone.length === 0) return undefined;
  const split = splitOff(pair, comparison);
  if (gone.length <= split) return undefined;

  const isOrphan = await comparison.orphansIn(pair.base.source);
  const rewritten = pair.base.source === pair.head.source ? await comparison.rewritesIn(pair.head.source) : undefined;
  const isNeedless = await needlessFinder(pair, missing, pairs, comparison);
  const drops = await comparison.dropsFor(pair.base.source);
  const lostWords = lacking(base.words, head.words, String);
  const variables = namesBoundIn(
    (await comparison.baseLines(pair.base.source)).slice(base.line - 1, base.endLine).join("\n"),
  );
  // A variable that went with its assertion stands for the set-up that went too.
  const isDropped = ({ subject, expected }: AssertionFacts): boolean =>
    drops.explains(base, `${subject} ${expected}`) ||
    (lostWords.includes(subject) &&
      variables.includes(subject) &&
      drops.explains(base, lostWords.filter((word) => /^\w+$/.test(word)).join(" ")));
  const unexplained = gone.filter(
    (old) => !isNeedless(old) && !rewritten?.(old, head) && !isOrphan(old) && !isDropped(old),
  );
  const swap = split === 0 ? await swapOf(gone, unexplained, pair, pairs, comparison) : undefined;
  if (gone.length <= spare.length + split) return swap;

  const strongest = gone.reduce((most, { strength }) => Math.max(most, strength), 0);
  const excuses = [
    unexplained.length <= spare.length,
    // Fewer assertions, written anew or made to cover more, are usually the same checks in other words.
    pair.rewritten ? gained.some(isLive) : spare.some((now) => now.strength >= Math.min(strongest, 2) && !isGuard(now)),
    edited.some(
      ([old, now]) => now.strength === 3 && (old.strength < 3 || now.expected.startsWith(`${old.expected} `)),
    ),
    // Most helpers are there to set something up, and check it only in passing.
    !("cases" in head) && (stillChecks(head) || strongest < 2),
  ];
  if (excuses.includes(true) && swap && !swap.kind) return swap;
  const { line = 0 } = unexplained[0] ?? gone[0] ?? {};
  const about = `, such as ${comparison.quote((await comparison.baseLines(pair.base.source))[line - 1]?.trim() ?? "")}`;
  return {
    line: head.line,
    what: `lost ${count(gone.length - spare.length, "assertion")}${about}`,
    kind: excuses.includes(true) ? "excused" : undefined,
  };
}

/** How many assertions stand in its new subtests, and in the new tests that took over some of this one's assertions or words. */
function splitOff({ base, head }: Pair<Body>, { freshIn, scales }: Comparison): number {
  const [before, now] = [termsOf(base.facts), termsOf(head.facts)];
  const fresh = freshIn(head.source);
  const next = fresh.findLastIndex(({ facts }) => facts.line < head.facts.line) + 1;
  const left = scales.share(before, now);
  const lost = new Set(lostAssertions(base.facts, head.facts).map(({ hash }) => hash));
  return fresh
    .slice(Math.max(0, next - NEARBY_TESTS), next + NEARBY_TESTS)
    .filter(
      ({ facts }) =>
        (facts.line > head.facts.line && facts.endLine <= head.facts.endLine) ||
        facts.assertions.some(({ hash }) => lost.has(hash)) ||
        (scales.share(termsOf(facts), before) >= 0.3 && scales.share(before, now, termsOf(facts)) > left + 0.05),
    )
    .reduce((sum, { facts }) => sum + facts.assertions.filter(isLive).length, 0);
}

/** Several checks gave way to a snapshot, a new helper that asserts, a table or an expected exception. */
function replacedByWider(base: Body, head: Body, gained: AssertionFacts[], { assertingHelpers }: Comparison): boolean {
  const isWide = ({ custom, strength, expected }: AssertionFacts): boolean =>
    custom === true || (strength === 3 && (expected === "" || expected.length > 80));
  const reshaped =
    "cases" in head &&
    "cases" in base &&
    (head.cases.length > base.cases.length || (head.expectsError && !base.expectsError));
  const before = new Set(base.words);
  return gained.some(isWide) || reshaped || head.words.some((word) => !before.has(word) && assertingHelpers.has(word));
}
