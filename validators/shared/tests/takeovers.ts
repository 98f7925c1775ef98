import type { TestFacts } from "../../../src/sdk/builtin.js";
import { groupBy, lacking } from "../source/lists.js";
import { checksIn, pairsFrom } from "./balance.js";
import type { Comparison } from "./comparison.js";
import { valuesOf } from "./heirs.js";
import type { Located, TestFile } from "./inventory.js";
import { isLive, ROW_SOURCE } from "./loss.js";
import type { Pair } from "./match.js";
import { shareGap } from "./places.js";
import { suiteOf } from "./successors.js";
import { EVEN, isWithin, nameTerms, termsIn, termsOf } from "./terms.js";
import { type Trace, wordsInName } from "./traces.js";

const MOST_CANDIDATES = 200;
const LIKE_NAME = 0.4;
/** With its quotes. */
const TELLING_TEXT = 10;

/** Whether some test took over a lost one's work, though it has too few of its words to be matched with it. */
export async function takeoverFinder(
  source: TestFile,
  gone: Located[],
  comparison: Comparison,
): Promise<(lost: Located, trace?: Trace) => boolean> {
  if (gone.length > MOST_CANDIDATES) return () => false;
  const { tests, scales } = comparison;
  const runs = ({ facts }: Located): boolean => checksIn(facts) > 0;
  const edited = pairsFrom(source, tests)
    .filter(({ base, head }) => base.facts.bodyHash !== head.facts.bodyHash && runs(head))
    .slice(0, MOST_CANDIDATES);
  const fresh = [...comparison.freshIn(source).slice(0, MOST_CANDIDATES), ...tests.fresh.slice(0, MOST_CANDIDATES)];
  const candidates = [...new Set(fresh)].filter(runs);
  const oldTests = source.base?.tests ?? [];
  const oldSuites = groupBy(oldTests, suiteOf);
  const keptSuites = new Set(source.head?.tests.map(suiteOf));
  const newSuites = groupBy(candidates, ({ facts }) => suiteOf(facts));
  const share = (lost: TestFacts, heir: TestFacts): number => scales.share(termsOf(lost), termsOf(heir));
  const isInPlace = (lost: TestFacts, heir: TestFacts): boolean => shareGap(tests.places, lost, heir);

  const vacated = new Set(gone.map(({ facts }) => tests.places.get(facts)?.gap));
  const lines = await comparison.headLines(source);
  const hasOutsideRows = ({ loops, line, endLine }: TestFacts): boolean =>
    loops.some(({ isTable, listed }) => isTable && !listed) ||
    ROW_SOURCE.test(lines.slice(line - 1, endLine).join("\n"));
  const renamedTables = edited
    .filter(
      ({ base, head }) => head.source === source && base.facts.name !== head.facts.name && hasOutsideRows(head.facts),
    )
    .map(({ head }) => head.facts);

  const absorbed = (lost: TestFacts, { base, head: { facts: heir } }: Pair): boolean => {
    if (checksIn(heir) < checksIn(base.facts) + checksIn(lost)) return false;
    const gained = lacking(heir.assertions.filter(isLive), base.facts.assertions, ({ hash }) => hash);
    if (lost.assertions.length > 0 && lacking(lost.assertions, gained, ({ hash }) => hash).length === 0)
      return share(lost, heir) >= 0.75;
    const values = termsIn(valuesOf(lost).join(" "));
    return (
      base.facts.name !== heir.name &&
      isInPlace(lost, heir) &&
      share(lost, heir) >= 0.4 &&
      scales.share(values, termsOf(heir)) >= 0.75
    );
  };
  // A shorter name claims more, which `generalises` judges.
  const standsIn = (lost: TestFacts, heir?: TestFacts): boolean =>
    heir !== undefined &&
    checksIn(heir) > 0 &&
    EVEN.likeness(wordsInName(lost), wordsInName(heir)) >= LIKE_NAME &&
    (isInPlace(lost, heir) || (share(lost, heir) >= 0.25 && !isWithin(wordsInName(heir), wordsInName(lost))));
  const rows = new Set(source.head?.tests.flatMap((test) => (checksIn(test) > 0 ? test.cases.flat() : [])));
  // A table that was left on the next test is no new row.
  const written = termsIn(await comparison.addedText(source));
  const becameRow = (lost: TestFacts): boolean =>
    valuesOf(lost).some(
      (value) =>
        value.length >= TELLING_TEXT &&
        rows.has(value) &&
        written.size > 0 &&
        isWithin(termsIn(value), written) &&
        oldTests.every((other) => other === lost || !valuesOf(other).includes(value)),
    );
  const generalises = (lost: TestFacts, heir: TestFacts): boolean => {
    if (wordsInName(heir).size === 0 || !isWithin(wordsInName(heir), wordsInName(lost))) return false;
    if (vacated.has(tests.places.get(heir)?.gap) && hasOutsideRows(heir)) return share(lost, heir) >= 0.1;
    return wordsInName(heir).size > 1 && checksIn(heir) > 2 * checksIn(lost) && share(lost, heir) >= 0.3;
  };
  const movedWithSuite = (lost: TestFacts, heir: TestFacts): boolean => {
    const suite = suiteOf(lost);
    return (
      suiteOf(heir) === suite &&
      !keptSuites.has(suite) &&
      nameTerms(suite).size > 0 &&
      (newSuites.get(suite)?.length ?? 0) >= (oldSuites.get(suite)?.length ?? 0) &&
      share(lost, heir) >= 0.25
    );
  };

  return ({ facts: lost }, trace) =>
    (!trace?.isSwapped && (standsIn(lost, trace?.heir?.facts) || becameRow(lost))) ||
    edited.some((pair) => absorbed(lost, pair)) ||
    renamedTables.some((heir) => generalises(lost, heir)) ||
    candidates.some(({ source: file, facts: heir }) => (file === source ? generalises : movedWithSuite)(lost, heir));
}
