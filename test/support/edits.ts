import type { Example, ExpectedFinding } from "../../src/testing/tester.js";

/** A name, the text to replace, what replaces it, and each finding or just its rule. */
export type Edit = [name: string, from: string, to: string, ...findings: (string | ExpectedFinding)[]];

/** Examples that each make one edit to the same file, beside files that stay as they are. */
export function editsTo(path: string, text: string, edits: Edit[], others: Record<string, string> = {}): Example[] {
  return edits.map(([name, from, to, ...findings]) => {
    if (!text.includes(from)) throw new Error(`${name}: ${path} does not hold ${from}`);
    return {
      name: `${path}: ${name}`,
      before: { ...others, [path]: text },
      after: { ...others, [path]: text.replace(from, () => to) },
      findings: findings.map((finding) =>
        typeof finding === "string" ? { rule: finding, level: undefined } : finding,
      ),
    };
  });
}
