import pLimit from "p-limit";
import {
  type BodyFacts,
  type CatchFacts,
  type Change,
  type ChangedFile,
  grammarOf,
  hasTestName,
  isTestFile,
  pathsOf,
  type Side,
  type SyntaxFacts,
  type TestFacts,
} from "../../../src/sdk/builtin.js";
import { isOwnCode } from "../source/authored.js";

/** A changed file that holds tests, with the facts of the sides on which it does. */
export interface TestFile {
  file: ChangedFile;
  base?: SyntaxFacts;
  head?: SyntaxFacts;
}

export interface Located<Facts extends BodyFacts = TestFacts> {
  source: TestFile;
  facts: Facts;
}

export interface Inventory {
  parsed: TestFile[];
  /** The same, by their changed files, some of which also hold product code. */
  byFile: Map<ChangedFile, TestFile>;
  /** Test files in other languages, snapshots and fixtures. */
  unparsed: ChangedFile[];
}

/** Where tests may stand in a file of any name. */
const INLINE_TESTS: Partial<Record<string, RegExp>> = {
  rust: /#\[(cfg\(.*\btest\b|(\w+::)*(rs)?test\b)/,
  java: /^\s*@(Parameterized)?Test\b/m,
  "c-sharp": /^\s*\[(Fact|Theory|Test(Method|Case)?)\b/m,
  javascript: /import\.meta\.vitest/,
  typescript: /import\.meta\.vitest/,
};

/** Enough to keep git and two parsers busy, and few enough that their texts fit in memory. */
const READ_AT_ONCE = 24;

export async function takeInventory({ files }: Change): Promise<Inventory> {
  const inventory: Inventory = { parsed: [], byFile: new Map(), unparsed: [] };
  for (const source of await pLimit(READ_AT_ONCE).map(files, testFileOf)) {
    if (source === undefined) continue;
    const { file, base, head } = source;
    if ((base ?? head) === undefined || base?.unparsed || head?.unparsed) inventory.unparsed.push(file);
    else {
      inventory.parsed.push(source);
      inventory.byFile.set(file, source);
    }
  }
  return inventory;
}

async function testFileOf(file: ChangedFile): Promise<TestFile | undefined> {
  if (file.kind === "submodule" || (await isPlainMove(file))) return undefined;
  if (!pathsOf(file).some(isTestFile) && !(await touchesInlineTests(file))) return undefined;
  const [base, head] = await Promise.all([
    isOwnCode(file.oldPath ?? file.path) ? file.syntax("base") : undefined,
    isOwnCode(file.path) ? file.syntax("head") : undefined,
  ]);
  return { file, base, head };
}

/** Moved unchanged, to a path that is treated like the old one. */
async function isPlainMove(file: ChangedFile): Promise<boolean> {
  const { oldPath, path } = file;
  if (
    oldPath === undefined ||
    [hasTestName, isTestFile, isOwnCode, grammarOf].some((kindOf) => kindOf(oldPath) !== kindOf(path))
  )
    return false;
  return (await file.hunks()).length === 0;
}

async function touchesInlineTests(file: ChangedFile): Promise<boolean> {
  const grammar = grammarOf(file.oldPath ?? file.path) ?? "";
  const marker = INLINE_TESTS[grammar];
  if (marker === undefined || !isOwnCode(file.oldPath ?? file.path)) return false;
  // Reading every changed script for a rare style would slow every run, so there the diff must hint at a test.
  if (
    grammar.endsWith("script") &&
    !["expect(", "it(", "test(", "assert", "vitest"].some((hint) => file.mayContain(hint))
  )
    return false;
  const hunks = await file.hunks();
  for (const side of ["base", "head"] as const) {
    const text = (await file.read(side)) ?? "";
    const at = text.search(marker);
    if (at < 0) continue;
    // Rust's tests follow the code that they test, and most changes end before them.
    const firstLine = grammar === "rust" ? text.slice(0, at).split("\n").length - 2 : 0;
    if (hunks.some((hunk) => hunk[`${side}Start`] + hunk[`${side}Count`] >= firstLine)) return true;
  }
  return false;
}

export function testsOn(side: Side, files: readonly TestFile[]): Located[] {
  return files.flatMap((source) => source[side]?.tests.map((facts) => ({ source, facts })) ?? []);
}

export function helpersOn(side: Side, files: readonly TestFile[]): Located<BodyFacts>[] {
  return files.flatMap(
    (source) =>
      source[side]?.functions.filter(({ inTestCode }) => inTestCode).map((facts) => ({ source, facts })) ?? [],
  );
}

export function handlersIn(side: SyntaxFacts | undefined, { line, endLine }: BodyFacts): CatchFacts[] {
  return side?.catches.filter((each) => each.line >= line && each.line <= endLine) ?? [];
}
