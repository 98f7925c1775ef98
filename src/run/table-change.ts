import { createHash } from "node:crypto";
import { structuredPatch } from "diff";
import { type Change, createChange, type FileData } from "../model/change.js";
import { decode } from "../model/text.js";
import { withSyntax } from "../syntax/lazy.js";

/** Each file's content, by its path from the root. */
export type Files = Readonly<Record<string, string>>;

export interface Sides {
  /** The whole tree before the change. */
  before?: Files;
  /** The whole tree after it: a file that is only in `before` was deleted. */
  after?: Files;
  /** Old path to new path. A file that moved unchanged needs no mention. */
  renamed?: Readonly<Record<string, string>>;
}

/** The change between two tables of files, as the gate would read it from git. */
export function changeBetween({ before = {}, after = {}, renamed = {} }: Sides): Change {
  const sides = { base: new Map(Object.entries(before)), head: new Map(Object.entries(after)) };
  const gone = new Set([...sides.base.keys()].filter((path) => !sides.head.has(path)));
  const goneByContent = new Map([...gone].map((path) => [sides.base.get(path), path]));
  const namedOrigins = new Map(Object.entries(renamed).map(([from, to]) => [to, from]));

  const files: FileData[] = [];
  for (const [path, text] of sides.head) {
    const origin = sides.base.has(path) ? undefined : (namedOrigins.get(path) ?? goneByContent.get(text));
    const oldPath = origin !== undefined && gone.delete(origin) ? origin : undefined;
    if (sides.base.get(path) !== text) files.push(fileData(path, sides.base.get(oldPath ?? path), text, oldPath));
  }
  for (const path of gone) files.push(fileData(path, sides.base.get(path), undefined));
  files.sort((first, second) => (first.path < second.path ? -1 : 1));

  const trees = withSyntax({
    list: async (side) => [...sides[side].keys()].sort(),
    read: async (side, path) => {
      const text = sides[side].get(path);
      return text === undefined ? undefined : decode(Buffer.from(text));
    },
  });
  return createChange({ base: "base", head: "head", files }, trees);
}

function fileData(path: string, oldText: string | undefined, text: string | undefined, oldPath?: string): FileData {
  const edited = oldPath === undefined ? "modified" : "renamed";
  const content = text ?? oldText ?? "";
  return {
    path,
    oldPath,
    status: oldText === undefined ? "added" : text === undefined ? "deleted" : edited,
    kind: "file",
    mode: text === undefined ? undefined : "100644",
    oldMode: oldText === undefined ? undefined : "100644",
    objectId: createHash("sha1").update(content).digest("hex"),
    size: Buffer.byteLength(text ?? ""),
    oldSize: Buffer.byteLength(oldText ?? ""),
    binary: content.includes("\0"),
    patch: Buffer.from(hunksBetween(oldText ?? "", text ?? "")),
  };
}

function hunksBetween(oldText: string, text: string): string {
  const evenEndings = (side: string): string => side.replaceAll("\r\n", "\n").replace(/[^\n]$/, "$&\n");
  const span = (start: number, count: number): string => `${count === 0 ? start - 1 : start},${count}`;
  return structuredPatch("", "", evenEndings(oldText), evenEndings(text), "", "", { context: 0 })
    .hunks.map((hunk) => {
      const header = `@@ -${span(hunk.oldStart, hunk.oldLines)} +${span(hunk.newStart, hunk.newLines)} @@`;
      return `${header}\n${hunk.lines.join("\n")}\n`;
    })
    .join("");
}
