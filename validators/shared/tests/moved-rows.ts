import type { TestFacts } from "../../../src/sdk/builtin.js";
import { lacking } from "../source/lists.js";
import type { Comparison } from "./comparison.js";
import { EMPTY, LITERAL_WORD, rowKey } from "./loss.js";
import type { Pair } from "./match.js";
import { isRealCheck } from "./swaps.js";

const checks = ({ skip, assertions }: TestFacts): boolean => !skip && assertions.some(isRealCheck);

/** A row up to the first word that sets it apart in its table. A bare number or flag recurs by chance, so is no input. */
function inputOf(row: string[], table: string[][]): string[] | undefined {
  const shared = table.reduce(
    (most, other) =>
      Math.max(
        most,
        row.findIndex((word, at) => word !== other[at]),
      ),
    0,
  );
  const word = row[shared] ?? "";
  return /^["\p{L}]/u.test(word) && !EMPTY.test(word) ? row.slice(0, shared + 1) : undefined;
}

/** Whether a test makes most of the table's calls on a row's inputs, and expects exactly its last value. */
function restates(row: string[], table: TestFacts, { words, assertions }: TestFacts): boolean {
  const values = row.filter((word) => LITERAL_WORD.test(word));
  const names = table.words.filter((word) => !LITERAL_WORD.test(word));
  return (
    values.length > 1 &&
    values.every((value) => words.includes(value)) &&
    assertions.some(({ strength, expected }) => strength === 3 && expected === values.at(-1)) &&
    names.filter((name) => words.includes(name)).length > names.length / 2
  );
}

/** Finds the rows whose input is now in another table of their file, or in a new test of the same function. */
export function movedRowFinder({ base, head }: Pair, { tests, freshIn }: Comparison): (row: string[]) => boolean {
  const fresh = freshIn(head.source)
    .map(({ facts }) => facts)
    .filter(checks);
  const gained = tests.pairs
    .filter((other) => other.head.source === head.source && other.head.facts !== head.facts && checks(other.head.facts))
    .flatMap((other) => lacking(other.head.facts.cases, other.base.facts.cases, rowKey))
    .concat(fresh.flatMap(({ cases }) => cases));
  const heirs = fresh.filter(({ words }) => base.facts.calledSubjects.some((name) => words.includes(name)));
  return (row) => {
    if (fresh.some((test) => restates(row, base.facts, test))) return true;
    if (gained.length + heirs.length === 0) return false;
    const input = inputOf(row, base.facts.cases);
    if (input === undefined) return false;
    const last = input.at(-1) ?? "";
    return (
      gained.some((other) => input.every((word, at) => word === other[at])) ||
      (last.startsWith('"') && heirs.some(({ words }) => words.includes(last)))
    );
  };
}
