import type { Comparison } from "./comparison.js";
import { headerOf } from "./headers.js";
import type { Located } from "./inventory.js";
import { isWithin, termsIn } from "./terms.js";

/** Captures a pytest fixture's arguments and its function's name. */
const FIXTURE = /@[\w.]*fixture\(([^@]{0,1000}?\bparams=[^@]{0,2000}?)\)\s*(?:async )?def (\w+)/g;

/** Finds the rows that a test now gets from a new parametrised fixture, which it names. */
export async function fixtureRowFinder(
  { source, facts }: Located,
  { inventory, addedText, headLines }: Comparison,
): Promise<(row: string[]) => boolean> {
  if (source.head?.language !== "python") return () => false;
  const lines = await headLines(source);
  const signature = /^[^)]*/.exec(lines.slice(facts.line - 1, facts.endLine).join(" "));
  const named = new Set([...headerOf(facts, source.head, lines), signature?.[0]].join(" ").match(/\w+/g));
  const params: string[] = [];
  for (const file of inventory.parsed.filter((each) => each === source || each.file.path.endsWith("conftest.py"))) {
    const added = await addedText(file);
    for (const [, options = "", name = ""] of added.matchAll(FIXTURE))
      if (named.has(/\bname=["'](\w+)/.exec(options)?.[1] ?? name)) params.push(options);
  }
  const terms = termsIn(params.join(" "));
  return (row) => terms.size > 0 && isWithin(termsIn(row.join(" ")), terms);
}
