import { GateError } from "./errors.js";
import type { Side } from "./finding.js";
import { type Hunk, type Line, type ParsedPatch, parseHunks } from "./hunks.js";
import type { SyntaxFacts } from "./syntax.js";
import { decode } from "./text.js";

export interface FileFacts {
  /** For a deleted file, where it was. */
  readonly path: string;
  /** Set on a rename. */
  readonly oldPath?: string;
  readonly status: "added" | "modified" | "deleted" | "renamed";
  readonly kind: "file" | "symlink" | "submodule";
  /** Git's octal modes, absent on the side where the file does not exist. */
  readonly mode?: string;
  readonly oldMode?: string;
  /** Git's id of the content in the head; for a deleted file, in the base. */
  readonly objectId: string;
  /** Bytes in the head; 0 when deleted. */
  readonly size: number;
  /** Bytes in the base; 0 when added. */
  readonly oldSize: number;
  /** It holds a NUL byte. Its lines are still reported, so that one NUL cannot hide them; of an asset, their text. */
  readonly binary: boolean;
}

export interface ChangedFile extends FileFacts {
  addedLines(): Promise<readonly Line[]>;
  removedLines(): Promise<readonly Line[]>;
  hunks(): Promise<readonly Hunk[]>;
  /** False when no added or removed line holds this text. Much cheaper than reading the lines. */
  mayContain(text: string | Buffer): boolean;
  /** False when the patch, with its + and - signs, has no match. */
  mayMatch(pattern: RegExp): boolean;
  /** Undefined on the side where the file does not exist. */
  read(side: Side): Promise<string | undefined>;
  /** Undefined, too, for a language that has no grammar. */
  syntax(side: Side): Promise<SyntaxFacts | undefined>;
}

/** Any file of either side, changed or not, from git's objects and never from the worktree. */
export interface TreeReader {
  read(side: Side, path: string): Promise<string | undefined>;
  list(side: Side): Promise<readonly string[]>;
  syntax(side: Side, path: string): Promise<SyntaxFacts | undefined>;
}

export interface Change extends TreeReader {
  /** The commit that the change is compared with. */
  readonly base: string;
  /** A commit, or the id of a tree that holds the worktree. */
  readonly head: string;
  readonly files: readonly ChangedFile[];
}

export interface FileData extends FileFacts {
  /** Unified hunks with no context and no file headers. */
  readonly patch: Uint8Array;
}

/** The diff as plain data, which can cross to a worker. */
export interface ChangeData {
  readonly base: string;
  readonly head: string;
  readonly files: readonly FileData[];
}

/** Each line that is read takes about 100 bytes of memory. */
export const MAX_LINES_READ = 10_000_000;

export function createChange(data: ChangeData, trees: TreeReader): Change {
  let linesRead = 0;
  const parse = ({ path, patch }: FileData): ParsedPatch => {
    const left = MAX_LINES_READ - linesRead;
    // A line takes two bytes or more, so most patches need no counting.
    if (patch.length > 2 * left && linesUpTo(patch, left + 1) > left) throw tooManyLines(path);
    const parsed = parseHunks(patch);
    linesRead += parsed.added.length + parsed.removed.length + parsed.hunks.length;
    return parsed;
  };
  return {
    base: data.base,
    head: data.head,
    files: Object.freeze(data.files.map((file) => changedFile(file, trees, parse))),
    read: (side, path) => trees.read(side, path),
    list: (side) => trees.list(side),
    syntax: (side, path) => trees.syntax(side, path),
  };
}

const plainData = new WeakMap<ChangedFile, FileData>();

/** The plain data behind a change, also one whose files were narrowed. */
export function changeData({ base, head, files }: Change): ChangeData {
  return { base, head, files: files.flatMap((file) => plainData.get(file) ?? []) };
}

/** The paths that a file's change touches: both ends of a rename. */
export function pathsOf(file: Pick<FileFacts, "path" | "oldPath">): string[] {
  return file.oldPath === undefined ? [file.path] : [file.path, file.oldPath];
}

function linesUpTo(patch: Uint8Array, most: number): number {
  let lines = 0;
  for (let feed = patch.indexOf(10); feed !== -1 && lines < most; feed = patch.indexOf(10, feed + 1)) lines++;
  return lines;
}

function tooManyLines(path: string): GateError {
  return new GateError(
    "change-too-large",
    `With ${path}, more than 10 million changed lines would be read, which is the limit.`,
    "Leave data files out with the validator's `paths`, or split the change.",
  );
}

function changedFile(data: FileData, trees: TreeReader, parse: (file: FileData) => ParsedPatch): ChangedFile {
  // Named one by one, since a spread takes several times as long, for each of thousands of files.
  const { path, oldPath, status, kind, mode, oldMode, objectId, size, oldSize, binary, patch } = data;
  const bytes = Buffer.isBuffer(patch) ? patch : Buffer.from(patch.buffer, patch.byteOffset, patch.byteLength);
  let parsed: ParsedPatch | undefined;
  const lines = (): ParsedPatch => (parsed ??= parse(data));
  const file: ChangedFile = {
    path,
    oldPath,
    status,
    kind,
    mode,
    oldMode,
    objectId,
    size,
    oldSize,
    binary,
    addedLines: async () => lines().added,
    removedLines: async () => lines().removed,
    hunks: async () => lines().hunks,
    mayContain: (text) => bytes.includes(text),
    mayMatch: (pattern) => decode(patch).search(pattern) !== -1,
    read: async (side) => (existsOn(side, data) ? trees.read(side, pathOn(side, data)) : undefined),
    syntax: async (side) => (existsOn(side, data) ? trees.syntax(side, pathOn(side, data)) : undefined),
  };
  plainData.set(file, data);
  return file;
}

function existsOn(side: Side, { status }: FileFacts): boolean {
  return status !== (side === "base" ? "added" : "deleted");
}

function pathOn(side: Side, { path, oldPath = path }: FileFacts): string {
  return side === "base" ? oldPath : path;
}
