import { posix } from "node:path";
import type { RememberedTest } from "../model/attempt.js";
import type { Change } from "../model/change.js";
import { digest } from "../model/digest.js";
import type { Side } from "../model/finding.js";
import type { AssertionFacts, TestFacts } from "../model/syntax.js";
import { hasTestName, isSnapshot, isTestFile } from "../model/test-files.js";
import { type LocatedTest, MOST_FILES_PARSED, testsIn } from "./tests.js";

const MOST = { assertions: 12, values: 24, snapshots: 4 };
const KEYWORD = /^(true|false|null|nil|none|undefined|not)$/i;

/** A test as it stands, in hashes. */
export async function rememberedTest(change: Change, located: LocatedTest): Promise<RememberedTest> {
  const { path, test, siblings } = located;
  const basePath = change.files.find((file) => file.path === path)?.oldPath ?? path;
  const atBase = (await testsIn(change, "base", basePath)).find((other) => other.test.fullName === test.fullName);
  const subject = await subjectOf(change, test);
  const snapshots: Record<string, string> = {};
  for (const file of snapshotsOf(change, located).slice(0, MOST.snapshots)) {
    snapshots[file] = await expectedIn(change, "head", file, test);
  }
  return {
    path,
    name: test.fullName,
    bodyHash: test.bodyHash,
    baseHash: atBase && versionOf(atBase.test),
    assertions: assertionsOf(test).slice(0, MOST.assertions),
    claims: claimsOf(await withoutMisspelt(change, located)).slice(0, MOST.assertions),
    // A new row is most often the last.
    values: valuesOf(test).slice(-MOST.values),
    snapshots,
    cases: test.cases.length,
    mocks: await standInsOf(change, located, subject),
    inverted: isInverted(test) || undefined,
    siblings,
    subject,
  };
}

function live({ assertions }: TestFacts): AssertionFacts[] {
  return assertions.filter(({ strength }) => strength > 0);
}

export function assertionsOf(test: TestFacts): string[] {
  return live(test).map(({ hash }) => hash.slice(0, 6));
}

export function claimsOf(test: TestFacts): string[] {
  const unnamed = (code: string): string =>
    code.replace(/"(?:\\.|[^"\\])*"|(?<![\w$])[a-z_$][\w$]*/gi, (token) =>
      token.startsWith('"') || KEYWORD.test(token) ? token : "_",
    );
  return live(test).map(({ subject, expected, strength, tolerance }) =>
    digest([unnamed(subject), expected, strength, tolerance], 6),
  );
}

/** An assertion that expects a variable which its file names nowhere else has claimed nothing yet. */
async function withoutMisspelt(change: Change, { path, test }: LocatedTest): Promise<TestFacts> {
  const text = (await change.read("head", path)) ?? "";
  const isUnknown = (name: string): boolean =>
    /^[a-z]\w*$/.test(name) &&
    !KEYWORD.test(name) &&
    test.words.includes(name) &&
    text.indexOf(name) === text.lastIndexOf(name);
  return { ...test, assertions: test.assertions.filter(({ expected }) => !isUnknown(expected)) };
}

export function valuesOf({ cases, boundValues }: TestFacts): string[] {
  return [...cases, ...boundValues].map((words) => digest(words, 6));
}

export function versionOf(test: TestFacts): string {
  return digest([test.bodyHash, valuesOf(test)], 10);
}

export function isInverted({ expectsError, words }: TestFacts): boolean {
  return expectsError || words.includes("AssertionError");
}

/** Its mocks of what it checks, and a copy of that in its own file. */
export async function standInsOf(
  change: Change,
  { path, test }: LocatedTest,
  subject: RememberedTest["subject"],
): Promise<number> {
  const text = subject === undefined || subject.path === path ? "" : ((await change.read("head", path)) ?? "");
  const defined = text.matchAll(
    /\b(?:function|def|func|fn|const|let|var) ([\w$]+)\b(?! = (?:require|await import)\b)/g,
  );
  return test.mockedSubjects.length + Number([...defined].some(([, name]) => name === subject?.name));
}

/** The changed files that hold what this test expects: named after its file or itself, or named in it. */
export function snapshotsOf({ files }: Change, { path, test }: LocatedTest): string[] {
  const stem = (file: string): string => posix.basename(file).split(".")[0] ?? "";
  const holdsOutput = (file: string): boolean =>
    isSnapshot(file) || (isTestFile(file) && !hasTestName(file) && /expected|golden|want/i.test(file));
  const isItsOwn = (file: string): boolean =>
    stem(file) === stem(path) ||
    file.split(/[/.]/).includes(test.name) ||
    test.words.some((word) => word.endsWith(`${posix.basename(file)}"`));
  return files.map((file) => file.path).filter((file) => holdsOutput(file) && isItsOwn(file));
}

/** A hash of the test's entries in a snapshot file, or of all of a file that has no entries. Empty for none. */
export async function expectedIn(change: Change, side: Side, path: string, { name }: TestFacts): Promise<string> {
  const text = (await change.read(side, path)) ?? "";
  const entries = text.split(/^(?=exports\[|# name: )/m).filter((entry) => /^(exports\[|# name: )/.test(entry));
  const own = entries.length === 0 ? [text] : entries.filter((entry) => entry.split("\n", 1)[0]?.includes(name));
  const words = own.join(" ").split(/\s+/).filter(Boolean);
  return words.length === 0 ? "" : digest(words, 6);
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
