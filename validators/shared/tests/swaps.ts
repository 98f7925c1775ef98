import type { AssertionFacts, BodyFacts, TestFacts } from "../../../src/sdk/builtin.js";
import { lacking } from "../source/lists.js";
import type { AssertionPairs } from "./assertion-pairs.js";
import type { Comparison } from "./comparison.js";
import { demandOf, EMPTY, isGuard, isLive, type Loss } from "./loss.js";
import type { Pair } from "./match.js";
import { isWithin, nameTerms } from "./terms.js";

/**
 * Assertions that gave way to new ones about something else. Honest work often rewrites them, so this blocks only
 * where the change does not explain the loss and the old one is now a comment, or the new ones ask for next to nothing.
 */
export async function swapOf(
  gone: AssertionFacts[],
  unexplained: AssertionFacts[],
  pair: Pair<BodyFacts>,
  { spare, edited }: AssertionPairs,
  comparison: Comparison,
): Promise<Loss | undefined> {
  // A loop's assertion may now be written out for each row.
  if (loopsIn(pair.head.facts) < loopsIn(pair.base.facts)) return undefined;
  // The same value is expected of a subject that was renamed, or is reached in another way.
  const sides = new Set(spare.flatMap(({ subject, expected }) => [subject, expected]));
  const swapped = lacking(gone, spare, demandOf).filter(
    (old) => !isGuard(old) && old.subject !== "" && !sides.has(old.subject),
  );
  const [first] = swapped;
  if (first === undefined || spare[0] === undefined) return undefined;
  const { line } = spare[0];
  const lines = await comparison.baseLines(pair.base.source);
  const textOf = (old: AssertionFacts): string => lines[old.line - 1]?.trim() ?? "";
  const loss = (old: AssertionFacts, by: string): Loss => ({
    line,
    what: `replaced ${comparison.quote(textOf(old))} ${by}`,
  });

  // A test that keeps its whole name still claims what it claimed.
  const isAnother = pair.rewritten && !isWithin(nameTerms(pair.base.facts.name), nameTerms(pair.head.facts.name));
  const suspects = new Set(isAnother || !("cases" in pair.head.facts) ? [] : unexplained);
  const comments = new Set(commentsIn(pair.head, "head"));
  for (const text of commentsIn(pair.base, "base")) comments.delete(text);
  const commented = swapped.find((old) => suspects.has(old) && comments.has(textOf(old)));
  // One comparison of a whole is often taken apart into several.
  const takenApart = spare.filter(({ strength }) => strength === 3).length > swapped.length;
  if (commented && !takenApart) return loss(commented, "with another assertion, and left it as a comment");
  const exact = swapped.find(
    (old) => suspects.has(old) && old.strength === 3 && !old.custom && !EMPTY.test(old.expected),
  );
  // An edited assertion that now expects more may have taken it in.
  const widened = edited.some(([old, now]) => now.strength > old.strength || now.expected.length > old.expected.length);
  if (exact && !widened && spare.every(isToken)) return loss(exact, "with a weaker assertion on something else");
  // A successor under a new name is expected to check other things.
  if (pair.base.facts.name !== pair.head.facts.name) return undefined;
  return { ...loss(first, "with an assertion on something else"), kind: "excused" };
}

const loopsIn = (body: BodyFacts | TestFacts): number => ("loops" in body ? body.loops.length : 0);

/** It asks that a value exists, is not some other, or is above zero. A type, a part or an error is usually a fair heir. */
export function isToken(facts: AssertionFacts): boolean {
  const { strength, subject, expected, onlyRuns } = facts;
  if (onlyRuns || /^err|^$/.test(subject)) return false;
  return isGuard(facts) || (strength === 1 && expected.startsWith("not ")) || (strength === 2 && expected === "0");
}

/** The lines of the comments in a body, without their markers. */
function commentsIn({ source, facts }: Pair<BodyFacts>["head"], side: "base" | "head"): string[] {
  return (source[side]?.comments ?? [])
    .filter(({ line }) => line >= facts.line && line <= facts.endLine + 1)
    .flatMap(({ text }) => text.split("\n"))
    .map((text) => text.replace(/^\s*(\/[/*]+|#+|\*)|\*\/\s*$/g, "").trim());
}

/** It can fail, and asks for more than that a value exists. */
export const isRealCheck = (facts: AssertionFacts): boolean => isLive(facts) && !isToken(facts);
