import { posix } from "node:path";
import { type PathMatcher, pathMatcher } from "./globs.js";
import { LOCKFILE_MANIFESTS } from "./manifests.js";
import { splitCommas } from "./text.js";

/** Replaces each name of a policy scope, in any case, with its globs. One label may list several. */
export function expandScope(typed: readonly string[], named: Readonly<Record<string, readonly string[]>>): string[] {
  const byName = new Map(Object.entries(named).map(([name, globs]) => [name.toLowerCase(), globs]));
  return [...new Set(typed.flatMap(splitCommas).flatMap((text) => byName.get(text.toLowerCase()) ?? text))];
}

/**
 * Whether a path is inside every one of the scopes; an empty scope sets no bound.
 * A lockfile is inside when the manifest beside it is, or, as in a workspace, a changed one below it.
 */
export function scopeMatcher(scopes: readonly (readonly string[])[], changed: readonly string[] = []): PathMatcher {
  const matchers = scopes.filter((scope) => scope.length > 0).map(pathMatcher);
  const inside: PathMatcher = (path) => matchers.every((matches) => matches(path));
  return (path) => {
    if (inside(path)) return true;
    const name = posix.basename(path);
    const manifest = LOCKFILE_MANIFESTS.get(name);
    if (manifest === undefined) return false;
    const folder = path.slice(0, -name.length);
    const isMember = (other: string): boolean => other.startsWith(folder) && other.endsWith(`/${manifest}`);
    return inside(folder + manifest) || changed.some((other) => isMember(other) && inside(other));
  };
}
