import { decode } from "./text.js";

export interface Line {
  /** 1-based. */
  line: number;
  /** Without its line ending. */
  text: string;
}

/** A run of changed lines. With a count of 0, the start is the line that it follows. */
export interface Hunk {
  baseStart: number;
  baseCount: number;
  headStart: number;
  headCount: number;
}

const HUNK_HEADER = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;

function hunkOf(header: string): Hunk {
  const [, baseStart, baseCount = "1", headStart, headCount = "1"] = HUNK_HEADER.exec(header) ?? [];
  return {
    baseStart: Number(baseStart),
    baseCount: Number(baseCount),
    headStart: Number(headStart),
    headCount: Number(headCount),
  };
}

export interface ParsedPatch {
  hunks: Hunk[];
  added: Line[];
  removed: Line[];
}

/** Reads hunks with no context and no file headers, so that a line's first character says what it is. */
export function parseHunks(patch: Uint8Array): ParsedPatch {
  const parsed: ParsedPatch = { hunks: [], added: [], removed: [] };
  let baseLine = 0;
  let headLine = 0;
  for (const row of decode(patch).split("\n")) {
    if (row[0] === "+") parsed.added.push(lineOf(headLine++, row));
    else if (row[0] === "-") parsed.removed.push(lineOf(baseLine++, row));
    else if (row[0] === "@") {
      const hunk = hunkOf(row);
      parsed.hunks.push(hunk);
      baseLine = hunk.baseStart;
      headLine = hunk.headStart;
    }
  }
  return parsed;
}

function lineOf(line: number, row: string): Line {
  const start = line === 1 && row[1] === "\uFEFF" ? 2 : 1;
  return { line, text: row.slice(start, row.endsWith("\r") ? -1 : undefined) };
}

/** Where a line of the base stands in the head. A line that was rewritten maps to its replacement. */
export function lineInHead(hunks: readonly Hunk[], line: number): number {
  let shift = 0;
  for (const { baseStart, baseCount, headStart, headCount } of hunks) {
    const first = baseCount === 0 ? baseStart + 1 : baseStart;
    if (line < first) break;
    if (line < first + baseCount) return Math.max(1, headStart + Math.min(line - first, Math.max(headCount - 1, 0)));
    shift += headCount - baseCount;
  }
  return line + shift;
}
