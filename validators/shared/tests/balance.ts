import { type BodyFacts, memoizeWeakly, type TestFacts } from "../../../src/sdk/builtin.js";
import { groupBy } from "../source/lists.js";
import type { Comparison } from "./comparison.js";
import type { Inventory, Located, TestFile } from "./inventory.js";
import { isLive } from "./loss.js";
import type { Matching, Pair } from "./match.js";
import { isPlaceholder } from "./placeholders.js";
import { shareGap } from "./places.js";

const LEAST_REWRITTEN = 2;
const LEAST_TOUCHED = 4;

const distinctIn = ({ assertions }: BodyFacts): number =>
  new Set(assertions.filter(isLive).map(({ hash }) => hash)).size;

/** A test's assertions times its rows. One that shows none is taken to check through a helper. */
export const checksIn = memoizeWeakly((test: TestFacts): number => {
  if ((test.skip && !test.skip.conditional) || test.idle || isPlaceholder(test)) return 0;
  return (test.assertions.length === 0 ? 1 : distinctIn(test)) * Math.max(1, test.cases.length);
});

const sum = (amounts: number[] = []): number => amounts.reduce((total, amount) => total + amount, 0);
const gainIn = ({ base, head }: TestFile): number => sum(head?.tests.map(checksIn)) - sum(base?.tests.map(checksIn));
const gainInAll = memoizeWeakly(({ parsed }: Inventory): number => sum(parsed.map(gainIn)));

const pairsByFile = memoizeWeakly(({ pairs }: Matching) => groupBy(pairs, ({ base }) => base.source));
export const pairsFrom = (source: TestFile, tests: Matching): Pair[] => pairsByFile(tests).get(source) ?? [];

/**
 * Whether a file's tests were rewritten and merged so widely that the `lost` ones probably live on too.
 * `merged` counts those that new tests took over. New tests alone prove nothing, nor does a swap, a bare rename or a move.
 */
export function isReorganised(
  source: TestFile,
  { lost, merged }: Record<"lost" | "merged", number>,
  swapped: ReadonlySet<Located>,
  comparison: Comparison,
): boolean {
  const rewritten = pairsFrom(source, comparison.tests).filter(
    ({ base, head }) =>
      base.facts.name !== head.facts.name && base.facts.bodyHash !== head.facts.bodyHash && !swapped.has(base),
  );
  if (rewritten.length < Math.max(LEAST_REWRITTEN, swapped.size + 1)) return false;
  if (rewritten.length + merged < Math.max(lost / 2, LEAST_TOUCHED - lost)) return false;
  // A few lost tests resemble new ones by chance, but those seldom stand in their place. Pairs that were
  // matched by the words of their names have no place, and count too.
  const { places } = comparison.tests;
  const isMeant =
    rewritten.length >= Math.max(LEAST_TOUCHED, 2 * lost) ||
    rewritten.some(({ base, head }) => shareGap(places, base.facts, head.facts));
  return isMeant && gainInAll(comparison.inventory) >= 0;
}
