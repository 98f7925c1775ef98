import { posix } from "node:path";
import { GateError } from "../model/errors.js";
import type { FileSource } from "../model/source.js";
import { decode, splitLines } from "../model/text.js";

const FENCE = /^\s*(`{3,}|~{3,})/;
/** A code span is matched first, so that a reference inside one is left alone. */
const REFERENCE = /`[^`]*`|(?<=^|[\s([])@([\p{L}\p{N}_./-]*[\p{L}\p{N}_])/gu;

/**
 * Fills in `@path`, from the skill's folder or else the root of its source. One alone on its line is replaced by the
 * file; for one inside a sentence, the file follows the body. One that names no file is a mention or a package.
 */
export async function expandReferences(body: string, source: FileSource, skillFile: string): Promise<string> {
  const lines: string[] = [];
  const appended = new Map<string, string>();
  let fence: string | undefined;
  for (const line of splitLines(body)) {
    const marker = FENCE.exec(line)?.[1];
    if (fence === undefined) fence = marker;
    else if (marker?.startsWith(fence)) fence = undefined;
    let expanded = line;
    for (const match of fence === undefined ? [...line.matchAll(REFERENCE)].reverse() : []) {
      const [whole, path] = match;
      const text = path === undefined ? undefined : await readReference(path, source, skillFile);
      if (path === undefined || text === undefined) continue;
      if (line.trim() === whole) {
        expanded = text;
      } else {
        expanded = `${expanded.slice(0, match.index)}\`${path}\`${expanded.slice(match.index + whole.length)}`;
        appended.set(path, `## ${path}\n\n${text}`);
      }
    }
    lines.push(expanded);
  }
  return [lines.join("\n").trim(), ...appended.values()].join("\n\n");
}

async function readReference(path: string, source: FileSource, skillFile: string): Promise<string | undefined> {
  const explicit = /^\.\.?\//.test(path);
  const beside = await source.read(posix.join(posix.dirname(skillFile), path));
  const bytes = beside ?? (explicit || !/[./]/.test(path) ? undefined : await source.read(path));
  if (bytes === undefined && !explicit) return undefined;
  if (bytes === undefined || bytes.includes(0)) {
    const message = `${skillFile}: @${path} is not a text file in ${source.label}.`;
    throw new GateError("bad-skill", message, "Commit it as UTF-8 text, or put backticks around the reference.");
  }
  const text = splitLines(decode(bytes)).join("\n").trimEnd();
  if (/\.(md|markdown|txt)$/i.test(path)) return text;
  const { toMarkdown } = await import("mdast-util-to-markdown");
  return toMarkdown({ type: "code", lang: posix.extname(path).slice(1), value: text }).trimEnd();
}
