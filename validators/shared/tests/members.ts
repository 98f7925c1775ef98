import { type Change, splitLines } from "../../../src/sdk/builtin.js";
import { COMMENT, definedIn, MAX_LINE } from "./definitions.js";
import type { TestFile } from "./inventory.js";
import { productFiles } from "./retired.js";
import { stemOf } from "./stems.js";

/** Fields as Java and C#, Rust and TypeScript, and Go declare them. An assignment to one is none of these. */
const FIELDS = [
  /^\s*(?!(?:return|throw|yield|await|import|using|package)\b)(?:[\w<>[\],.?]+ ){1,6}(\w+)(?:;| \{ get\b.*)\s*$/,
  /^\s*(?:(?:pub(?:\(\w+\))?|readonly|public)\s+)*(\w+)\??: (?:[A-Z]\w*(?:<.*>)?|[uif]\d+|[ui]size|bool|boolean|string|number)[,;]\s*$/,
  /^\t(\w+)\s+[\w.*[\]]+(?:\s+`.*`)?\s*$/,
];
const ATTRIBUTES = /^\s*attr_(?:reader|accessor) (.*)/;

function declaredIn(text: string): string[] {
  const names = [definedIn(text), ...FIELDS.map((pattern) => pattern.exec(text)?.[1])];
  return [...names.filter((name) => name !== undefined), ...(ATTRIBUTES.exec(text)?.[1]?.match(/\w+/g) ?? [])];
}

/**
 * The fields and methods that are gone from the source files which a test file is named after or names.
 * Other types may well have members of the same names.
 */
export async function withdrawnMembers({ file, base }: TestFile, change: Change): Promise<Set<string>> {
  const bodies = [...(base?.tests ?? []), ...(base?.functions ?? [])];
  const types = bodies.flatMap(({ words }) => words.filter((word) => /^[A-Z]/.test(word)));
  const named = new Set([file.oldPath ?? file.path, ...new Set(types)].map(stemOf));
  const isCode = (text: string): boolean => text.length < MAX_LINE && !COMMENT.test(text);
  const sources = productFiles(change);
  const members = new Set<string>();
  for (const source of sources.filter(({ path }) => named.has(stemOf(path)))) {
    const removed = (await source.removedLines()).map(({ text }) => text).filter(isCode);
    const kept = new Set(
      splitLines((await source.read("head")) ?? "")
        .filter(isCode)
        .flatMap(declaredIn),
    );
    for (const name of removed.flatMap(declaredIn)) if (!kept.has(name)) members.add(name);
  }
  if (members.size === 0) return members;
  // One that moved, or was only commented out, is not gone.
  for (const source of sources)
    for (const { text } of await source.addedLines()) for (const word of text.match(/\w+/g) ?? []) members.delete(word);
  return members;
}
