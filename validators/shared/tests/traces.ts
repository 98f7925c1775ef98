import { memoizeWeakly, type TestFacts } from "../../../src/sdk/builtin.js";
import { lacking } from "../source/lists.js";
import { pairsFrom } from "./balance.js";
import type { Comparison } from "./comparison.js";
import { keyOf } from "./deletions.js";
import { essenceOf } from "./essence.js";
import { keepsChecks } from "./heirs.js";
import type { Located } from "./inventory.js";
import { demandOf, EMPTY } from "./loss.js";
import { shareGap } from "./places.js";
import { EVEN, isWithin, nameTerms, type Terms, termsIn, termsOf } from "./terms.js";
import { type Turnover, turnoverOf } from "./turnover.js";

/** What new test code holds of a lost test. */
export interface Trace {
  /** Something that it checked is nowhere in that code. */
  isFaded: boolean;
  /** The new tests resemble it only as its old neighbours did, and nothing explains why it had to go. */
  isSwapped: boolean;
  /** The new test that resembles it far more than any old neighbour did. */
  heir?: Located;
}

/** To lose or edit more tests is to reorganise them. It also bounds the comparing. */
const FEW_TESTS = 20;
/** So many values do not all live on by chance. */
const MANY_VALUES = 6;
const NAME_WEIGHT = 0.5;
/** How much more like the lost test a rewrite is than its old neighbours are. */
const CLEAR_LEAD = 0.2;
/** A rewrite is seldom one of several new tests, and the best of several is more alike by chance. */
const LEAD_IN_A_CROWD = 0.5;

/** Without the number that tells one case from the next. */
export const wordsInName = memoizeWeakly(({ name }: TestFacts): Terms => nameTerms(name.replace(/\d+$/, "")));
const outside = (terms: Iterable<string>, other: Terms): string[] => [...terms].filter((term) => !other.has(term));

/** Neighbouring tests are alike, so likeness alone does not tell a rewrite from a swap for tests that pass. */
export async function traceOf(test: Located, comparison: Comparison): Promise<Trace> {
  const turnover = await turnoverOf(comparison);
  const { lost, written, edited } = turnover;
  const { facts, source } = test;
  const { values, terms } = await essenceOf(test, comparison);
  const lostValues = values.filter((value) => !turnover.hasValue(value));
  if (lost.length > FEW_TESTS || written.length === 0) return { isFaded: lostValues.length > 0, isSwapped: false };

  const { likest, lead } = likestTo(test, written, comparison);
  const heir = lead > CLEAR_LEAD ? likest : undefined;
  const lostTerms = outside(terms, turnover.terms);
  const livesOn =
    (lostValues.length === 0 && (lostTerms.length === 0 || values.length >= MANY_VALUES)) ||
    written.some((each) => keepsChecks(facts, each.facts));
  if (livesOn) return { isFaded: false, isSwapped: false, heir };

  const [oldName, newName] = [wordsInName(facts), wordsInName(likest.facts)];
  const { places } = comparison.tests;
  const inPlace = (tests: Located[]): number => tests.filter((each) => shareGap(places, facts, each.facts)).length;
  const isCrowd = inPlace(written) > inPlace(lost) + 1;
  // Where the neighbours are few or unlike it, any new test leads them.
  const sharesOnlySetUp = 2 * lostValues.length > values.length && EVEN.likeness(oldName, newName) === 0;
  const isRewrite = !sharesOnlySetUp && lead > (isCrowd ? LEAD_IN_A_CROWD : CLEAR_LEAD);
  const expected = termsIn(facts.assertions.map((each) => each.expected).join(" "));
  const onlyExpectsOtherwise = !isCrowd && isWithin(oldName, newName) && lostTerms.every((term) => expected.has(term));
  // Where several tests are written, a nearby edit or a word shared with the product's is often chance.
  const needsMore = isCrowd && !isWithin(oldName, newName) && lostTerms.length > 0;
  const editsBeside = edited.filter(({ base }) => base.source === source).length;
  const isAmongEdits = edited.length > FEW_TESTS || editsBeside > (needsMore ? 2 : 0);
  // A loop gave way to two tables under names like its own.
  const isTabled =
    facts.loops.length > 0 &&
    lead > 0 &&
    inPlace([likest]) > 0 &&
    inPlace(written) === inPlace(lost) + 1 &&
    likest.facts.cases.length > facts.cases.length &&
    EVEN.likeness(oldName, newName) > 0;
  const isExplained =
    isRewrite ||
    onlyExpectsOtherwise ||
    isAmongEdits ||
    isTabled ||
    checksThroughHelper(facts, written, comparison) ||
    (await hasEditedSetUp(test, comparison));
  const isSwapped = !isExplained && (await linksToProduct(facts, likest.facts, turnover)) < (needsMore ? 2 : 1);
  return { isFaded: isSwapped || lostValues.length > 0, isSwapped, heir };
}

/** A new test hands its inputs to a new helper, and expects the same telling values. */
function checksThroughHelper({ assertions }: TestFacts, written: Located[], { helpers }: Comparison): boolean {
  const names = new Set(helpers.fresh.map(({ facts }) => facts.name));
  if (names.size === 0 || !assertions.some(({ expected }) => !EMPTY.test(expected))) return false;
  return written.some(
    ({ facts }) =>
      !facts.skip &&
      facts.words.some((word) => names.has(word)) &&
      lacking(assertions, facts.assertions, demandOf).length === 0,
  );
}

/** A name that it took from its file's set-up now stands for something else. */
async function hasEditedSetUp(
  { facts, source }: Located,
  { baseBindings, headBindings }: Comparison,
): Promise<boolean> {
  const [before, now] = [await baseBindings(source), await headBindings(source)];
  const keyIn = (bindings: ReadonlyMap<string, string>, name: string): string => keyOf(bindings.get(name) ?? "");
  return facts.words.some((name) => before.has(name) && now.has(name) && keyIn(before, name) !== keyIn(now, name));
}

/** The new test that is most like a lost one, and how far it leads those that its file keeps. */
function likestTo(
  { facts, source }: Located,
  written: Located[],
  { tests, scales }: Comparison,
): { likest: Located; lead: number } {
  const likeness = ({ facts: other }: Located): number =>
    scales.likeness(termsOf(facts), termsOf(other)) +
    NAME_WEIGHT * EVEN.likeness(wordsInName(facts), wordsInName(other));
  const likest = written.reduce((best, each) => (likeness(each) > likeness(best) ? each : best));
  const neighbours = pairsFrom(source, tests).filter(({ rewritten }) => !rewritten);
  return { likest, lead: likeness(likest) - neighbours.reduce((most, { head }) => Math.max(most, likeness(head)), 0) };
}

/** How many of the words in which the two tests differ are in the product's changed lines. */
async function linksToProduct(lost: TestFacts, heir: TestFacts, { terms, product }: Turnover): Promise<number> {
  const { removed, added, topics } = await product();
  const [oldName, newName] = [wordsInName(lost), wordsInName(heir)];
  return new Set([
    ...outside(termsOf(lost), terms).filter((term) => removed.has(term)),
    ...outside(termsOf(heir), termsOf(lost)).filter((term) => added.has(term)),
    ...[...outside(oldName, newName), ...outside(newName, oldName)].filter((word) => topics.has(word)),
  ]).size;
}
