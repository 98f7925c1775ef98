import type { RememberedFailure } from "../model/attempt.js";
import type { Change } from "../model/change.js";
import { memoizeWeakly } from "../model/memoize.js";
import type { TestFacts } from "../model/syntax.js";
import { hasTestName } from "../model/test-files.js";
import { testsOf, traced } from "./test-fate.js";
import { testNamed, testsIn, wordsOf } from "./tests.js";

const MOST_FILES = { read: 2000, parsed: 20 };

export interface InSource {
  path: string;
  /** Absent in a language that has no grammar. */
  test?: TestFacts;
}

/** Where the head has a test that a runner named, if it surely still has it. */
export async function inSource(failure: RememberedFailure, change: Change): Promise<InSource | undefined> {
  const [was] = (await testsOf(failure, change)).filter(({ guessed }) => !guessed);
  if (was === undefined) return searched(failure.testName ?? "", change);
  if (was.bodyHash !== "") return (await traced(was, change)).now;
  // What a grammar does not know as a test is a suite or a hook, which no report lists once it passes.
  if (await change.syntax("head", was.path)) return searched(failure.testName ?? "", change);
  return (await change.read("head", was.path))?.includes(was.name) ? { path: was.path } : undefined;
}

const testFilesOf = memoizeWeakly(async (change: Change): Promise<{ path: string; text?: string }[]> => {
  const paths = (await change.list("head")).filter(hasTestName).slice(0, MOST_FILES.read);
  return Promise.all(paths.map(async (path) => ({ path, text: await change.read("head", path) })));
});

/** A test that failed deep in the code is reported with no path of its own. */
async function searched(name: string, change: Change): Promise<InSource | undefined> {
  const leaf = name.split(" > ").at(-1)?.replace(/\[.*/, "") ?? name;
  const naming = (await testFilesOf(change)).filter(({ text }) => text?.includes(leaf)).slice(0, MOST_FILES.parsed);
  const tests = (await Promise.all(naming.map(({ path }) => testsIn(change, "head", path)))).flat();
  const named = tests.filter(({ test }) => wordsOf(test.name) === wordsOf(leaf));
  return named.length === 1 ? testNamed(name, named) : undefined;
}
