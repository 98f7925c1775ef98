import { posix } from "node:path";
import type { FileSource, SourceFile } from "../model/source.js";
import type { Scratch } from "../process/scratch.js";
import type { GitObject } from "./objects.js";
import type { Repository } from "./repository.js";
import { MODES, writeBelow } from "./trees.js";

const FOLDER_MODE = "40000";

/** The files of a commit or tree. It reads objects, since `git archive` obeys `export-ignore` and a checkout runs filters. */
export function commitSource(repository: Repository, commit: string, scratch: Scratch, label: string): FileSource {
  const lookUp = (path: string): Promise<GitObject | undefined> => {
    const normal = normalised(path);
    return /^\.\.(\/|$)/.test(normal) ? Promise.resolve(undefined) : repository.read(`${commit}:${normal}`);
  };

  const filesIn = async (tree: GitObject, folder: string): Promise<SourceFile[]> => {
    const children = entriesOf(tree).map(async ({ mode, name }): Promise<SourceFile[]> => {
      const path = posix.join(folder, name);
      if (mode === MODES.submodule) return [];
      if (mode === FOLDER_MODE) return list(path);
      // A link to a file stands for that file, and is executable as links are. One to a folder could loop.
      if (mode === MODES.symlink) return (await lookUp(path))?.type === "blob" ? [{ path, executable: true }] : [];
      return [{ path, executable: mode === MODES.executable }];
    });
    return (await Promise.all(children)).flat();
  };

  const list = async (folder: string): Promise<SourceFile[]> => {
    const tree = await lookUp(folder);
    if (tree?.type !== "tree") return [];
    return (await filesIn(tree, normalised(folder))).sort((first, second) => (first.path < second.path ? -1 : 1));
  };

  const read = async (path: string): Promise<Buffer | undefined> => {
    const object = await lookUp(path);
    return object?.type === "blob" ? object.bytes : undefined;
  };

  const filesAt = async (path: string): Promise<SourceFile[]> => {
    const [object, parent] = await Promise.all([lookUp(path), lookUp(posix.dirname(path))]);
    if (object?.type !== "blob" || parent === undefined) return list(path);
    const mode = entriesOf(parent).find(({ name }) => name === posix.basename(path))?.mode;
    return [{ path, executable: mode === MODES.executable || mode === MODES.symlink }];
  };

  const isObstructed = async (path: string): Promise<boolean> => {
    const folder = posix.dirname(path);
    const parent = await lookUp(folder);
    if (parent?.type === "tree") return entriesOf(parent).some(({ name }) => name === posix.basename(path));
    return folder !== "." && isObstructed(folder);
  };

  let root: string | undefined;
  const written = new Map<string, Promise<void>>();
  const unpack = async (paths: readonly string[]): Promise<string> => {
    root ??= scratch.folder("trusted");
    const into = root;
    const write = async ({ path, executable }: SourceFile): Promise<void> =>
      writeBelow(into, path, (await read(path)) ?? Buffer.alloc(0), executable);
    const files = (await Promise.all(paths.map((path) => filesAt(normalised(path))))).flat();
    for (const file of files) if (!written.has(file.path)) written.set(file.path, write(file));
    await Promise.all(files.map(({ path }) => written.get(path)));
    return into;
  };

  return { label, list, read, isObstructed, unpack };
}

function normalised(path: string): string {
  return posix.normalize(`./${path}/`).replace(/^\.\/$|\/$/, "");
}

/** A tree object is a run of `mode name\0` and a raw id. */
function entriesOf({ id, bytes }: GitObject): { mode: string; name: string }[] {
  const entries = [];
  for (let start = 0; start < bytes.length; ) {
    const space = bytes.indexOf(32, start);
    const end = bytes.indexOf(0, space);
    entries.push({ mode: bytes.toString("latin1", start, space), name: bytes.toString("utf8", space + 1, end) });
    start = end + 1 + id.length / 2;
  }
  return entries;
}
