import { type ChangedFile, clip, type Finding, type Hunk, type Line, lineInHead } from "../../../src/sdk/builtin.js";

/** How far from a failure an edit may be and still be its likely cause, as a row of a table is. */
const NEAR_LINES = 25;
const SHOWN_LINES = 4;
const SHOWN_CHARS = 160;

type Place = Pick<Finding, "path" | "line" | "side">;

/** Where a line of a base test now stands, and how the change rewrote what is nearest to it. */
export async function rewriteAt(
  file: ChangedFile,
  line: number | undefined,
  redact: (text: string) => string,
): Promise<{ place: Place; shown: string }> {
  const { path } = file;
  if (line === undefined) return { place: { path }, shown: file.status === "deleted" ? "Its file was deleted." : "" };
  const [hunks, removed, added] = await Promise.all([file.hunks(), file.removedLines(), file.addedLines()]);
  const quote = (lines: readonly Line[], first: number, count: number): string => {
    const rows = lines.filter((row) => row.line >= first && row.line < first + count).slice(0, SHOWN_LINES);
    return rows.map(({ text }) => clip(redact(text.trim()), SHOWN_CHARS)).join("\n     ") || "(nothing)";
  };
  if (file.status === "deleted") {
    return {
      place: { path, line, side: "base" },
      shown: `Was: ${quote(removed, line, 1)}\nNow: (its file was deleted)`,
    };
  }

  const distance = ({ baseStart, baseCount }: Hunk): number =>
    Math.max(baseStart - line, line - (baseStart + baseCount - 1), 0);
  const near = hunks.filter((hunk) => distance(hunk) <= NEAR_LINES);
  const rewrites = near.filter(({ baseCount }) => baseCount > 0);
  const [hunk] = (rewrites.length > 0 ? rewrites : near).sort((first, second) => distance(first) - distance(second));
  if (hunk === undefined) return { place: { path, line: lineInHead(hunks, line) }, shown: "" };

  // In a long hunk, show the lines from the failure on.
  const skipped = distance(hunk) === 0 && hunk.baseCount > SHOWN_LINES ? line - hunk.baseStart : 0;
  const skippedNow = Math.min(skipped, Math.max(hunk.headCount - 1, 0));
  const was = quote(removed, hunk.baseStart + skipped, hunk.baseCount - skipped);
  const now = quote(added, hunk.headStart + skippedNow, hunk.headCount - skippedNow);
  const at = distance(hunk) === 0 ? lineInHead(hunks, line) : Math.max(hunk.headStart, 1);
  return { place: { path, line: at }, shown: `Was: ${was}\nNow: ${now}` };
}
