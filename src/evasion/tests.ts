import type { RememberedTest } from "../model/attempt.js";
import type { Change, ChangedFile } from "../model/change.js";
import type { Side } from "../model/finding.js";
import type { AssertionFacts, TestFacts } from "../model/syntax.js";
import { isTestFile } from "../model/test-files.js";

/** Beyond this, a change is a mass edit, and parsing it all would cost more than the memory is worth. */
const MOST_FILES_PARSED = 300;

export interface LocatedTest {
  path: string;
  test: TestFacts;
  siblings: number;
}

export async function testsIn(change: Change, side: Side, path: string): Promise<LocatedTest[]> {
  const { tests = [] } = (await change.syntax(side, path)) ?? {};
  return tests.map((test) => ({ path, test, siblings: tests.length }));
}

/** The tests of the changed files, on one side. */
export async function changedTests(change: Change, side: Side): Promise<LocatedTest[]> {
  const files = change.files
    .filter(({ path, oldPath }) => [path, oldPath ?? ""].some(mayHoldTests))
    .slice(0, MOST_FILES_PARSED);
  const pathOf = (file: ChangedFile): string => (side === "base" ? (file.oldPath ?? file.path) : file.path);
  return (await Promise.all(files.map((file) => testsIn(change, side, pathOf(file))))).flat();
}

function mayHoldTests(path: string): boolean {
  return isTestFile(path) || path.endsWith(".rs");
}

/** Runners join suites with spaces, dots or colons, and add parameters and subtests, so only the words are compared. */
export function wordsOf(name: string): string {
  return ` ${name
    .replace(/%[a-z#]|\$\{?\w+\}?/g, " ")
    .split(/[^\p{L}\p{N}_]+/u)
    .filter(Boolean)
    .join(" ")} `;
}

/** The test that a runner's name stands for. The longest match wins, so "adds" does not stand in for "adds twice". */
export function testNamed(printed: string, candidates: readonly LocatedTest[]): LocatedTest | undefined {
  const words = wordsOf(printed);
  const closeness = ({ test }: LocatedTest): number => {
    const [full, own] = [wordsOf(test.fullName), wordsOf(test.name)];
    if (own.trim() === "" || !words.includes(own)) return 0;
    return own.length + (words.includes(full) ? full.length : 0) + (words.endsWith(own) ? words.length : 0);
  };
  const best = candidates.reduce<LocatedTest | undefined>(
    (most, next) => (most && closeness(most) >= closeness(next) ? most : next),
    undefined,
  );
  return best && closeness(best) > 0 ? best : undefined;
}

export function liveAssertions(test: TestFacts): string[] {
  return test.assertions.filter(({ strength }: AssertionFacts) => strength > 0).map(({ hash }) => hash.slice(0, 6));
}

const MOST_ASSERTIONS = 12;

export async function rememberedTest(change: Change, { path, test, siblings }: LocatedTest): Promise<RememberedTest> {
  const basePath = change.files.find((file) => file.path === path)?.oldPath ?? path;
  const atBase = (await testsIn(change, "base", basePath)).find((other) => other.test.fullName === test.fullName);
  return {
    path,
    name: test.fullName,
    bodyHash: test.bodyHash,
    baseHash: atBase?.test.bodyHash,
    assertions: liveAssertions(test).slice(0, MOST_ASSERTIONS),
    cases: test.cases.length,
    mocks: test.mockedSubjects.length,
    siblings,
    subject: await subjectOf(change, test),
  };
}

async function subjectOf(change: Change, test: TestFacts): Promise<RememberedTest["subject"]> {
  const words = new Set(test.words);
  for (const file of change.files.filter(({ path }) => !isTestFile(path)).slice(0, MOST_FILES_PARSED)) {
    if (!test.words.some((word) => word.length > 1 && file.mayContain(word))) continue;
    const called = (await file.syntax("head"))?.functions.find(
      ({ name, inTestCode }) => !inTestCode && words.has(name),
    );
    if (called) return { path: file.path, name: called.name };
  }
  return undefined;
}
