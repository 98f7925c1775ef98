import { posix } from "node:path";
import { type Change, isTestFile, type SyntaxFacts, type TestFacts } from "../../../src/sdk/builtin.js";
import { groupBy } from "../source/lists.js";
import type { Comparison } from "./comparison.js";
import { nearestFiles } from "./definitions.js";
import type { TestFile } from "./inventory.js";
import { suiteOf } from "./successors.js";

const MOST_READ = 40;
const MOST_PARSED = 4;
const MOST_SOUGHT = 50;
const CLOSER = /^([\s{}();]*|end)$/;
/** There, the same words in another package or module mean other code. */
const SCOPED_BY_PLACE = /\.(go|rs|java|cs)$/;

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
        test.assertions.every(
          ({ hash, strength }, at) =>
            hash === other.assertions[at]?.hash && strength === other.assertions[at]?.strength,
        ) && steps.every((step, at) => step === others[at])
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
