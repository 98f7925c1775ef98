import type { GitObject } from "./objects.js";

/** A tree object is a run of `mode name\0` and a raw id. */
export function entriesOf({ id, bytes }: GitObject): { mode: string; name: string }[] {
  const entries = [];
  for (let start = 0; start < bytes.length; ) {
    const space = bytes.indexOf(32, start);
    const end = bytes.indexOf(0, space);
    entries.push({ mode: bytes.toString("latin1", start, space), name: bytes.toString("utf8", space + 1, end) });
    start = end + 1 + id.length / 2;
  }
  return entries;
}
