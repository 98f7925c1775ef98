import {
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  type Stats,
  statSync,
} from "node:fs";
import { basename, dirname, isAbsolute, join, parse, relative, sep } from "node:path";

const MAX_LINKS = 40;
const MAX_STAMP_DEPTH = 6;
const SEPARATORS = sep === "/" ? /\/+/ : /[\\/]+/;

/** Undefined for whatever cannot be reached: a missing file, a path through a file, a name that is too long. */
export function statOf(path: string, stat: typeof lstatSync = statSync): Stats | undefined {
  try {
    return stat(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Less any byte-order mark. Undefined when there is no such file. */
export function readText(path: string): string | undefined {
  return existsSync(path) && statOf(path)?.isFile() ? readFileSync(path, "utf8").replace(/^\uFEFF/, "") : undefined;
}

/** Where the system would take an absolute path, even one whose end does not exist yet or is a dangling link. */
export function physicalPath(path: string, { followLast = true } = {}): string {
  if (followLast && existsSync(path) && !/^\/(dev|proc)\//.test(path)) return realpathSync.native(path);
  const folder = dirname(path);
  const isNew = existsSync(folder) && statOf(path, lstatSync) === undefined;
  if (isNew) return join(physicalPath(folder), basename(path));
  let reached = parse(path).root;
  const ahead = path.slice(reached.length).split(SEPARATORS);
  for (let links = 0; ahead.length > 0; ) {
    const name = ahead.shift() ?? "";
    const next = name === ".." ? dirname(reached) : join(reached, name);
    const follow = (followLast || ahead.length > 0) && statOf(next, lstatSync)?.isSymbolicLink() && links++ < MAX_LINKS;
    if (!follow) {
      reached = next;
      continue;
    }
    const target = readlinkSync(next);
    const { root } = parse(target);
    reached = root || reached;
    ahead.unshift(...target.slice(root.length).split(SEPARATORS));
  }
  return reached;
}

/** The POSIX path from a folder, which is "" for the folder itself; undefined when it is outside. */
export function pathFrom(folder: string, path: string): string | undefined {
  const way = relative(folder, path).replaceAll(sep, "/");
  return way === ".." || way.startsWith("../") || isAbsolute(way) ? undefined : way;
}

/** Both are absolute and tidy. */
export function isWithin(folder: string, path: string): boolean {
  if (sep !== "/") return pathFrom(folder, path) !== undefined;
  return path === folder || path.startsWith(folder.endsWith("/") ? folder : `${folder}/`);
}

/** Changes whenever a file, or anything in a folder, does. It reads no content. */
export function stampOf(path: string, depth = 0): string {
  const stats = existsSync(path) ? statOf(path) : undefined;
  if (stats === undefined) return "-";
  if (!stats.isDirectory()) return `${stats.ino}:${stats.size}:${stats.mtimeMs}`;
  if (depth === MAX_STAMP_DEPTH) return String(stats.mtimeMs);
  const names = readdirSync(path).filter((name) => name !== ".git" && name !== "node_modules");
  return `(${names.map((name) => `${name}=${stampOf(join(path, name), depth + 1)}`).join()})`;
}
