import { lstatSync, readdirSync, readFileSync, realpathSync, type Stats, statSync } from "node:fs";
import { join, posix } from "node:path";
import { writeBelow } from "../git/trees.js";
import { GateError, messageOf } from "../model/errors.js";
import { lazy, memoize } from "../model/memoize.js";
import type { FileSource, SourceFile } from "../model/source.js";
import { pathInside } from "../process/path-inside.js";
import type { Scratch } from "../process/scratch.js";

const ABSENT = ["ENOENT", "ENOTDIR"];

/**
 * The files of a folder on disk. One that is absent is empty; one that cannot be read is an error.
 * Links may lead anywhere, as dotfile managers and mounted volumes need: whoever can write here is trusted already.
 */
export function folderSource(root: string, scratch: Scratch, label = root): FileSource {
  const attempt = <Value>(path: string, action: (file: string) => Value): Value | undefined => {
    const file = join(root, path);
    try {
      return pathInside(root, file) === undefined ? undefined : action(file);
    } catch (thrown) {
      if (ABSENT.includes((thrown as NodeJS.ErrnoException).code ?? "")) return undefined;
      throw new GateError("unreadable-policy", `${file} cannot be read: ${messageOf(thrown)}.`, "Make it readable.");
    }
  };
  const stat = (path: string): Stats | undefined => attempt(path, (file) => statSync(file, { throwIfNoEntry: false }));

  const filesAt = (path: string, ancestors: readonly string[] = []): SourceFile[] => {
    const stats = stat(path);
    if (stats?.isFile()) return [{ path, executable: process.platform === "win32" || (stats.mode & 0o111) !== 0 }];
    if (!stats?.isDirectory()) return [];
    const real = realpathSync(join(root, path));
    if (ancestors.includes(real)) return [];
    const names = attempt(path, (folder) => readdirSync(folder))?.filter((name) => name !== ".git") ?? [];
    return names.flatMap((name) => filesAt(posix.join(path, name), [...ancestors, real]));
  };

  const list = async (folder: string): Promise<SourceFile[]> =>
    stat(folder)?.isDirectory() ? filesAt(folder).sort((first, second) => (first.path < second.path ? -1 : 1)) : [];
  const read = async (path: string): Promise<Buffer | undefined> =>
    stat(path)?.isFile() ? attempt(path, (file) => readFileSync(file)) : undefined;
  const isObstructed = async (path: string): Promise<boolean> => {
    if (attempt(path, (file) => lstatSync(file, { throwIfNoEntry: false }))) return true;
    const folder = posix.dirname(path);
    return folder !== path && !stat(folder)?.isDirectory() && isObstructed(folder);
  };

  const copy = lazy(() => scratch.folder("trusted"));
  const write = memoize(async (path: string) => {
    writeBelow(copy(), path, (await read(path)) ?? Buffer.alloc(0), filesAt(path)[0]?.executable ?? false);
  });
  const unpack = async (paths: readonly string[]): Promise<string> => {
    for (const file of paths.flatMap((path) => filesAt(posix.normalize(path)))) await write(file.path);
    return copy();
  };

  return { label, list, read, isObstructed, unpack };
}
