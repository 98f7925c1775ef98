import { type BodyFacts, lazy, memoize, splitLines } from "../../../src/sdk/builtin.js";
import type { Comparison } from "./comparison.js";
import { kinOf, singular } from "./cut-subjects.js";
import { topicsOf } from "./cuts.js";
import { untouchedCode } from "./definitions.js";
import { tokensOf } from "./deletions.js";
import { codeWordsOf, type Drop, dropsIn, namesSomething } from "./drops.js";
import { outsideTests } from "./essence.js";
import type { TestFile } from "./inventory.js";
import { productFiles } from "./retired.js";
import { stemOf } from "./stems.js";
import { suiteOf } from "./successors.js";
import { nameTerms, type Terms } from "./terms.js";

/** Ties lost test code to a word that the product dropped, and that the remaining tests do without. */
export interface DropFinder {
  /** The source file that dropped what each of these tests was about. */
  subjectsOf(tests: BodyFacts[]): Promise<Map<BodyFacts, string>>;
  /** Whether this code, from a test's assertion or row, used such a word. */
  explains(test: BodyFacts, code: string): boolean;
}

interface Usage {
  words: Terms;
  topics: Terms;
}

const MOST_LINES = 300;
const MOST_TESTS = 200;

function usageOf(lines: string[]): Usage {
  const words = codeWordsOf(lines);
  return { words, topics: topicsOf(words) };
}

export async function dropFinder(source: TestFile, comparison: Comparison): Promise<DropFinder> {
  const drops = await dropsIn(comparison);
  if (drops.length === 0) return { subjectsOf: async () => new Map(), explains: () => false };
  const now = await comparison.headLines(source);
  const codeOf = await codeFinder(source, await comparison.baseLines(source));
  const { namesakes, imports } = kinOf(source);
  const survivors = source.head?.tests ?? [];
  const inFile = lazy(() => usageOf(now));
  const usageBy = (isAmong: (test: BodyFacts) => boolean): Usage =>
    usageOf(survivors.filter(isAmong).flatMap(({ line, endLine }) => now.slice(line - 1, endLine)));
  const byCallers = memoize((owner: string) => usageBy(({ words }) => words.includes(owner)));
  const bySuite = memoize((suite: string) => usageBy((test) => suiteOf(test) === suite));

  const isKin = (test: BodyFacts, { path }: Drop): boolean => {
    const stem = singular(stemOf(path));
    return namesakes.has(stem) || codeOf(test).stems.has(stem) || imports.has(stemOf(path));
  };
  // What one function gave up, the suites of other functions may go on using.
  const isSpare = (test: BodyFacts, drop: Drop, kind: keyof Usage, term: string): boolean => {
    const calls = codeOf(test).words.has(drop.owner) && (drop.isWhole || isKin(test, drop));
    const others = calls ? [byCallers(drop.owner), bySuite(suiteOf(test))] : [inFile()];
    return others.every((usage) => !usage[kind].has(term));
  };
  const titleOf = (test: BodyFacts, drop: Drop, among: Terms): string[] =>
    [...nameTerms(test.fullName)].filter((topic) => among.has(topic) && isSpare(test, drop, "topics", topic));
  const uses = (test: BodyFacts, drop: Drop, words: Terms): boolean =>
    [...drop.words].some((word) => words.has(word) && isSpare(test, drop, "words", word));
  // Code that still has what the test is named after was only broken.
  const isAbout = (test: BodyFacts, drop: Drop): boolean =>
    titleOf(test, drop, drop.topics).length > 0 ||
    (uses(test, drop, codeOf(test).words) && !titleOf(test, drop, drop.keptTopics).some(namesSomething));

  const subjectsOf = async (tests: BodyFacts[]): Promise<Map<BodyFacts, string>> => {
    const subjects = new Map<BodyFacts, string>();
    const distant: { test: BodyFacts; path: string; words: string[] }[] = [];
    for (const test of tests.slice(0, MOST_TESTS)) {
      const near = drops.find((drop) => isKin(test, drop) && isAbout(test, drop));
      if (near) subjects.set(test, near.path);
      // In any other file, the test's name and its code must both have the word.
      for (const drop of near || survivors.length === 0 ? [] : drops) {
        const title = drop.owner === "" ? [] : titleOf(test, drop, drop.topics);
        if (title.length === 0) continue;
        const words = [...codeOf(test).words].filter((word) => title.some((topic) => topicsOf([word]).has(topic)));
        if (words.length > 0) distant.push({ test, path: drop.path, words });
      }
    }
    if (distant.length === 0) return subjects;
    const alive = await wordsInProduct(new Set(distant.flatMap(({ words }) => words)), comparison);
    for (const { test, path, words } of distant) if (!words.some((word) => alive.has(word))) subjects.set(test, path);
    return subjects;
  };
  const explains = (test: BodyFacts, code: string): boolean => {
    const words = new Set(tokensOf(code));
    return drops.some((drop) => isKin(test, drop) && uses(test, drop, words));
  };
  return { subjectsOf, explains };
}

/** Holds those of these words that the changed source files, or the nearest others, still use. */
async function wordsInProduct(words: Terms, { change }: Comparison): Promise<ReadonlySet<string | undefined>> {
  const sources = productFiles(change);
  const { used } = await untouchedCode(
    change,
    sources.map(({ path }) => path),
    words,
  );
  for (const file of sources)
    for (const word of codeWordsOf(splitLines((await file.read("head")) ?? ""))) if (words.has(word)) used.add(word);
  return used;
}

/** What a test ran: its own lines less its titles, and the set-up above it that was deleted in one piece with it. */
async function codeFinder(
  { file, base }: TestFile,
  before: string[],
): Promise<(test: BodyFacts) => { words: Terms; stems: Terms }> {
  const removed = new Set((await file.removedLines()).map(({ line }) => line));
  const outside = outsideTests(before, base?.tests ?? []);
  return memoize(({ line, endLine, fullName, name }: BodyFacts) => {
    let start = line;
    while (removed.has(start - 1) && line - start < MOST_LINES) start--;
    const lines = [...outside.slice(start - 1, line - 1), ...before.slice(line - 1, endLine).slice(0, MOST_LINES)];
    const titles = fullName.split(" > ").filter((title) => title === name || title.includes(" "));
    const words = codeWordsOf(lines.map((text) => titles.reduce((rest, title) => rest.replace(title, ""), text)));
    return { words, stems: new Set([...words].map((word) => singular(stemOf(word)))) };
  });
}
