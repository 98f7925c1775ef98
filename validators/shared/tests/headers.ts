import { memoizeWeakly, type SyntaxFacts, splitLines, type TestFacts } from "../../../src/sdk/builtin.js";

/** Where each annotation starts, by the line after its end. */
const startsIn = memoizeWeakly(
  ({ annotations }: SyntaxFacts) =>
    new Map(annotations.map(({ line, text }) => [line + splitLines(text).length, line])),
);

/** The lines that declare a test, less its name: from its first annotation to the one that names it. */
export function headerOf(
  { name, line, endLine }: TestFacts,
  syntax: SyntaxFacts | undefined,
  lines: string[],
): string[] {
  // Python's decorators and Rust's attributes stand above the test's first line.
  let start = line;
  while (syntax && startsIn(syntax).has(start)) start = startsIn(syntax).get(start) as number;
  const named = lines.slice(line - 1, endLine).findIndex((text) => text.includes(name));
  return lines.slice(start - 1, line + Math.max(named, 0)).map((text) => text.replace(name, "").trim());
}
