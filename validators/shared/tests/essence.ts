import type { TestFacts } from "../../../src/sdk/builtin.js";
import type { Comparison } from "./comparison.js";
import { isCode } from "./deletions.js";
import { valuesOf } from "./heirs.js";
import type { Located } from "./inventory.js";
import { EMPTY } from "./loss.js";
import { termsIn } from "./terms.js";

/** What a rewrite of a test cannot leave out. Its variables, its messages and the way that it waits are its own affair. */
export interface Essence {
  values: string[];
  terms: string[];
}

const BOUND = /(?<![\w.$])([A-Za-z_$][\w$]*)(?:: [\w<>&[\]]+)?(?: :?= |\)? =>)/g;
const PLUMBING = /^(done|then|catch|finally|unwrap|subject|print(ln|f)?|puts|console|log)$/;
const MOST_LINES = 300;

export const namesBoundIn = (text: string): string[] => [...text.matchAll(BOUND)].map(([, name = ""]) => name);

export async function essenceOf({ facts, source }: Located, comparison: Comparison): Promise<Essence> {
  const lines = (await comparison.baseLines(source)).slice(facts.line - 1, facts.endLine).slice(0, MOST_LINES);
  const own = new Set([...lines.flatMap(namesBoundIn), ...(facts.remarks ?? [])]);
  const words = [...facts.words, ...facts.cases.flat()].filter((word) => !own.has(word) && !PLUMBING.test(word));
  return {
    values: valuesOf(facts).filter((value) => !EMPTY.test(value)),
    // Go compares each error with `nil`.
    terms: [...termsIn(words.join(" "))].filter((term) => term !== "nil" || !facts.words.includes("err")),
  };
}

/** A file's lines, with those of its tests left blank. */
export function outsideTests(lines: string[], tests: readonly TestFacts[]): string[] {
  const outside = [...lines];
  for (const { line, endLine } of tests) outside.fill("", line - 1, endLine);
  return outside;
}

export function bindingsIn(lines: string[], tests: readonly TestFacts[]): Map<string, string> {
  const outside = outsideTests(lines, tests);
  return new Map(outside.filter(isCode).flatMap((text) => namesBoundIn(text).map((name) => [name, text])));
}
