import type { TestFacts } from "../../../src/sdk/builtin.js";

/** The frameworks' own words for passing or failing outright and for comparing two values. */
const FRAMEWORK_WORD =
  /^(t|self|pytest|Assert(ions)?|assert_?(eq|equals?|true)?|expect|to(Be|Equal)?|eq|(Are|strict)?Equal|(Is)?True|is|ok|pass|toBeTruthy|to|be|fail|flunk|Fatal)$/i;
/** A string with a brace may have code in it. */
const LITERAL = /^(\d+|false|"[^{]*")$/i;
const ARITHMETIC = /^(true|false|[^\p{L}"`]*)$/iu;

/** Like `fail("todo")` or `1 + 1 == 2`, it runs nothing of the project's, so no code can change its result. */
export function isPlaceholder({ words, assertions, cases }: TestFacts): boolean {
  return (
    cases.length === 0 &&
    (assertions.length > 0 || words.some((word) => /^pass$/i.test(word))) &&
    assertions.every(({ subject }) => ARITHMETIC.test(subject)) &&
    words.every((word) => FRAMEWORK_WORD.test(word) || LITERAL.test(word))
  );
}
