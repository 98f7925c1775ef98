import { posix } from "node:path";
import { type PathMatcher, pathMatcher, splitLines, withinTime } from "../../../src/sdk/builtin.js";
import { groupBy } from "../source/lists.js";
import type { Mention } from "./mentions.js";

/** One side's files and folders. */
export class PathIndex {
  readonly #all = new Set(["."]);
  readonly #byName: Map<string, string[]>;

  constructor(readonly files: readonly string[]) {
    for (const file of files)
      for (let path = file; !this.#all.has(path); path = posix.dirname(path)) this.#all.add(path);
    this.#byName = groupBy(this.#all, (path) => posix.basename(path));
  }

  /** A path, a folder or a glob. */
  has(pattern: string): boolean {
    if (this.#all.has(pattern.replace(/\/$/, ""))) return true;
    return (
      /[*?{[]/.test(pattern) &&
      withinTime(
        2000,
        () => this.files.some(pathMatcher([pattern])),
        () => "Matching a glob",
      )
    );
  }

  /** People write a path from their file's folder or from the root, and in backticks often give only its end. */
  resolves({ target, certain }: Mention, folder: string): boolean {
    const paths = [posix.join(folder, target), posix.join(".", target)];
    // What lies outside the repository, such as ../../issues on a forge, cannot be checked.
    if (paths[0]?.startsWith("../") || paths.some((path) => this.has(path))) return true;
    const end = `/${posix.normalize(target).replace(/\/$/, "")}`;
    return !certain && (this.#byName.get(posix.basename(end))?.some((path) => path.endsWith(end)) ?? false);
  }

  /** Whether text in backticks starts in a folder that exists, as `src/x.ts` does and `text/html` does not. */
  startsInside(target: string, folder: string): boolean {
    const [, first = "", rest = ""] = /^((?:\.\.\/)*[^/]*)\/?(.*)$/.exec(posix.normalize(target)) ?? [];
    return (
      rest !== "" &&
      /(\.\w+|\/|\*)$/.test(target) &&
      [first, posix.join(folder, first)].some((path) => this.#all.has(path))
    );
  }
}

/** Roughly what a .gitignore leaves out: paths that a build or each developer makes. */
export function untrackedMatcher(gitignore: string): PathMatcher {
  const patterns = splitLines(gitignore)
    .map((line) => line.trim().replace(/\/\*?$/, ""))
    .filter((line) => /^[^#!]/.test(line) && line !== "*");
  const matches = pathMatcher(
    patterns.flatMap((line) => (line.includes("/") ? line : `**/${line}`)).flatMap((glob) => [glob, `${glob}/**`]),
  );
  return (path) =>
    withinTime(
      2000,
      () => matches(path.replace(/\/$/, "")),
      () => "Matching .gitignore",
    );
}
