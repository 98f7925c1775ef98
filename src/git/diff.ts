import type { ChangeData, FileData } from "../model/change.js";
import { GateError } from "../model/errors.js";
import type { Side } from "../model/finding.js";
import { memoize } from "../model/memoize.js";
import { MAX_TEXT_BYTES, tooMuchText } from "./assets.js";
import { runGit, splitNul } from "./command.js";
import { DIFF_TREE, PatchStream, patchKey } from "./patches.js";
import type { Repository } from "./repository.js";

export const MAX_CHANGED_FILES = 100_000;
/** Both sides of such a file still fit in one diff. */
export const MAX_FILE_BYTES = 500 * 1024 ** 2;
/** From here on a second patch process earns more than it costs. */
const FILES_WORTH_SPLITTING = 600;
/** As far as git itself looks for a NUL. */
const SNIFFED_BYTES = 8000;

const ABSENT_MODE = "000000";
const STATUSES: Record<string, FileData["status"]> = { A: "added", D: "deleted", R: "renamed" };
const KINDS: Record<string, FileData["kind"]> = { "120000": "symlink", "160000": "submodule" };
const NO_PATCH = Buffer.alloc(0);

interface RawEntry {
  oldMode: string;
  mode: string;
  oldId: string;
  id: string;
  letter: string;
  path: string;
  oldPath?: string;
  size: number;
  oldSize: number;
}

export interface Diff extends ChangeData {
  /** The content of each changed path, on the sides where it is not a submodule. */
  objectIds(side: Side): ReadonlyMap<string, string>;
}

/** Reads the whole change once, with a fixed number of processes however many files it has. */
export async function readDiff(repository: Repository, base: string, head: string): Promise<Diff> {
  const first = new PatchStream(repository, base, head);
  const listed = listEntries(repository, base, head);
  const sized = listed.then((found) => measure(repository, found));
  sized.catch(() => first.stop());
  const [entries, rest] = await Promise.all([
    sized,
    listed.then((found) => readSecondHalf(repository, base, head, found, first)),
    first.done,
  ]);
  const patchOf = (oldId: string, id: string, path: string): Buffer => {
    const key = patchKey(oldId, id, path);
    return first.patches.get(key) ?? rest?.get(key) ?? NO_PATCH;
  };

  const unsniffed: { file: { binary: boolean }; id: string }[] = [];
  const files = entries.map(({ oldMode, mode, oldId, id, letter, path, oldPath, size, oldSize }): FileData => {
    // Git prints a change of type, such as a file that becomes a link, as a deletion and an addition.
    const none = letter === "T" ? "0".repeat(id.length) : undefined;
    const patch = none
      ? Buffer.concat([patchOf(oldId, none, path), patchOf(none, id, path)])
      : patchOf(oldId, id, path);
    const file = {
      path,
      oldPath,
      status: STATUSES[letter] ?? "modified",
      kind: KINDS[letter === "D" ? oldMode : mode] ?? "file",
      mode: mode === ABSENT_MODE ? undefined : mode,
      oldMode: oldMode === ABSENT_MODE ? undefined : oldMode,
      objectId: letter === "D" ? oldId : id,
      size,
      oldSize,
      binary: patch.includes(0),
      patch,
    };
    if (patch.length > MAX_TEXT_BYTES) throw tooMuchText(`The diff of ${path}`);
    if (file.size > MAX_FILE_BYTES) file.binary = true;
    else if (patch.length === 0 && file.size > 0) unsniffed.push({ file, id });
    return file;
  });
  await Promise.all(
    unsniffed.map(async ({ file, id }) => {
      file.binary = (await repository.read(id))?.bytes.subarray(0, SNIFFED_BYTES).includes(0) ?? false;
    }),
  );
  const objectIds = memoize((side: Side) => {
    const blobs = entries.filter(({ oldMode, mode }) => isBlob(side === "base" ? oldMode : mode));
    return new Map(
      blobs.map(({ path, oldPath = path, oldId, id }) => (side === "base" ? [oldPath, oldId] : [path, id])),
    );
  });
  return { base, head, files, objectIds };
}

async function listEntries(repository: Repository, base: string, head: string): Promise<RawEntry[]> {
  const fields = splitNul(await runGit([...DIFF_TREE, "--raw", "-z", base, head], repository.objectsOnly));
  const entries: RawEntry[] = [];
  for (let index = 0; index < fields.length; ) {
    const columns = (fields[index++] as string).slice(1).split(" ") as [string, string, string, string, string];
    const letter = columns[4].charAt(0);
    const oldPath = letter === "R" ? fields[index++] : undefined;
    const path = fields[index++] as string;
    entries.push({
      oldMode: columns[0],
      mode: columns[1],
      oldId: columns[2],
      id: columns[3],
      letter,
      path,
      oldPath,
      size: 0,
      oldSize: 0,
    });
  }
  if (entries.length <= MAX_CHANGED_FILES) return entries;
  throw new GateError(
    "change-too-large",
    `The change touches ${entries.length} files, and the limit is ${MAX_CHANGED_FILES}.`,
    "Check that the base is right and that no build or dependency folder was added, or split the change.",
  );
}

function isBlob(mode: string): boolean {
  return mode !== ABSENT_MODE && KINDS[mode] !== "submodule";
}

/** Fills in the sizes. */
async function measure(repository: Repository, entries: RawEntry[]): Promise<RawEntry[]> {
  const ids: string[] = [];
  for (const entry of entries) {
    if (isBlob(entry.oldMode)) ids.push(entry.oldId);
    if (isBlob(entry.mode)) ids.push(entry.id);
  }
  if (ids.length === 0) return entries;
  const output = await runGit(
    ["cat-file", "--batch-check=%(objectsize)", "--buffer"],
    repository.place,
    ids.join("\n"),
  );
  const rows = output.toString().split("\n");
  let row = 0;
  for (const entry of entries) {
    if (isBlob(entry.oldMode)) entry.oldSize = Number(rows[row++]);
    if (isBlob(entry.mode)) entry.size = Number(rows[row++]);
  }
  const huge = entries.find(({ oldId, id, size, oldSize }) => Math.max(size, oldSize) > MAX_FILE_BYTES && oldId !== id);
  if (huge === undefined) return entries;
  throw new GateError(
    "file-too-large",
    `${huge.path} is larger than 500 MiB, the limit for a changed file.`,
    "Keep it in Git LFS or outside the repository.",
  );
}

/** Shares a large diff between two cores. The first process stops where this one starts. */
async function readSecondHalf(
  repository: Repository,
  base: string,
  head: string,
  entries: readonly RawEntry[],
  first: PatchStream,
): Promise<Map<string, Buffer> | undefined> {
  if (entries.length < FILES_WORTH_SPLITTING) return undefined;
  const printed = first.patches.size;
  const middle = printed + Math.floor((entries.length - printed) / 2);
  // If an earlier file had the same content, the first process would stop too soon.
  const earlier = new Set(entries.slice(0, middle).map(({ id }) => id));
  const pivot = entries.slice(middle).find(({ letter, id, oldId, path }) => {
    const usable = (letter === "M" || letter === "A") && id !== oldId && !earlier.has(id) && !path.includes("\uFFFD");
    earlier.add(id);
    return usable;
  });
  if (pivot === undefined) return undefined;
  const second = new PatchStream(repository, base, head, pivot.path);
  first.stopAfter(patchKey(pivot.oldId, pivot.id, pivot.path));
  await second.done;
  return second.patches;
}
