import type { AssertionFacts, TestFacts } from "../../../src/sdk/builtin.js";
import { lacking } from "../source/lists.js";
import type { TestFile } from "./inventory.js";
import { isLive, LITERAL_WORD, rowKey } from "./loss.js";

const MOST_ROWS = 50;
const MOST_TESTS = 200;
const MOST_CHECKS = 50;

/** Without pytest's wrapper and the label that it gives a row. */
function valuesIn(row: string[]): string[] {
  const start = row.indexOf("param") + 1;
  return start === 0 ? row : row.filter((word, at) => at >= start && word !== "id" && row[at - 1] !== "id");
}

const tokensOf = ({ subject, expected }: AssertionFacts): string[] => `${subject} ${expected}`.split(" ");

/** Whether a test has the lost one's body, with this row's values in place of its parameters. */
function spellsOut(row: string[], lost: TestFacts, heir: TestFacts): boolean {
  if (!row.every((word) => heir.words.includes(word))) return false;
  const parameters = lacking(lost.words, heir.words, String);
  if (parameters.length > row.length || heir.mockedSubjects.length > lost.mockedSubjects.length) return false;
  if (parameters.some((word) => LITERAL_WORD.test(word) || lost.calledSubjects.includes(word))) return false;
  const repeats = (old: AssertionFacts, now: AssertionFacts): boolean =>
    now.strength >= old.strength &&
    now.negated === old.negated &&
    now.tolerance === old.tolerance &&
    !now.unheard &&
    tokensOf(old).every((token) => parameters.includes(token) || tokensOf(now).includes(token));
  const [before, now] = [lost.assertions.filter(isLive), heir.assertions.filter(isLive).slice(0, MOST_CHECKS)];
  return now.length >= before.length && before.every((old) => now.some((each) => repeats(old, each)));
}

/** Finds the parametrised tests of which each row is now a test of its own in their file. */
export function unrolledFinder({ base, head }: TestFile): (lost: TestFacts) => boolean {
  const written = lacking(head?.tests ?? [], base?.tests ?? [], ({ bodyHash }) => bodyHash)
    .filter(({ skip }) => !skip)
    .slice(0, MOST_TESTS)
    .sort((first, second) => first.words.length - second.words.length);
  return (lost) => {
    if (lost.cases.length < 2 || lost.cases.length > MOST_ROWS) return false;
    const rows = [...new Map(lost.cases.map(valuesIn).map((row) => [rowKey(row), row])).values()];
    const free = new Set(written);
    // A long row goes first, since its test may have all the words of a shorter one.
    return rows
      .sort((first, second) => second.length - first.length)
      .every((row) => {
        const heir = [...free].find((test) => spellsOut(row, lost, test));
        return heir !== undefined && free.delete(heir);
      });
  };
}
