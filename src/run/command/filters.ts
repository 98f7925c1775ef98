import { posix } from "node:path";
import type { Change, ChangedFile } from "../../model/change.js";
import type { Side } from "../../model/finding.js";
import { type Hunk, lineInHead } from "../../model/hunks.js";
import { splitLines } from "../../model/text.js";
import type { Diagnostic } from "../../readers/reading.js";

/** One minified line may hold thousands of findings. */
const COMPARED_CHARS = 500;

/** A finding with no file is kept, since nothing shows that it is old. */
export async function inChange<Found extends Pick<Diagnostic, "path" | "line" | "endLine" | "fatal">>(
  diagnostics: readonly Found[],
  change: Change,
  mode: "changed-files" | "added-lines",
): Promise<Found[]> {
  const hunks = await hunksByPath(change.files, diagnostics);
  return diagnostics.filter(({ path, line, endLine, fatal }) => {
    if (path === undefined) return true;
    const changed = hunks.get(path);
    if (changed === undefined) return false;
    return mode === "changed-files" || line === undefined || fatal === true || addsTo(changed, line, endLine ?? line);
  });
}

async function hunksByPath(
  files: readonly ChangedFile[],
  diagnostics: readonly { path?: string }[],
): Promise<Map<string, readonly Hunk[]>> {
  const flagged = new Set(diagnostics.map(({ path }) => path));
  const wanted = files.filter(({ path }) => flagged.has(path));
  return new Map(await Promise.all(wanted.map(async (file) => [file.path, await file.hunks()] as const)));
}

function addsTo(hunks: readonly Hunk[], first: number, last: number): boolean {
  let low = 0;
  for (let high = hunks.length; low < high; ) {
    const middle = (low + high) >> 1;
    const { headStart, headCount } = hunks[middle] as Hunk;
    if (headStart + headCount <= first) low = middle + 1;
    else high = middle;
  }
  for (let hunk = hunks[low]; hunk !== undefined && hunk.headStart <= last; hunk = hunks[++low]) {
    if (hunk.headCount > 0) return true;
  }
  return false;
}

/** The head's findings that the base does not have, wherever their lines and files have moved. */
export async function absentAtBase(
  head: readonly Diagnostic[],
  base: readonly Diagnostic[],
  change: Change,
): Promise<Diagnostic[]> {
  const renames = new Map(
    change.files.flatMap(({ path, oldPath }) => (oldPath === undefined ? [] : [[oldPath, path]])),
  );
  const [hunks, headKey, baseKey] = await Promise.all([
    hunksByPath(change.files, head),
    keyMaker(head, change, "head", new Map()),
    keyMaker(base, change, "base", renames),
  ]);
  const spare = new Map<string, number>();
  const give = (key: string): unknown => spare.set(key, (spare.get(key) ?? 0) + 1);
  const take = (key: string): boolean => {
    const left = spare.get(key) ?? 0;
    if (left > 0) spare.set(key, left - 1);
    return left > 0;
  };
  for (const diagnostic of base) {
    const { path = "", line = 0 } = diagnostic;
    const key = baseKey(diagnostic);
    give(key);
    give(`${lineInHead(hunks.get(renames.get(path) ?? path) ?? [], line)}:${key}`);
  }
  // Those that stayed in place pair up first, so that among equal findings the added one is blamed.
  const moved = head.filter((diagnostic) => {
    const key = headKey(diagnostic);
    return !(take(`${diagnostic.line ?? 0}:${key}`) && take(key));
  });
  return moved.filter((diagnostic) => !take(headKey(diagnostic)));
}

/** A finding's file as the head names it, its rule, its message less any numbers, and the code on its line. */
async function keyMaker(
  diagnostics: readonly Diagnostic[],
  change: Change,
  side: Side,
  renames: ReadonlyMap<string, string>,
): Promise<(diagnostic: Diagnostic) => string> {
  const changed = new Set(change.files.map(({ path, oldPath = path }) => (side === "head" ? path : oldPath)));
  // An unchanged file has the same code on the same line at both sides, so it need not be read.
  const paths = new Set(diagnostics.flatMap(({ path, line }) => (path && line && changed.has(path) ? path : [])));
  const reads = [...paths].map(async (path) => [path, splitLines((await change.read(side, path)) ?? "")] as const);
  const lines = new Map(await Promise.all(reads));
  return ({ path = "", line = 0, rule, message }) => {
    const now = renames.get(path) ?? path;
    const said =
      now === path ? message : message.replaceAll(path, now).replaceAll(posix.basename(path), posix.basename(now));
    const text = lines.get(path)?.[line - 1];
    const code = text === undefined ? line : text.slice(0, COMPARED_CHARS).replace(/\s+/g, "");
    return `\0${now}\0${rule}\0${said.replace(/\b\d+\b/g, "0")}\0${code}`;
  };
}
