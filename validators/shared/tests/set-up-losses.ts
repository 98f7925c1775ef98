import { count, type TestFacts } from "../../../src/sdk/builtin.js";
import { lacking } from "../source/lists.js";
import type { Comparison } from "./comparison.js";
import { fixtureRowFinder } from "./fixture-rows.js";
import type { Gain } from "./gains.js";
import { type Loss, rowKey } from "./loss.js";
import type { Pair } from "./match.js";
import { movedRowFinder } from "./moved-rows.js";
import { cutLoss } from "./table-cuts.js";
import { type Terms, termsIn, termsOf } from "./terms.js";

const NEARBY_TESTS = 40;
const LONG_ROW = 12;
const MOST_ROWS = 500;
const TYPE_OF = /^(class|type|getClass|GetType)$/;
const FACTORY = /^(new|create|make|build|of|from|with|default)/i;

/** Rows dropped from its table, and mocks or literals put in place of what it examines. */
export async function setUpLosses(pair: Pair, comparison: Comparison): Promise<Loss[]> {
  const [base, head] = [pair.base.facts, pair.head.facts];
  const { line } = head;
  const mocked = head.mockedSubjects.find((name) => !base.mockedSubjects.includes(name) && base.words.includes(name));
  const losses: Loss[] = mocked ? [{ line, what: `now asserts on a mock of ${comparison.quote(mocked)}` }] : [];
  const bypassed = await bypassedCall(pair, comparison);
  if (bypassed)
    losses.push({ line, what: `now asserts on a literal in place of the result of ${comparison.quote(bypassed)}` });
  const cut = cutLoss(
    base,
    head,
    comparison
      .freshIn(pair.head.source)
      .slice(0, NEARBY_TESTS)
      .map(({ facts }) => facts),
  );
  if (cut) return [...losses, cut];
  if (base.cases.length === 0 || isLeftToSubtests(pair, comparison)) return losses;
  const lost = lacking(base.cases, head.cases, rowKey);
  if (lost.length === 0) return losses;
  const isSkipped = (row: string[]): boolean =>
    row.includes("marks") && row.some((word) => /^(skip|xfail)$/.test(word));
  if (
    head.cases.filter(isSkipped).length - base.cases.filter(isSkipped).length >
    Math.max(0, head.cases.length - base.cases.length)
  ) {
    return [...losses, { line, what: "now skips a case in its table" }];
  }
  const edited: Loss = { line, what: "has an edited or replaced row in its table", kind: "expectation" };
  if (head.cases.length === base.cases.length) return [...losses, edited];
  const gains = await comparison.gains();
  const kept = new Set(head.cases.map(rowKey));
  const replaced = lacking(head.cases, base.cases, rowKey).length;
  const where = heirsOf(pair, comparison);
  const dropped = [...new Map(lost.map((row) => [rowKey(row), row])).values()].filter(
    (row) =>
      !kept.has(rowKey(row)) &&
      // Where many tests gained the same words, the search among them may pass over this one.
      !(head.cases.length === 0 && gains.scales.share(termsIn(rowKey(row)), gains.addedTo(head)) === 1) &&
      gains.share(termsIn(rowKey(row)), { places: 2, where }) < 0.75,
  );
  if (dropped.length <= replaced) return dropped.length > 0 ? [...losses, edited] : losses;
  // A table that is now computed, or kept elsewhere, cannot be counted. One that gave way to a single row can.
  const words = new Set(head.words);
  const unlisted = ({ loops }: TestFacts): number => loops.filter(({ listed }) => !listed).length;
  const isUncounted =
    head.cases.length === 0 || (unlisted(head) > unlisted(base) && head.loops.length === base.loops.length);
  const inlined =
    base.bodyHash !== head.bodyHash &&
    (head.cases.length > 0 || head.loops.length === 0 || head.loops.length < base.loops.length) &&
    (head.cases.length === 0 ? base.cases : dropped).some(
      (row) => row.length > 0 && row.every((word) => words.has(word)),
    );
  // One row may be in an unrelated table by chance; several went with code that was split off.
  const inTable = ({ body }: Gain): boolean => body !== undefined && "cases" in body && body.cases.length > 1;
  const moved = new Set(
    dropped.filter((row) => gains.share(termsIn(rowKey(row)), { places: 1, where: inTable }) >= 0.75),
  );
  const goneAmong = await (await comparison.retired()).usedBy(pair.base.source);
  const drops = await comparison.dropsFor(pair.base.source);
  const isInFixture = await fixtureRowFinder(pair.head, comparison);
  const livesOn = base.cases.length > MOST_ROWS ? undefined : movedRowFinder(pair, comparison);
  const unexplained = dropped.filter(
    (row) =>
      goneAmong(row) === undefined &&
      !drops.explains(base, rowKey(row)) &&
      !isInFixture(row) &&
      !(moved.size > 1 && moved.has(row)) &&
      !isUnion(row, head.cases) &&
      !livesOn?.(row),
  );
  const excused =
    unexplained.length <= replaced + writtenOut(pair) ||
    pair.rewritten ||
    (isUncounted && (!inlined || comparison.freshIn(pair.head.source).length >= dropped.length));
  return [
    ...losses,
    {
      line,
      what: `lost ${count(dropped.length - replaced, "case")} from its table`,
      kind: excused ? "excused" : undefined,
    },
  ];
}

