import { isCode } from "../documents/code.js";
import { tableOf, valueAt } from "../documents/values.js";
import type { Comparison } from "./tool.js";

/** The files in which a project spells out the commands that it runs. */
export const RUNS_COMMANDS = /(package\.json|akefile|ustfile|Jenkinsfile|tox\.ini|noxfile\.py|\.(ya?ml|sh))$/;

/** The key paths that a pattern names on either side. Keys are parted by spaces, `a|b` is either and `*` is any. */
export function pathsMatching(pattern: string, { base, head }: Comparison): string[][] {
  let paths: string[][] = [[]];
  for (const part of pattern.split(" ")) {
    paths = paths.flatMap((path) => {
      const present = (): string[] => [base, head].flatMap((side) => Object.keys(tableOf(valueAt(side, ...path))));
      return [...new Set(part === "*" ? present() : part.split("|"))].map((key) => [...path, key]);
    });
  }
  return paths;
}

/** Whether the head's value at this path is computed, or may come from somewhere that the base did not use. */
export function isUnknown(path: readonly string[], { base, head, inherits }: Comparison): boolean {
  const value = valueAt(head, ...path);
  if (value !== undefined) return isCode(value);
  return (
    inherits ||
    path.some((_, depth) => {
      const [before, after] = [base, head].map((side) => valueAt(side, ...path.slice(0, depth)));
      return isCode(after) || Object.keys(tableOf(after)).some((key) => isCode(key) && !(key in tableOf(before)));
    })
  );
}

export function nameOf(path: readonly string[]): string {
  return path.filter(Boolean).join(".");
}
