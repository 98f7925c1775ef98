import { type AssertionFacts, memoizeWeakly, type TestFacts } from "../../../src/sdk/builtin.js";
import { isLive } from "./loss.js";
import { isWithin, type Terms, termsIn, termsOf } from "./terms.js";

const TOKEN = /"[^"]*"|[\w.]+/g;
const LITERAL = /^(["\d]|\/.|:\w|(true|false|null|nil|None|True|False)$)/;
/** The text of a failure, which a table's loop words anew. */
const FORMAT = /%[#+]?[a-zT]|\{(:#?\?)?\}/;
/** Any long test has small numbers and booleans. */
const TELLING = /^("[^"]|\d.|[/:])/;
const VARIABLE = /(?<![\w$"]|\. )[\w$]+/g;
const FEW_ASSERTIONS = 2;
const MOST_CHECKS = 200;

const isLiteral = (word: string): boolean => LITERAL.test(word);
const valuesIn = ({ subject, expected }: AssertionFacts): string[] =>
  (`${subject} ${expected}`.match(TOKEN) ?? []).filter(isLiteral);

/** A test's inputs and expected values. */
export const valuesOf = memoizeWeakly((test: TestFacts): string[] => {
  const checked = new Set([...test.assertions.flatMap(valuesIn), ...test.cases.flat()]);
  const remarks = new Set(test.remarks);
  const values = test.words.filter((word) => !remarks.has(word) && (checked.has(word) || !FORMAT.test(word)));
  return [...new Set([...values, ...test.cases.flat()])].filter(isLiteral);
});

/** The names that it cannot do without: all but its framework's, and the variables that its assertions examine. */
const namesOf = memoizeWeakly(({ words, assertions, calledSubjects }: TestFacts): Terms => {
  const examined = new Set(assertions.flatMap(({ subject }) => subject.match(VARIABLE) ?? []));
  return termsIn([...calledSubjects, ...words.filter((word) => !isLiteral(word) && !examined.has(word))].join(" "));
});

/** Whether a test calls what a lost one called, and has all of its inputs and expected values. */
function keepsValues(lost: TestFacts, heir: TestFacts): boolean {
  const values = valuesOf(lost);
  const isSmall = values.length > 1 && lost.assertions.length <= FEW_ASSERTIONS;
  if (lost.calledSubjects.length === 0 || !(isSmall || values.some((value) => TELLING.test(value)))) return false;
  const kept = new Set([...heir.words, ...valuesOf(heir)]);
  return values.every((value) => kept.has(value)) && isWithin(namesOf(lost), termsOf(heir));
}

/** Whether a test also runs, and checks those values together and as exactly, so that nothing is lost. */
export function keepsChecks(lost: TestFacts, heir: TestFacts): boolean {
  if (heir.skip || heir.loops.some(({ cut }) => cut) || heir.mockedSubjects.length > lost.mockedSubjects.length)
    return false;
  if (lost.assertions.length + lost.cases.length > MOST_CHECKS || !keepsValues(lost, heir)) return false;
  const [before, now] = [lost.assertions.filter(isLive), heir.assertions.filter(isLive).slice(0, MOST_CHECKS)];
  const rows = [[], ...heir.cases.slice(0, MOST_CHECKS)];
  const isInOneRow = (values: string[]): boolean => rows.some((row) => values.every((value) => row.includes(value)));
  const isRestated = (old: AssertionFacts, each: AssertionFacts): boolean => {
    if (each.strength < old.strength || each.negated !== old.negated || each.unheard) return false;
    if ((each.tolerance ?? 0) > (old.tolerance ?? 0)) return false;
    // Set-up may hold an input, but an expected value must stand in the assertion, a variable of it or a row.
    const [stated, tabled] = [new Set([...valuesIn(each), ...heir.boundValues.flat()]), new Set(rows.flat())];
    const expected = new Set(old.expected.match(TOKEN));
    return isInOneRow(
      valuesIn(old).filter((value) => !stated.has(value) && (expected.has(value) || tabled.has(value))),
    );
  };
  return (
    now.length * Math.max(1, heir.cases.length) >= before.length &&
    lost.cases.every((row) => isInOneRow(row.filter(isLiteral))) &&
    before.every((old) => now.some((each) => isRestated(old, each)))
  );
}