/** It still spells out all its rows, and new subtests of it now run over them. */
function isLeftToSubtests(
  { base: { facts: base }, head: { facts: head, source } }: Pair,
  { freshIn }: Comparison,
): boolean {
  if (head.loops.length > 0 || base.loops.length === 0) return false;
  const words = new Set(head.words);
  if (!base.cases.flat().every((word) => words.has(word))) return false;
  const loops = freshIn(source).flatMap(({ facts }) =>
    facts.line > head.line && facts.endLine <= head.endLine && !facts.skip ? facts.loops : [],
  );
  return base.loops.every((old) =>
    loops.some(
      ({ over, cut, checks }) =>
        over !== "" && over === old.over && !cut && lacking(old.checks, checks, String).length === 0,
    ),
  );
}

/** A long row that only put together what smaller ones still hold. */
function isUnion(row: string[], rows: string[][]): boolean {
  const words = new Set(row);
  if (words.size < LONG_ROW || rows.length > MOST_ROWS) return false;
  const parts = rows.filter(
    (other) => other.every((word) => words.has(word)) && new Set(other).size < words.size * 0.8,
  );
  return new Set(parts.flat()).size === words.size;
}

/** How many more exact checks of its subject stand in the test, or next to it once its table is gone. */
function writtenOut({ base, head }: Pair): number {
  const { calledSubjects, assertions, words } = base.facts;
  const raises = assertions.some(({ expected }) => expected.startsWith("throws "));
  const checks = (test: TestFacts): number =>
    test.assertions.filter((each) =>
      each.expected.startsWith("throws ")
        ? each.strength > 1 && (raises || test.name === head.facts.name)
        : each.strength === 3 && each.subject.split(" ").some((name) => calledSubjects.includes(name)),
    ).length;
  const own = Math.max(0, checks(head.facts) - checks(base.facts));
  if (head.facts.cases.length > 0) return own;
  const tests = head.source.head?.tests ?? [];
  const at = tests.indexOf(head.facts);
  const calls = head.facts.words.filter((word) => /^[\p{L}_]/u.test(word) && words.includes(word));
  const gained = [tests[at - 1], tests[at + 1]].map((test) => {
    if (!test || test.skip || calls.filter((word) => test.words.includes(word)).length < calls.length * 0.75) return 0;
    const old = base.source.base?.tests.find(({ fullName }) => fullName === test.fullName);
    return old ? checks(test) - checks(old) : 0;
  });
  return own + Math.max(0, ...gained);
}

/** The function whose result gave way to a value that the test spells out. A factory or a helper may be inlined. */
async function bypassedCall({ base, head }: Pair, comparison: Comparison): Promise<string | undefined> {
  if (head.facts.plantedSubjects <= base.facts.plantedSubjects) return undefined;
  // The values may now be handed to a helper that makes the call.
  if (head.facts.words.some((word) => comparison.assertingHelpers.has(word) && !base.facts.words.includes(word)))
    return undefined;
  const retired = await comparison.retired();
  const helpers = base.source.base?.functions.filter(({ inTestCode }) => inTestCode).map(({ name }) => name) ?? [];
  const known = new Set(["", ...head.facts.calledSubjects, ...helpers]);
  return base.facts.calledSubjects.findLast(
    (name) => !known.has(name) && !FACTORY.test(name) && !TYPE_OF.test(name) && !retired.among([name]),
  );
}

/** The places that a row may have moved to: tests of the same subject, and data that one of those may now read. */
function heirsOf({ base, head }: Pair, { scales, freshIn }: Comparison): (gain: Gain) => boolean {
  const rows = termsIn(base.facts.cases.flat().join(" "));
  const code = new Set([...termsOf(base.facts)].filter((term) => !rows.has(term)));
  const calls = termsIn(base.facts.calledSubjects.join(" "));
  const isRelated = (terms: Terms): boolean => scales.share(calls.size > 0 ? calls : code, terms) >= 0.5;
  const readsMore =
    [...termsOf(head.facts)].some((term) => !termsOf(base.facts).has(term)) ||
    freshIn(head.source)
      .slice(0, NEARBY_TESTS)
      .some(({ facts }) => isRelated(termsOf(facts)));
  return ({ body, all }) => (body && "cases" in body ? body === head.facts || isRelated(all) : readsMore);
}
