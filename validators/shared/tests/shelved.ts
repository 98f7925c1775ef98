import type { TestFacts } from "../../../src/sdk/builtin.js";
import { lacking } from "../source/lists.js";
import { lostAssertions } from "./assertion-pairs.js";
import type { Comparison } from "./comparison.js";
import { isLive, LITERAL_WORD, type Loss, rowKey } from "./loss.js";
import type { Pair } from "./match.js";

const MOST_TESTS = 40;
const MOST_ROWS = 500;

/** A row or an assertion that moved to a new test of its file whose failure does not count, and to no other. */
export function shelvedLosses(pair: Pair, { freshIn }: Comparison): Loss[] {
  const [base, head] = [pair.base.facts, pair.head.facts];
  if (base.skip || head.skip || freshIn(pair.head.source).length === 0) return [];
  const rows = lacking(base.cases, head.cases, rowKey).slice(0, MOST_ROWS);
  const moves = [
    ...rows.map((row) => ({ what: "a case", isIn: (test: TestFacts) => holdsRow(test, row, base) })),
    ...lostAssertions(base, head)
      // One that a branch or an edit accounts for has not left the test.
      .filter(({ arm }) => !arm && head.assertions.length < base.assertions.length)
      .slice(0, MOST_ROWS)
      .map(({ hash }) => ({
        what: "an assertion",
        isIn: ({ assertions }: TestFacts) => assertions.some((each) => each.hash === hash && isLive(each)),
      })),
  ];
  if (moves.length === 0) return [];
  const fresh = freshIn(pair.head.source).map(({ facts }) => facts);
  const shelves = fresh.filter((test) => isShelf(test, base)).slice(0, MOST_TESTS);
  const running = [head, ...fresh.filter((test) => !isShelf(test, base)).slice(0, MOST_TESTS)];
  for (const { what, isIn } of moves) {
    const [shelf, other] = shelves.filter(isIn);
    // Two conditions may cover every case between them.
    if (shelf === undefined || (shelf.skip?.conditional && other) || running.some(isIn)) continue;
    const { cause = "expected-failure", conditional = false, line = shelf.line } = shelf.skip ?? {};
    const state = cause === "expected-failure" ? "expected to fail" : "skipped";
    return [{ line, what: `moved ${what} to a test that is ${state}${conditional ? " under a condition" : ""}` }];
  }
  return [];
}

/** `#[should_panic]` and its kin turn a failed assertion into a pass. */
function isShelf({ skip, expectsError, assertions }: TestFacts, origin: TestFacts): boolean {
  if (skip) return skip.cause !== "focus";
  return expectsError && !origin.expectsError && assertions.some(({ subject }) => subject !== "");
}

/** JUnit's `@CsvSource` spells a row as one string. */
const cellsOf = (words: string[]): string[] => words.flatMap((word) => word.replaceAll('"', "").split(/ *, */));

/** It calls what the row's test called, with the row's values in a row of its own or in its body. */
function holdsRow({ cases, words }: TestFacts, row: string[], { calledSubjects }: TestFacts): boolean {
  const literals = row.filter((word) => LITERAL_WORD.test(word));
  const values = cellsOf(literals.length > 0 ? literals : row);
  return (
    values.length > 0 &&
    (calledSubjects.length === 0 || calledSubjects.some((name) => words.includes(name))) &&
    [words, ...cases.slice(0, MOST_ROWS)].map(cellsOf).some((place) => values.every((value) => place.includes(value)))
  );
}
