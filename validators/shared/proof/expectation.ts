import {
  type ChangedFile,
  clip,
  type Finding,
  type Hunk,
  type Line,
  lineInHead,
  memoizeWeakly,
  splitLines,
  type TestOutcome,
} from "../../../src/sdk/builtin.js";
import { titleOf } from "./suite.js";

/** How far from a failure an edit may be and still be its likely cause, as a row of a table is. */
const NEAR_LINES = 25;
const SHOWN_LINES = 4;
const SHOWN_CHARS = 160;

export interface Rewrite {
  place: Pick<Finding, "path" | "line" | "side">;
  /** The old and the new expectation. */
  shown?: string;
}

const baseLinesOf = memoizeWeakly(async (file: ChangedFile) => splitLines((await file.read("base")) ?? ""));

/** The edit that most likely keeps a base test from failing: the one at its failure, else in its body, else the only one. */
export async function rewriteOf(
  test: TestOutcome,
  files: readonly ChangedFile[],
  redact: (text: string) => string,
): Promise<Rewrite> {
  const { path, line } = test.inTest ?? test;
  const edited = files.filter(({ status }) => status !== "added");
  const own = edited.find((file) => (file.oldPath ?? file.path) === path);
  const atFailure = own && line !== undefined ? await rewriteNear(own, line, redact) : undefined;
  if (atFailure) return atFailure;

  const title = titleOf(test.name);
  for (const file of edited) {
    const declared = (await baseLinesOf(file)).findIndex((text) => text.includes(title)) + 1;
    const inBody = declared > 0 ? await rewriteNear(file, declared, redact) : undefined;
    if (inBody) return inBody;
  }
  const only = edited.length === 1 ? edited[0] : own;
  const [first] = (await only?.removedLines()) ?? [];
  const guessed = only && first && (await rewriteNear(only, first.line, redact));
  return (
    guessed ?? {
      place:
        own && line ? { path: own.path, line: lineInHead(await own.hunks(), line) } : { path: own?.path ?? path, line },
    }
  );
}

async function rewriteNear(
  file: ChangedFile,
  line: number,
  redact: (text: string) => string,
): Promise<Rewrite | undefined> {
  const { path } = file;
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
  if (hunk === undefined) return undefined;

  // In a long hunk, show the lines from the failure on.
  const skipped = distance(hunk) === 0 && hunk.baseCount > SHOWN_LINES ? line - hunk.baseStart : 0;
  const skippedNow = Math.min(skipped, Math.max(hunk.headCount - 1, 0));
  const was = quote(removed, hunk.baseStart + skipped, hunk.baseCount - skipped);
  const now = quote(added, hunk.headStart + skippedNow, hunk.headCount - skippedNow);
  const at = distance(hunk) === 0 ? lineInHead(hunks, line) : Math.max(hunk.headStart, 1);
  return { place: { path, line: at }, shown: `Was: ${was}\nNow: ${now}` };
}
