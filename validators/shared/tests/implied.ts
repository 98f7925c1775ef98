import type { AssertionFacts, BodyFacts } from "../../../src/sdk/builtin.js";
import { EMPTY } from "./loss.js";

/** A variable, its length, or whether it holds a value. */
const VARIABLE = /^(?:len )?(\w+)(?: \. (?:length|len|size|count|is_ok|is_some))?$/i;
const LENGTH = /\b(len|length|toHaveLength|lengthOf|hasSize|HaveCount)\b/i;
const CALLED = /called/i;
const NEXT_LINES = 2;

/** Whether an exact check of the same variable remains right next to a lost one, and cannot pass where that failed. */
export function followsFromNeighbour(
  old: AssertionFacts,
  base: BodyFacts,
  kept: ReadonlyMap<string, AssertionFacts>,
  textAt: (line: number) => string,
): boolean {
  const name = VARIABLE.exec(old.subject)?.[1];
  const text = textAt(old.line);
  if (name === undefined || old.custom || old.negated || text.includes(`${name}(`)) return false;
  return base.assertions.some((other) => {
    const distance = Math.abs(other.line - old.line);
    if (distance > NEXT_LINES || (distance === NEXT_LINES && /\w/.test(textAt((other.line + old.line) / 2))))
      return false;
    const { subject, expected, strength, custom, negated, arm } = kept.get(other.hash) ?? {};
    if (strength !== 3 || custom || negated || arm || expected === undefined) return false;
    if (old.strength === 1 && old.expected === "true")
      return !EMPTY.test(expected) && (subject === name || subject?.startsWith(`${name} . `));
    if (subject !== name) return false;
    if (old.expected === "throws ") return !EMPTY.test(expected);
    if (CALLED.test(text)) return old.strength === 2 && old.expected === "" && /calledWith/i.test(textAt(other.line));
    if (LENGTH.test(text)) return /"|\b\d/.test(expected) && /equal|\beql?\b|==/i.test(textAt(other.line));
    return old.strength === 2 && /^".+"$/.test(old.expected) && expected.includes(old.expected.slice(1, -1));
  });
}
