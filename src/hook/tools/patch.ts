import { splitLines } from "../../model/text.js";
import type { FileEdit } from "./edits.js";

const FILE_HEADER = /^\s*\*\*\* (Add|Update|Delete) File: (.+)$/;
const MOVE = /^\s*\*\*\* Move to: (.+)$/;

export function isPatch(text: string): boolean {
  return /^\s*\*\*\* (Begin Patch|(Add|Update|Delete) File: )/m.test(text);
}

/** The edits of an `apply_patch` text. A move removes one file and writes another. */
export function patchEdits(patch: string): FileEdit[] {
  const sections: { action: string; path: string; movedTo?: string; rows: string[] }[] = [];
  for (const row of splitLines(patch)) {
    const [, action, path] = FILE_HEADER.exec(row) ?? [];
    const movedTo = MOVE.exec(row)?.[1]?.trim();
    const section = sections.at(-1);
    if (action && path) sections.push({ action, path: path.trim(), rows: [] });
    else if (section && movedTo) section.movedTo = movedTo;
    else if (row.trim() === "*** End Patch") sections.push({ action: "End", path: "", rows: [] });
    else if (!row.startsWith("*** ")) section?.rows.push(row);
  }
  return sections.flatMap(({ action, path, movedTo, rows }): FileEdit[] => {
    if (action === "End") return [];
    if (action === "Delete") return [{ path, removes: true }];
    const added = sideOf(rows, "+").join("\n");
    if (action === "Add") return [{ path, added, apply: () => `${added}\n` }];
    const edit = { added, replaced: sideOf(rows, "-").join("\n"), apply: (text: string) => applyRows(text, rows) };
    if (movedTo === undefined) return [{ path, ...edit }];
    return [
      { path, removes: true },
      { path: movedTo, from: path, ...edit },
    ];
  });
}

function sideOf(rows: readonly string[], marks: string): string[] {
  return rows.filter((row) => marks.includes(row[0] ?? " ")).map((row) => row.slice(1));
}

/** Undefined when a hunk's lines are not in the text, so that the host will reject the patch too. */
function applyRows(text: string, rows: readonly string[]): string | undefined {
  const hunks: { anchor: string; rows: string[] }[] = [{ anchor: "", rows: [] }];
  for (const row of rows) {
    if (row.startsWith("@@")) hunks.push({ anchor: row.slice(2).trim(), rows: [] });
    else hunks.at(-1)?.rows.push(row);
  }
  const lines = splitLines(text.replace(/\n$/, ""));
  const parts: string[][] = [];
  let copied = 0;
  let from = 0;
  for (const hunk of hunks) {
    if (hunk.anchor !== "") from = Math.max(from, indexOfRun(lines, [hunk.anchor], from));
    while (hunk.rows.at(-1) === "") hunk.rows.pop();
    if (hunk.rows.length === 0) continue;
    const old = sideOf(hunk.rows, " -");
    const start = old.length === 0 ? lines.length : indexOfRun(lines, old, from);
    if (start < 0) return undefined;
    parts.push(lines.slice(copied, start), sideOf(hunk.rows, " +"));
    copied = start + old.length;
    from = copied;
  }
  return `${[...parts, lines.slice(copied)].flat().join("\n")}\n`;
}

function indexOfRun(lines: readonly string[], run: readonly string[], from: number): number {
  for (let start = from; start + run.length <= lines.length; start++) {
    if (run.every((line, offset) => line.trim() === lines[start + offset]?.trim())) return start;
  }
  return -1;
}
