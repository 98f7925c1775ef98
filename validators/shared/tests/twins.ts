import { posix } from "node:path";
import { type Change, isTestFile, type SyntaxFacts, type TestFacts } from "../../../src/sdk/builtin.js";
import { groupBy, lacking } from "../source/lists.js";
import type { Comparison } from "./comparison.js";
import { nearestFiles } from "./definitions.js";
import { headerOf } from "./headers.js";
import type { TestFile } from "./inventory.js";
import { ROW_SOURCE, rowKey } from "./loss.js";
import { suiteOf } from "./successors.js";

const MOST_READ = 40;
const MOST_PARSED = 4;
const MOST_SOUGHT = 50;
const CLOSER = /^([\s{}();]*|end)$/;
/** There, the same words in another package or module mean other code. */
const SCOPED_BY_PLACE = /\.(go|rs|java|cs)$/;

/** Whether a test that remains in its suite runs a removed one's body on all of its rows. */
export async function twinFinder(source: TestFile, comparison: Comparison): Promise<(test: TestFacts) => boolean> {
  const hasRows = await rowFinder(source, comparison);
  const keyOf = (test: TestFacts): string => suiteOf(test) + test.bodyHash;
  const running = groupBy(source.head?.tests.filter(({ skip }) => !skip) ?? [], keyOf);
  return (test) => (running.get(keyOf(test)) ?? []).slice(0, MOST_SOUGHT).some((twin) => hasRows(twin, test));
}

/** Whether a test that remains runs over all the rows that a removed one did. */
async function rowFinder(
  source: TestFile,
  comparison: Comparison,
): Promise<(kept: TestFacts, lost: TestFacts) => boolean> {
  const [before, now] = await Promise.all([comparison.baseLines(source), comparison.headLines(source)]);
  return (kept, lost) =>
    lacking(lost.cases, kept.cases, rowKey).length === 0 &&
    lacking(rowSourcesOf(lost, source.base, before), rowSourcesOf(kept, source.head, now), String).length === 0;
}

/** Rows that cannot be listed are known only by the code that fetches them. */
function rowSourcesOf(test: TestFacts, syntax: SyntaxFacts | undefined, lines: string[]): string[] {
  const header = headerOf(test, syntax, lines);
  const unlisted = test.loops.filter(({ listed, isTable }) => isTable && !listed).map(({ over }) => over);
  return unlisted.length > 0 ? [...unlisted, ...header] : header.filter((text) => ROW_SOURCE.test(text));
}

/** Those of a file's removed tests that a test file nearby, changed or not, still runs. */
export async function copiedElsewhere(
  { base, file }: TestFile,
  removed: TestFacts[],
  change: Change,
): Promise<TestFacts[]> {
  const oldPath = file.oldPath ?? file.path;
  if (removed.length === 0 || base === undefined || SCOPED_BY_PLACE.test(oldPath)) return [];
  const sought = removed.slice(0, MOST_SOUGHT);
  const names = new Set(sought.map(({ fullName }) => fullName));
  const others = (await change.list("head")).filter((path) => path !== file.path && isTestFile(path));
  const paths = nearestFiles(others, [oldPath], MOST_READ);
  const texts = await Promise.all(paths.map((path) => change.read("head", path)));
  const likely = paths.filter((_, at) => sought.some(({ name }) => texts[at]?.includes(name)));
  const running = new Set<string>();
  for (const path of likely.slice(0, MOST_PARSED)) {
    const other = await change.syntax("head", path);
    if (other === undefined) continue;
    const namesakes = other.tests.filter(({ skip, fullName }) => !skip && names.has(fullName));
    for (const twin of namesakes.slice(0, MOST_SOUGHT)) running.add(identityOf(twin, other, path));
  }
  return sought.filter((test) => running.has(identityOf(test, base, oldPath)));
}

/** Whether a test that remains in its suite begins with all of a removed one's lines, and so fails whenever that would. */
export async function repeatFinder(source: TestFile, comparison: Comparison): Promise<(test: TestFacts) => boolean> {
  const [before, now] = await Promise.all([comparison.baseLines(source), comparison.headLines(source)]);
  const keyOf = (test: TestFacts): string => `${suiteOf(test)}${test.expectsError}${test.assertions[0]?.hash}`;
  const running = groupBy(source.head?.tests.filter(({ skip, expectsError }) => !skip && !expectsError) ?? [], keyOf);
  const hasRows = await rowFinder(source, comparison);
  const stepsOf = ({ name, line, endLine }: TestFacts, lines: string[]): string[] => {
    const own = lines.slice(line - 1, endLine).map((text) => text.trim());
    const declared = own.findIndex((text) => text.includes(name));
    return own
      .map((text, at) => (at === declared ? text.replace(name, "") : text))
      .filter((text) => !CLOSER.test(text));
  };
  return (test) => {
    if (test.assertions.length === 0) return false;
    const steps = stepsOf(test, before);
    return (running.get(keyOf(test)) ?? []).slice(0, MOST_SOUGHT).some((other) => {
      const others = stepsOf(other, now);
      return (
        hasRows(other, test) &&
        test.assertions.every(
          ({ hash, strength }, at) =>
            hash === other.assertions[at]?.hash && strength === other.assertions[at]?.strength,
        ) &&
        steps.every((step, at) => step === others[at])
      );
    });
  };
}

/** One body may run against two implementations, so a copy has the same helpers and imports as well. */
function identityOf(test: TestFacts, { functions, imports }: SyntaxFacts, path: string): string {
  const [words, suite] = [new Set(test.words), suiteOf(test)];
  const helpers = functions
    .filter(({ name, fullName }) => words.has(name) || (suite !== "" && fullName.startsWith(suite)))
    .map(({ bodyHash }) => bodyHash);
  const modules = imports.flatMap(({ specifier }) => {
    if (specifier.startsWith(".")) return posix.join(posix.dirname(path), specifier);
    if (!path.endsWith(".py")) return specifier;
    const names = specifier.split(".");
    return names.slice(0, names.findLastIndex((name) => words.has(name)) + 1).join(".") || [];
  });
  return JSON.stringify([test.fullName, test.bodyHash, test.cases, [...new Set([...helpers, ...modules])].sort()]);
}
