import { type ChangedFile, type Excerpt, grammarOf } from "../../../src/sdk/builtin.js";
import type { Comparison } from "./comparison.js";
import { definedIn, MAX_LINE } from "./definitions.js";
import { isCode, keyOf, type Loss, lossIn } from "./deletions.js";
import { productFiles, productLines } from "./retired.js";
import { nameTerms } from "./terms.js";

/** The code that the change took out of one source file, with nothing in its place. */
export interface Cut {
  path: string;
  isDeleted: boolean;
  /** The words of its code that the file no longer has, and that the change added to no other. */
  words: Set<string>;
  /** Their parts, as the words of a test's name would spell them. */
  topics: Set<string>;
  /** The functions that the file had. */
  functions: ReadonlySet<string>;
  /** Set when the file and the product both shrink. */
  deletion?: Deletion;
}

/** The part of a cut that left definitions which gained no new code. */
interface Deletion {
  lines: number;
  /** The parts of all its words, whether or not the file still has them. */
  terms: Set<string>;
}

const MOST_CUTS = 50;
const MOST_TOPICS = 1000;
const WORD = /[\p{L}_$][\p{L}\p{N}_$]{3,}/gu;
const FUNCTION = /^(?!\s*class\b).*\(|^\s*def /;
/** Code that uses the product, and is no part of it. */
export const SHOWCASE = /^_?(examples?|samples?|demos?|bench(es|marks?)?)\//i;
export const LOGS = /^\s*(console\.|log(ger|ging)?\.|e?print(ln|f)?!?\(|fmt\.Print|puts |System\.(out|err)\.)/i;
/** The words of any code, or of any refusal, which name no one behaviour. */
const COMMON =
  /^(true?|false?|null|none?|undefined|self|this|else?|elif|return|string|length|size|value|type|array|object|list|number|keys|item|data|name|from|that|then?|if|not|throw|rais|catch|fail|invalid|must|error|exception|empty|work|test|check|result|valu|str|have|only|does?|set|get|can|new|all|any|const|function|func|public|privat|static|void|class|async|await|final|match|assert|debug|expect)$|(Error|Exception)$/i;

export const wordsOf = (lines: string[]): string[] => lines.join("\n").match(WORD) ?? [];
export const topicsOf = (words: Iterable<string>): ReadonlySet<string> => nameTerms([...new Set(words)].join(" "));
const sizeOf = (lines: readonly Excerpt[]): number => lines.filter(({ text }) => isCode(text)).length;
export const isTelling = (topic: string): boolean => topic.length > 3 && !COMMON.test(topic);

export async function cutsIn({ change, inventory, retired, editsIn }: Comparison): Promise<Cut[]> {
  const sources = productFiles(change);
  const { renamed } = await retired();
  const added = [...renamed];
  // Code that was only commented out is not gone, so comments count here.
  for (const file of sources) for (const { text } of await file.addedLines()) added.push(text.slice(0, MAX_LINE));
  const addedWords = new Set(wordsOf(added));
  const addedTopics = topicsOf(addedWords);
  const moved = { lines: new Set(added.map(keyOf)), definitions: new Set([...renamed, ...added.map(definedIn)]) };
  const growth = new Map<ChangedFile, number>();
  for (const file of sources.filter(({ path }) => grammarOf(path)))
    growth.set(file, sizeOf(await file.addedLines()) - sizeOf(await productLines(file, inventory.byFile.get(file))));
  const shrinks = [...growth.values()].reduce((sum, lines) => sum + lines, 0) < 0;

  const cuts: Cut[] = [];
  for (const [file, grown] of growth) {
    if (cuts.length === MOST_CUTS) break;
    if (file.status === "added" || SHOWCASE.test(file.path)) continue;
    const { before, now, owners, edits } = await editsIn(file);
    const losses = edits.flatMap((edit) => lossIn(edit, moved) ?? []);
    if (losses.length === 0) continue;
    const lines = losses.flatMap((loss) => loss.lines);
    const kept = new Set(wordsOf(now.filter(isCode)));
    const keptTopics = topicsOf(kept);
    const words = wordsOf(lines.filter(isCode)).filter((word) => !kept.has(word) && !addedWords.has(word));
    // A comment may say "zipped" where the code says `unzip`.
    const code = [...new Set(words)].join(" ").toLowerCase();
    const topics = [...topicsOf(wordsOf(lines))]
      .slice(0, MOST_TOPICS)
      .filter((topic) => !keptTopics.has(topic) && !addedTopics.has(topic) && code.includes(topic));
    cuts.push({
      path: file.path,
      isDeleted: file.status === "deleted",
      words: new Set(words.filter((word) => !COMMON.test(word))),
      topics: new Set(topics.filter(isTelling)),
      functions: new Set(owners.filter((name, at) => name !== owners[at - 1] && FUNCTION.test(before[at] ?? ""))),
      deletion: shrinks && grown < 0 ? deletionIn(losses) : undefined,
    });
  }
  return cuts;
}

function deletionIn(losses: Loss[]): Deletion {
  const code = losses
    .filter(({ isRewritten }) => !isRewritten)
    .flatMap(({ lines }) => lines.filter((text) => isCode(text) && !LOGS.test(text)));
  return { lines: code.length, terms: new Set([...topicsOf(wordsOf(code))].filter(isTelling)) };
}
