import type { ChangeData, FileData } from "../model/change.js";
import type { Side } from "../model/finding.js";
import { memoize } from "../model/memoize.js";
import { MAX_TEXT_BYTES, tooMuchText } from "./assets.js";
import type { Sides } from "./diff-tree.js";
import { ABSENT_MODE, isBlob, KINDS, listEntries, MAX_FILE_BYTES, measure, type RawEntry } from "./entries.js";
import { PatchStream, patchKey } from "./patches.js";
import type { Repository } from "./repository.js";

/** From here on a second patch process earns more than it costs. */
const FILES_WORTH_SPLITTING = 600;
/** As far as git itself looks for a NUL. */
const SNIFFED_BYTES = 8000;

const STATUSES: Record<string, FileData["status"]> = { A: "added", D: "deleted", R: "renamed" };
const NO_PATCH = Buffer.alloc(0);

export interface Diff extends ChangeData {
  /** The content of each changed path, on the sides where it is not a submodule. */
  objectIds(side: Side): ReadonlyMap<string, string>;
}

export async function readDiff(repository: Repository, base: string, head: string): Promise<Diff> {
  return (await readDiffs(repository, [{ base, head }]))[0] as Diff;
}

/** Reads whole changes with a fixed number of processes, however many they and their files are. They share the limits. */
export async function readDiffs(repository: Repository, changes: readonly Sides[]): Promise<Diff[]> {
  const first = new PatchStream(repository, changes);
  const listed = listEntries(repository, changes);
  const sized = listed.then((lists) => measure(repository, lists.flat()));
  sized.catch(() => first.stop());
  const [lists, rest] = await Promise.all([
    listed,
    changes.length === 1
      ? listed.then(([entries = []]) => readSecondHalf(repository, changes, entries, first))
      : undefined,
    sized,
    first.done,
  ]);
  const patchOf: PatchFinder = (oldId, id, path) => {
    const key = patchKey(oldId, id, path);
    return first.patches.get(key) ?? rest?.get(key) ?? NO_PATCH;
  };
  return Promise.all(changes.map((sides, index) => assemble(repository, sides, lists[index] as RawEntry[], patchOf)));
}

type PatchFinder = (oldId: string, id: string, path: string) => Buffer;

async function assemble(
  repository: Repository,
  { base, head }: Sides,
  entries: readonly RawEntry[],
  patchOf: PatchFinder,
): Promise<Diff> {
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

/** Shares a large diff between two cores. The first process stops where this one starts. */
async function readSecondHalf(
  repository: Repository,
  changes: readonly Sides[],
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
  const second = new PatchStream(repository, changes, pivot.path);
  first.stopAfter(patchKey(pivot.oldId, pivot.id, pivot.path));
  await second.done;
  return second.patches;
}
