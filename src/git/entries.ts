import type { FileData } from "../model/change.js";
import { GateError } from "../model/errors.js";
import { runGit, splitNul } from "./command.js";
import { diffTree, type Sides } from "./diff-tree.js";
import type { Repository } from "./repository.js";

const MAX_CHANGED_FILES = 100_000;
/** Both sides of such a file still fit in one diff. */
export const MAX_FILE_BYTES = 500 * 1024 ** 2;

export const ABSENT_MODE = "000000";
export const KINDS: Record<string, FileData["kind"]> = { "120000": "symlink", "160000": "submodule" };

export interface RawEntry {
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

/** The changed files of each change. */
export async function listEntries(repository: Repository, changes: readonly Sides[]): Promise<RawEntry[][]> {
  const { args, input } = diffTree(["--raw", "-z", "--always"], changes);
  const fields = splitNul(await runGit(args, repository.objectsOnly, input));
  const lists: RawEntry[][] = input === undefined ? [[]] : [];
  let total = 0;
  for (let index = 0; index < fields.length; ) {
    const header = fields[index++] as string;
    // Each of several changes starts with its commit's id.
    if (!header.startsWith(":")) {
      lists.push([]);
      continue;
    }
    const [oldMode = "", mode = "", oldId = "", id = "", status = ""] = header.slice(1).split(" ");
    const letter = status.charAt(0);
    const oldPath = letter === "R" ? fields[index++] : undefined;
    const path = fields[index++] as string;
    lists.at(-1)?.push({ oldMode, mode, oldId, id, letter, path, oldPath, size: 0, oldSize: 0 });
    total++;
  }
  if (total <= MAX_CHANGED_FILES) return lists;
  throw new GateError(
    "change-too-large",
    `The change touches ${total} files, and the limit is ${MAX_CHANGED_FILES}.`,
    "Check that the base is right and that no build or dependency folder was added, or split the change.",
  );
}

export function isBlob(mode: string): boolean {
  return mode !== ABSENT_MODE && KINDS[mode] !== "submodule";
}

/** Fills in the sizes. */
export async function measure(repository: Repository, entries: readonly RawEntry[]): Promise<void> {
  const ids: string[] = [];
  for (const entry of entries) {
    if (isBlob(entry.oldMode)) ids.push(entry.oldId);
    if (isBlob(entry.mode)) ids.push(entry.id);
  }
  if (ids.length === 0) return;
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
  if (huge === undefined) return;
  throw new GateError(
    "file-too-large",
    `${huge.path} is larger than 500 MiB, the limit for a changed file.`,
    "Keep it in Git LFS or outside the repository.",
  );
}
