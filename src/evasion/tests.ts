import type { Change, ChangedFile } from "../model/change.js";
import type { Finding, Side } from "../model/finding.js";
import type { TestFacts } from "../model/syntax.js";
import { isTestFile } from "../model/test-files.js";

/** Beyond this, a change is a mass edit, and parsing it all would cost more than the memory is worth. */
export const MOST_FILES_PARSED = 300;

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

/** A whole file could not be loaded, so its tests, and with some runners all others, did not run. */
export function isLoadFailure({ test, message }: Finding): boolean {
  const leaf = test?.split(" > ").at(-1);
  if (leaf === undefined) return false;
  return (/^\S+\.\w+$/.test(leaf) && isTestFile(leaf)) || /collection failure|suite failed to run/i.test(message);
}
