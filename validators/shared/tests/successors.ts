import type { BodyFacts, TestFacts } from "../../../src/sdk/builtin.js";
import { groupBy } from "../source/lists.js";
import { assertionLosses } from "./assertion-losses.js";
import { claimOf } from "./assertion-pairs.js";
import { pairsFrom } from "./balance.js";
import type { Comparison } from "./comparison.js";
import type { Gain } from "./gains.js";
import { guttedLoss } from "./gutted.js";
import { keepsChecks, valuesOf } from "./heirs.js";
import type { Located, TestFile } from "./inventory.js";
import { isLive } from "./loss.js";
import type { Pair } from "./match.js";
import { termsIn, termsOf } from "./terms.js";
import { type Trace, traceOf } from "./traces.js";
import { unrolledFinder } from "./unrolled.js";

/** What new test code takes over from the tests of one file that keep neither their name nor their body. */
export interface Successors {
  /** Those that were not rewritten, split, merged or turned into rows of a table, or lost something on the way. */
  removed: Located[];
  /** Whether new tests have enough of a removed one's words to be its rewrite. */
  isReplaced(test: Located): boolean;
  traces: ReadonlyMap<Located, Trace>;
}

/** In distinct assertions. */
const LONG_TEST = 8;

export const suiteOf = ({ fullName, name }: BodyFacts): string => fullName.slice(0, fullName.length - name.length);

export async function successorsOf(source: TestFile, gone: Located[], comparison: Comparison): Promise<Successors> {
  const { tests } = comparison;
  const gains = await comparison.gains();
  const fresh = comparison.freshIn(source).map(({ facts }) => facts);
  const splitShare = splitFinder(fresh);
  const share = (test: Located, places: number, anywhere = false): number => {
    const where = ({ test: other, inherited }: Gain): boolean =>
      !inherited && (anywhere || other === undefined || tests.areKin(test, other));
    return gains.share(termsOf(test.facts), { places, where });
  };
  const hasHeir = ({ facts }: Located): boolean => {
    const where = ({ test, inherited }: Gain): boolean =>
      !inherited && test !== undefined && keepsChecks(facts, test.facts);
    return gains.share(termsIn(valuesOf(facts).join(" ")), { places: 1, where }) > 0;
  };
  const unmerged = gone.filter((test) => {
    const { assertions } = test.facts;
    const moved = assertions.length > 0 && assertions.every(({ hash }) => gains.hasAssertion(hash));
    return splitShare(test.facts) < 1 && share(test, 4, moved) < (moved ? 0.5 : 0.75) && !hasHeir(test);
  });
  const traces = new Map<Located, Trace>();
  for (const test of gone) traces.set(test, await traceOf(test, comparison));
  for (const pair of pairsFrom(source, tests).filter(({ rewritten }) => rewritten)) {
    const trace = await traceOf(pair.base, comparison);
    if (!trace.isFaded || !(await blocksAlready(pair, comparison))) traces.set(pair.base, trace);
  }
  const unmatched = new Set(unmerged);
  const isUnrolled = unrolledFinder(source);
  const removed = [...traces.keys()]
    .filter((test) => (unmatched.has(test) || traces.get(test)?.isFaded) && !isUnrolled(test.facts))
    .sort((first, second) => first.facts.line - second.facts.line);

  const [freshBySuite, headBySuite] = [groupBy(fresh, suiteOf), groupBy(source.head?.tests ?? [], suiteOf)];
  const gapOf = (test: TestFacts): string | undefined => tests.places.get(test)?.gap;
  const [written, lost] = [groupBy(fresh, gapOf), groupBy(unmerged, ({ facts }) => gapOf(facts))];
  const isRewrittenInPlace = (test: TestFacts): boolean =>
    (written.get(gapOf(test))?.length ?? 0) >= (lost.get(gapOf(test))?.length ?? 1);
  const isReplaced = (test: Located): boolean => {
    if (traces.get(test)?.isSwapped) return false;
    if (!unmatched.has(test)) return true;
    if (!comparison.hasNewNames()) return false;
    if (splitShare(test.facts) >= 0.6) return true;
    if (isRewrittenInPlace(test.facts) && share(test, 2) >= 0.25) return true;
    const suite = suiteOf(test.facts);
    const isSuiteNew =
      suite !== "" && fresh.length > 1 && freshBySuite.get(suite)?.length === (headBySuite.get(suite)?.length ?? 0);
    // The more that was written in its place, the less of a test's wording is left in its replacement.
    // In another file, it takes more new tests than were removed to make a rewrite likely.
    const elsewhere = tests.fresh.length >= 2 * tests.gone.length ? 0.4 : 0.55;
    const least = fresh.length < unmerged.length ? elsewhere : isSuiteNew ? 0.15 : 0.4;
    return share(test, 2) >= least;
  };
  return { removed, isReplaced, traces };
}

/** The successor is reported as skipped or weakened. */
async function blocksAlready(pair: Pair, comparison: Comparison): Promise<boolean> {
  if (pair.head.facts.skip && !pair.base.facts.skip) return true;
  const losses = [await guttedLoss(pair, comparison), ...(await assertionLosses(pair, comparison))];
  return losses.some((loss) => loss !== undefined && !loss.kind);
}

/** How many of a long test's claims these new tests make between them, from 0 to 1. */
function splitFinder(fresh: readonly TestFacts[]): (test: TestFacts) => number {
  const made = new Set(fresh.flatMap(({ assertions }) => assertions.filter(isLive).map(claimOf)));
  return ({ assertions }) => {
    const claims = [...new Set(assertions.map(claimOf))];
    return claims.length < LONG_TEST ? 0 : claims.filter((claim) => made.has(claim)).length / claims.length;
  };
}
