import * as z from "zod/mini";
import {
  type Change,
  type ChangedFile,
  described,
  GateError,
  isTestFile,
  pathMatcher,
  pathsOf,
  type Suites,
  type TestOutcome,
  type ValidatorResult,
} from "../../../src/sdk/builtin.js";

export const testOptions = {
  suite: described(z.string(), "The id of a command whose `format` is `junit` or `tap`."),
  tests: described(
    z.optional(z.array(z.string()).check(z.minLength(1))),
    "Globs of the tests, with their fixtures and snapshots. Default: the usual names and folders of each language.",
  ),
};

export function suitesOf({ suites }: { suites?: Suites }): Suites {
  if (suites) return suites;
  throw new GateError("no-suites", "This run cannot run the policy's commands.", "Run it through `steergate check`.");
}

/** The changed files that are tests, and all their paths. A file that moved into or out of the tests is code at one end. */
export function changedTests(
  files: readonly ChangedFile[],
  globs: readonly string[] | undefined,
): { files: ChangedFile[]; paths: string[] } {
  const isTest = globs ? pathMatcher(globs) : isTestFile;
  return { files: files.filter((file) => pathsOf(file).some(isTest)), paths: files.flatMap(pathsOf).filter(isTest) };
}

/** Then it is no fault that the suite cannot be run on the base. */
export async function addsFirstTests(change: Change, globs: readonly string[] | undefined): Promise<boolean> {
  const isTest = globs ? pathMatcher(globs) : isTestFile;
  return change.files.some(({ path }) => isTest(path)) && !(await change.list("base")).some(isTest);
}

/** What a test's source calls it: its name without suites, parameters and Go's subtests. */
export function titleOf(name: string): string {
  const leaf = name.split(" > ").at(-1) ?? name;
  return leaf.replace(/(?<=.)\[.*|(?<=^Test\w*)\/.*/s, "");
}

export const ran = ({ status }: TestOutcome): boolean => status !== "skipped";
export const failed = ({ status }: TestOutcome): boolean => status === "failed";

export function suiteUnfinished(suite: string, cause: string): ValidatorResult {
  return { ...notChecked(`${suite} does not run to its end`), details: cause };
}

/** Not an error, which would keep the suite's own failure from being steered, and not a pass. */
export function notChecked(why: string): ValidatorResult {
  return {
    passed: false,
    summary: `${why}, so this could not be checked.`,
    findings: [{ message: `${why}. Mend that first.`, level: "review", rule: "suite-unfinished" }],
  };
}
