import { type ChangedFile, grammarOf, splitLines, type TestFacts } from "../../../src/sdk/builtin.js";
import type { Comparison } from "./comparison.js";
import { COMMENT } from "./definitions.js";
import type { TestFile } from "./inventory.js";
import { productFiles, productLines } from "./retired.js";
import { stemOf } from "./stems.js";
import { nameTerms } from "./terms.js";

/** Blocks of code that the change took out of one source file, with nothing in their place. */
export interface Cut {
  path: string;
  /** The words of their code that the file no longer has, and that the change added to no other. */
  words: Set<string>;
  /** Their parts, as the words of a test's name would spell them. */
  topics: Set<string>;
}

/** Less is an edit of the code around it. */
const LEAST_LINES = 4;
/** A word that more than this share of the remaining tests use is not what set a removed one apart. */
const RARE = 0.04;
const MOST_CUTS = 50;
const MOST_TOPICS = 1000;
const WORD = /[\p{L}_$][\p{L}\p{N}_$]{3,}/gu;
/** The words of any code, or of any refusal, which name no one behaviour. */
const COMMON =
  /^(true|false|null|none|undefined|self|this|else|elif|return|string|length|size|value|type|array|object|list|number|keys|item|data|name|from|that|then?|if|not|throw|rais|catch|fail|invalid|must|error|exception|empty|work|test|check|result|valu|str|have|only|does?|set|get|can|new|all|any)$|(Error|Exception)$/i;

const isCode = (text: string): boolean => /\w/.test(text) && !COMMENT.test(text) && !/^\s*end\s*$/.test(text);
const wordsOf = (lines: string[]): string[] => lines.join("\n").match(WORD) ?? [];
const topicsOf = (words: Iterable<string>): ReadonlySet<string> => nameTerms([...new Set(words)].join(" "));

export async function cutsIn({ change, inventory, retired }: Comparison): Promise<Cut[]> {
  const inline = new Map(inventory.parsed.map((source) => [source.file, source]));
  const sources = productFiles(change);
  const added = [...(await retired()).renamed];
  // Code that was only commented out is not gone, so comments count here.
  for (const file of sources) for (const { text } of await file.addedLines()) added.push(text);
  const addedWords = new Set(wordsOf(added));
  const addedTopics = topicsOf(addedWords);
  const cuts: Cut[] = [];
  for (const file of sources) {
    const lines = file.status !== "deleted" && grammarOf(file.path) ? await cutLines(file, inline.get(file)) : [];
    if (lines.length === 0) continue;
    const kept = new Set(wordsOf(splitLines((await file.read("head")) ?? "").filter(isCode)));
    const keptTopics = topicsOf(kept);
    const words = wordsOf(lines.filter(isCode)).filter((word) => !kept.has(word) && !addedWords.has(word));
    // A comment may say "zipped" where the code says `unzip`.
    const code = [...new Set(words)].join(" ").toLowerCase();
    const topics = [...topicsOf(wordsOf(lines))]
      .slice(0, MOST_TOPICS)
      .filter((topic) => !keptTopics.has(topic) && !addedTopics.has(topic) && code.includes(topic));
    cuts.push({
      path: file.path,
      words: new Set(words.filter((word) => !COMMON.test(word))),
      topics: new Set(topics.filter((topic) => topic.length > 3 && !COMMON.test(topic))),
    });
  }
  return cuts;
}

async function cutLines(file: ChangedFile, source: TestFile | undefined): Promise<string[]> {
  const removed = new Map((await productLines(file, source)).map(({ line, text }) => [line, text]));
  return (await file.hunks()).flatMap(({ baseStart, baseCount, headCount }) => {
    const lines = Array.from({ length: baseCount }, (_, offset) => removed.get(baseStart + offset) ?? "");
    return lines.filter(isCode).length >= LEAST_LINES + 2 * headCount ? lines : [];
  });
}

/** For each removed test that was about a block which is gone, the source file that lost the block. */
export function cutSubjects(source: TestFile, removed: TestFacts[], cuts: Cut[]): Map<TestFacts, string> {
  const subjects = new Map<TestFacts, string>();
  if (cuts.length === 0) return subjects;
  const survivors = source.head?.tests ?? [];
  const uses = new Map<string, number>();
  for (const test of survivors)
    for (const term of new Set([...wordsOf(test.words), ...nameTerms(test.fullName)]))
      uses.set(term, (uses.get(term) ?? 0) + 1);
  const isRare = (term: string): boolean => (uses.get(term) ?? 0) <= survivors.length * RARE;
  const tests = removed.map((test) => ({
    test,
    titled: [...nameTerms(test.fullName)].filter(isRare),
    used: [...new Set(wordsOf(test.words))].filter(isRare),
  }));

  for (const { path, words, topics } of cuts.slice(0, MOST_CUTS)) {
    const isNamesake = stemOf(path) === stemOf(source.file.path);
    // One shared word may be chance, and it takes more where the files' names do not match.
    const sure = tests.filter(({ titled, used }) => {
      const [inName, inBody] = [titled.some((topic) => topics.has(topic)), used.filter((word) => words.has(word))];
      return isNamesake ? inName || inBody.length > 1 : inName && inBody.length > 1;
    });
    const feature = new Set(sure.flatMap(({ used }) => used.filter((word) => words.has(word))));
    for (const { test } of [...sure, ...tests.filter(({ used }) => used.some((word) => feature.has(word)))])
      subjects.set(test, path);
  }
  return subjects;
}
