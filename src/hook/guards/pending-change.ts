import { join } from "node:path";
import type { Change } from "../../model/change.js";
import type { Side } from "../../model/finding.js";
import { changeBetween, type Files } from "../../run/table-change.js";
import { readText, statOf } from "../disk.js";
import type { Write } from "../targets.js";

const MAX_FILE_BYTES = 2 * 1024 * 1024;

/** The files that a call touches, as they are and as they would be. */
export interface Pending {
  before: Files;
  after: Files;
  renamed: Record<string, string>;
}

export function pendingTexts(writes: readonly Write[], root: string): Pending {
  const before = new Map<string, string | undefined>();
  const after = new Map<string, string | undefined>();
  const renamed: Pending["renamed"] = {};
  const original = (path: string): string | undefined => {
    if (!before.has(path)) before.set(path, readText(join(root, path))?.replaceAll("\r\n", "\n"));
    return before.get(path);
  };
  const unknown = new Set<string>();
  for (const { inside, absolute, from, edit } of writes) {
    if (inside === undefined || edit.movedAway || edit.isFolder || (statOf(absolute)?.size ?? 0) > MAX_FILE_BYTES)
      continue;
    original(inside);
    const source = from ?? inside;
    const text = edit.removes ? undefined : edit.apply?.(after.get(source) ?? original(source) ?? "");
    if (text === undefined && !edit.removes) unknown.add(inside).add(source);
    if (from !== undefined) renamed[from] = inside;
    after.set(inside, text);
  }
  const known = (texts: typeof before): Files =>
    Object.fromEntries(
      [...texts].flatMap(([path, text]) => (text === undefined || unknown.has(path) ? [] : [[path, text]])),
    );
  return { before: known(before), after: known(after), renamed };
}

/** The whole change against the base, without the pending edit and with it. */
export async function withPending(change: Change, pending: Pending): Promise<{ now: Change; next: Change }> {
  const changed = change.files.filter(
    ({ size, oldSize, kind }) => kind === "file" && Math.max(size, oldSize) <= MAX_FILE_BYTES,
  );
  const touched = Object.keys({ ...pending.before, ...pending.after });
  const paths = [...new Set([...changed.flatMap(({ path, oldPath = path }) => [path, oldPath]), ...touched])];
  const textsOn = async (side: Side): Promise<Files> => {
    const texts = await Promise.all(paths.map((path) => change.read(side, path)));
    return Object.fromEntries(
      paths.flatMap((path, index) => (texts[index] === undefined ? [] : [[path, texts[index]]])),
    );
  };
  const [before, head] = await Promise.all([textsOn("base"), textsOn("head")]);
  const renamed = Object.fromEntries(changed.flatMap(({ path, oldPath }) => (oldPath ? [[oldPath, path]] : [])));
  const untouched = Object.entries(head).filter(([path]) => !touched.includes(path));
  const after = { ...Object.fromEntries(untouched), ...pending.after };
  const inTable = new Set(paths);
  const overlaid = (table: Change): Change => {
    const holder = (path: string): Change => (inTable.has(path) ? table : change);
    return {
      ...table,
      read: (side, path) => holder(path).read(side, path),
      syntax: (side, path) => holder(path).syntax(side, path),
      list: async (side) =>
        [...(await change.list(side)).filter((path) => !inTable.has(path)), ...(await table.list(side))].sort(),
    };
  };
  return {
    now: overlaid(changeBetween({ before, after: head, renamed })),
    next: overlaid(changeBetween({ before, after, renamed: { ...renamed, ...pending.renamed } })),
  };
}
