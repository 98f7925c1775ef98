import picomatch from "picomatch";
import type { FileSource } from "../model/source.js";
import { decode, splitLines } from "../model/text.js";

/** GitHub reads the first that exists. */
const PLACES = [".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS"];
const OWNER = /^(@[\w-]+(\/[\w.-]+)?|[^@\s]+@[^@\s]+)$/;

export interface CodeOwners {
  path: string;
  /** The line that gives a path its owners. Undefined when it has none. */
  lineFor(path: string): number | undefined;
}

/** Besides the files that exist: a new workflow could report under the gate's name, and a new plugin replace a validator. */
export function alwaysGuarded({ path }: CodeOwners): string[] {
  return [".github/workflows/*", ".steergate/plugins/*", path];
}

export function askForOwners(file = PLACES[0]): string {
  const lines = ["/.github/workflows/", "/.steergate/", `/${file}`].map((pattern) => `${pattern} @MAINTAINER`);
  return [`Add these lines at the end of ${file}:`, ...lines].join("\n");
}

export async function readCodeOwners(source: FileSource): Promise<CodeOwners | undefined> {
  for (const path of PLACES) {
    const bytes = await source.read(path);
    if (bytes !== undefined) return parseCodeOwners(path, decode(bytes));
  }
  return undefined;
}

/** The last match wins, even one with no owner. GitHub skips a line that is not valid. */
export function parseCodeOwners(path: string, text: string): CodeOwners {
  const rules = splitLines(text).flatMap((row, index) => {
    const [pattern, ...owners] = row.replace(/(^|\s)#.*/, "").match(/(\\ |\S)+/g) ?? [];
    if (pattern === undefined || /^!|[[\]]/.test(pattern) || !owners.every((owner) => OWNER.test(owner))) return [];
    return { line: index + 1, owned: owners.length > 0, matches: matcherOf(pattern) };
  });
  return {
    path,
    lineFor(file) {
      const rule = rules.findLast(({ matches }) => matches(file));
      return rule?.owned ? rule.line : undefined;
    },
  };
}

/** As in `.gitignore`, except that `docs/*` does not reach into folders. */
function matcherOf(pattern: string): (path: string) => boolean {
  const bare = pattern.replace(/^\/|\/$/g, "");
  if (bare === "") return () => false;
  const glob = /\/./.test(pattern) ? bare : `**/${bare}`;
  const globs = pattern.endsWith("/") ? [`${glob}/**/*`] : pattern.endsWith("/*") ? [glob] : [glob, `${glob}/**`];
  return picomatch(globs, { dot: true, nobrace: true, noextglob: true, windows: false });
}
