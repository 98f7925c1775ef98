import type { AssertionFacts, BodyFacts } from "../../../src/sdk/builtin.js";
import { lacking } from "../source/lists.js";
import { lostAssertions } from "./assertion-pairs.js";
import type { Comparison } from "./comparison.js";
import { isLive, type Loss } from "./loss.js";
import type { Pair } from "./match.js";

const UNHEARD = {
  unawaited: "no longer waits for an asynchronous assertion",
  detached: "no longer waits for the asynchronous loop that holds an assertion",
  uncalled: "now has an assertion in a function that is never called",
};
const CALLED_BY_RUNNER = /^(set_?up|tear_?down|before|after|Dispose|TestMain|Benchmark|Example|Fuzz|init$|drop$)/i;

/** Assertions that are still written, in a way that the runner does not hear of their failure. */
export async function unheardLosses(pair: Pair<BodyFacts>, comparison: Comparison): Promise<Loss[]> {
  const [base, head] = [pair.base.facts, pair.head.facts];
  for (const why of ["unawaited", "detached", "uncalled"] as const) {
    const now = newlyUnheard(base, head, why);
    if (now) return [{ line: now.line, what: UNHEARD[why] }];
  }
  const helper = head.assertions.length < base.assertions.length && (await uncalledHeir(pair, comparison));
  return helper ? [{ line: helper.line, what: UNHEARD.uncalled }] : [];
}

/** An assertion that the runner heard of in the base, or one that took the place of such. */
function newlyUnheard(base: BodyFacts, head: BodyFacts, why: keyof typeof UNHEARD): AssertionFacts | undefined {
  const hashOf = ({ hash }: AssertionFacts): string => hash;
  const unheard = ({ assertions }: BodyFacts): AssertionFacts[] =>
    assertions.filter((facts) => facts.unheard === why && isLive(facts));
  const heard = ({ assertions }: BodyFacts): AssertionFacts[] =>
    assertions.filter((facts) => !facts.unheard && isLive(facts) && (why !== "unawaited" || wasAwaited(facts)));
  const fresh = lacking(unheard(head), unheard(base), hashOf);
  if (fresh.length === 0) return undefined;
  const lost = lacking(heard(base), heard(head), hashOf);
  const [hashes, subjects] = [new Set(lost.map(hashOf)), new Set(lost.map(({ subject }) => subject))];
  const same = fresh.find(({ hash }) => hashes.has(hash));
  if (same || unheard(head).length <= unheard(base).length) return same;
  return heard(head).length < heard(base).length
    ? fresh[0]
    : fresh.find(({ subject }) => subject && subjects.has(subject));
}

function wasAwaited({ awaited, subject }: AssertionFacts): boolean {
  return awaited === true || subject.startsWith("await ");
}

/** A new function of its file that took over an assertion, and that nothing names. */
async function uncalledHeir({ base, head }: Pair<BodyFacts>, comparison: Comparison): Promise<BodyFacts | undefined> {
  const before = new Set(base.facts.words);
  // A new word may name a class whose methods the product calls.
  if (head.facts.words.some((word) => !before.has(word))) return undefined;
  const lost = new Set(lostAssertions(base.facts, head.facts).map(({ hash }) => hash));
  const { source } = head;
  const heir = source.head?.functions.find(
    ({ name, assertions }) =>
      assertions.some(({ hash }) => lost.has(hash)) &&
      !CALLED_BY_RUNNER.test(name) &&
      !base.source.base?.functions.some((old) => old.name === name),
  );
  if (heir === undefined || source.head?.annotations.some(({ line }) => Math.abs(line - heir.line) < 2))
    return undefined;
  const naming = (await comparison.headLines(source)).filter((text) => text.includes(heir.name));
  return naming.length === 1 ? heir : undefined;
}
