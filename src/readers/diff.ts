import { parsePatch, type StructuredPatch, type StructuredPatchHunk } from "diff";
import { BrokenReport, type Diagnostic, type Locate, type Reader, uncoloured } from "./reading.js";

const MESSAGE = "The formatter would change this. Run it, and commit the result.";

/** A formatter's unified diff: one finding for each run of changed lines, with the new lines as its fix. */
export const readDiff: Reader = (text, { locate }) => ({
  diagnostics: patchesOf(uncoloured(text)).flatMap((patch) => {
    if (patch.oldFileName === undefined && patch.newFileName === undefined && patch.hunks.length === 0) return [];
    const path = pathOf(patch, locate);
    const runs = patch.hunks.flatMap((hunk) => changedRuns(hunk, path));
    return runs.length > 0 ? runs : { path, message: MESSAGE };
  }),
});

function patchesOf(text: string): StructuredPatch[] {
  try {
    return parsePatch(text);
  } catch {
    throw new BrokenReport("is cut off, or is not a unified diff");
  }
}

/** Headers name the file as `a/x` and `b/x`, as `x.orig` and `x`, or as `x` and a temporary file. */
function pathOf({ oldFileName = "", newFileName = "" }: StructuredPatch, locate: Locate): string | undefined {
  const names = [newFileName, oldFileName].filter((name) => name !== "" && name !== "/dev/null" && name !== "-");
  const bare = names.map((name) => name.replace(/^[^/]+\/| \((original|reformatted)\)$/g, ""));
  const prefixed = newFileName !== oldFileName && (bare[0] === bare[1] || names.length === 1);
  const candidates = prefixed ? [...bare, ...names] : names;
  return candidates.find((name) => locate(name) !== undefined) ?? candidates[0];
}

function changedRuns(hunk: StructuredPatchHunk, path: string | undefined): Diagnostic[] {
  if (!Number.isSafeInteger(hunk.oldStart)) throw new BrokenReport("has a hunk with no line numbers");
  const runs: { first: number; removed: number; text: string }[] = [];
  let line = hunk.oldStart;
  let run: (typeof runs)[number] | undefined;
  for (const row of hunk.lines) {
    if (row[0] === "+" || row[0] === "-") {
      if (run === undefined) {
        run = { first: line, removed: 0, text: "" };
        runs.push(run);
      }
      if (row[0] === "+") run.text += `${row.slice(1)}\n`;
      else run.removed++;
    } else if (row[0] !== "\\") run = undefined;
    if (row[0] !== "+" && row[0] !== "\\") line++;
  }
  return runs.map(({ first, removed, text }) => ({
    message: MESSAGE,
    path,
    line: Math.max(removed === 0 ? first - 1 : first, 1),
    endLine: removed > 1 ? first + removed - 1 : undefined,
    fix: [{ start: { line: first, column: 1 }, end: { line: first + removed, column: 1 }, text }],
  }));
}
