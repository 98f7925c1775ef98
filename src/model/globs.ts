import picomatch from "picomatch";
import { memoize } from "./memoize.js";

export type PathMatcher = (path: string) => boolean;

// With the s flag, a line break in a file's name cannot slip past `**`.
const OPTIONS = { dot: true, flags: "s", nonegate: true, windows: false };
const patternOf = memoize((glob: string) => picomatch.makeRe(glob, OPTIONS));

function anyOf(patterns: readonly string[], withFolders: boolean): PathMatcher {
  const cleaned = patterns.map((pattern) => pattern.trim().replace(/^(\.?\/)+|\/+$/g, ""));
  if (cleaned.some((pattern) => pattern === "" || pattern === ".")) return () => true;
  // A pattern is also tried as the plain path that it spells, for folders such as app/[id] and app/(shop).
  const folders = cleaned.map((pattern) => `${pattern}/`);
  const globs = cleaned.flatMap((glob, index) => {
    if (!/[*?[{(]/.test(glob)) return [];
    // `src/*` and `*.ts` name files, while a glob that ends in a slash or a plain name may name folders.
    const below = `${glob}/**/*`;
    const isFolder = /\/\s*$/.test(patterns[index] as string);
    const forms = !withFolders ? [glob] : isFolder ? [below] : /[*?][^/]*$/.test(glob) ? [glob] : [glob, below];
    return forms.map(patternOf);
  });
  const spells = (path: string): boolean =>
    withFolders ? folders.some((folder) => `${path}/`.startsWith(folder)) : cleaned.includes(path);
  return (path) => globs.some((glob) => glob.test(path)) || spells(path);
}

/**
 * Globs from the repository root. Dotfiles match, a folder means all below it, and `!` takes paths out.
 * A list of negations alone starts from everything; an empty list matches nothing.
 */
export function pathMatcher(patterns: readonly string[]): PathMatcher {
  return matcher(patterns, true);
}

/** As for paths, but `release` does not stand for `release/x`, which anyone may be able to push. */
export function branchMatcher(patterns: readonly string[]): PathMatcher {
  return matcher(patterns, false);
}

function matcher(patterns: readonly string[], withFolders: boolean): PathMatcher {
  const negated = patterns.filter((pattern) => pattern.startsWith("!")).map((pattern) => pattern.slice(1));
  const plain = patterns.filter((pattern) => !pattern.startsWith("!"));
  const included = plain.length === 0 && negated.length > 0 ? () => true : anyOf(plain, withFolders);
  if (negated.length === 0) return included;
  const excluded = anyOf(negated, withFolders);
  return (path) => included(path) && !excluded(path);
}
