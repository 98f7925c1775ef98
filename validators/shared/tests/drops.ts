import { grammarOf, memoizeWeakly } from "../../../src/sdk/builtin.js";
import { groupBy } from "../source/lists.js";
import type { Comparison } from "./comparison.js";
import { isTelling, LOGS, SHOWCASE, topicsOf } from "./cuts.js";
import { MAX_LINE, ownersOf } from "./definitions.js";
import { isCode, tokensOf } from "./deletions.js";
import { productFiles } from "./retired.js";
import type { Terms } from "./terms.js";

/** What a definition gave up for nothing new, if only a part of a line: an option, a choice, a step, an error. */
export interface Drop {
  path: string;
  /** The definition's name, or a constructor's class. */
  owner: string;
  /** The definition itself is gone. */
  isWhole: boolean;
  /** The words that it no longer has, and that the change wrote nowhere else. */
  words: Terms;
  /** Their parts, as the words of a test's name would spell them. */
  topics: Terms;
  /** The parts of the words that it still has. */
  keptTopics: Terms;
}

const MOST_FILES = 50;
const MOST_DROPS = 200;
const NOTHING = /^(null|nil|None|undefined)$/;
const ERROR_TYPE = /[a-z](Error|Exception)$/;
const KEYWORD =
  /^(while?|each|begin|ensur|rescu|unless|until|break|continu|switch|case?|yield|export|protect|overrid|lambda)e?$/;

export const codeWordsOf = (lines: readonly string[]): Set<string> => new Set(lines.filter(isCode).flatMap(tokensOf));
export const namesSomething = (topic: string): boolean => isTelling(topic) && !KEYWORD.test(topic);

export const dropsIn = memoizeWeakly(async ({ change, retired, editsIn }: Comparison): Promise<Drop[]> => {
  const sources = productFiles(change);
  // Code that was only commented out is not gone, so comments count here.
  const written = new Set((await retired()).renamed);
  for (const file of sources)
    for (const { text } of await file.addedLines())
      for (const word of tokensOf(text.slice(0, MAX_LINE))) written.add(word);
  const writtenTopics = topicsOf(written);
  const edited = sources.filter(
    ({ path, status }) => grammarOf(path) && status !== "added" && status !== "deleted" && !SHOWCASE.test(path),
  );
  const drops: Drop[] = [];
  for (const file of edited.slice(0, MOST_FILES)) {
    const { now, edits } = await editsIn(file);
    const owners = ownersOf(now);
    const bodies = groupBy([...now.keys()], (at) => owners[at]);
    for (const { owner, removed, added } of edits) {
      const old = codeWordsOf(removed.filter((text) => !LOGS.test(text)));
      if ([...codeWordsOf(added)].some((word) => !old.has(word) && !NOTHING.test(word))) continue;
      const kept = codeWordsOf(bodies.get(owner)?.map((at) => now[at] ?? "") ?? []);
      const keptTopics = topicsOf(kept);
      const gone = [...old].filter((word) => !kept.has(word) && !written.has(word));
      const words = gone.filter((word) => ERROR_TYPE.test(word) || [...topicsOf([word])].some(namesSomething));
      if (words.length === 0) continue;
      const topics = [...topicsOf(words)].filter((topic) => !keptTopics.has(topic) && !writtenTopics.has(topic));
      drops.push({
        path: file.path,
        owner: owner.replace(/^new /, ""),
        isWhole: !bodies.has(owner),
        words: new Set(words),
        keptTopics,
        topics: new Set(topics.filter(namesSomething)),
      });
    }
  }
  return drops.slice(0, MOST_DROPS);
});
