import * as z from "zod/mini";
import { messageOf } from "../../../src/sdk/builtin.js";

export const text = z.string().check(z.minLength(1));

/** One glob, or a list of them. */
export const globs = z.union([text, z.array(text).check(z.minLength(1))]);

const IGNORES_CASE = "(?i)";

/** Other dialects' syntax that JavaScript would take without complaint, and then never match as was meant. */
const MISREAD: [RegExp, string][] = [
  [/^\/.+\/(g?i|i?g)$/, "Write the pattern without slashes around it. To ignore case, start it with (?i)"],
  [/\[:[a-z]+:\]/, "JavaScript has no classes such as [:digit:]. Write \\d, \\s, \\w or a range"],
];

/** A user's pattern. `\p{L}` means letters only under the u flag, which would refuse other harmless patterns. */
export function regexOf(source: string, flags = ""): RegExp {
  const anyCase = source.startsWith(IGNORES_CASE);
  const all = new Set(`${flags}${anyCase ? "i" : ""}${/\\p\{/i.test(source) ? "u" : ""}`);
  return new RegExp(anyCase ? source.slice(IGNORES_CASE.length) : source, [...all].join(""));
}

function faultIn(source: string): string | undefined {
  try {
    regexOf(source);
  } catch (error) {
    return messageOf(error);
  }
  return MISREAD.find(([syntax]) => syntax.test(source))?.[1];
}

/** The source of a regular expression. */
export const expression = text.check(({ value, issues }) => {
  const message = faultIn(value);
  // Inside a union, only an issue that lets parsing continue keeps its message.
  if (message) issues.push({ code: "custom", input: value, message, continue: true });
});
