import type { AssertionFacts } from "../../../src/sdk/builtin.js";
import { isLive } from "./loss.js";

/** Each fails unless it is handed an error. */
const NEEDS_ERROR = /\b(Error(Contains|Is|As|Matches)|EqualError|MatchError)f?\b/;
const MESSAGE = /^(str|repr) \w+( \. (value|exception))?$| \. (message|msg|getMessage|args 0)$/i;

const sidesOf = ({ subject, expected }: AssertionFacts): string[] => [subject, expected];

/** Leaves out "there is an error", and the check of its text, where one new assertion such as `ErrorContains` asks both. */
export function withoutMergedErrors(
  missing: AssertionFacts[],
  gained: AssertionFacts[],
  headLines: string[],
): AssertionFacts[] {
  const left = new Set(missing);
  for (const now of gained) {
    if (!isLive(now) || now.negated || !NEEDS_ERROR.test(headLines[now.line - 1] ?? "")) continue;
    const sides = sidesOf(now);
    const isPresence = ({ subject, expected }: AssertionFacts): boolean =>
      expected === "throws " && sides.includes(subject);
    const isText = (old: AssertionFacts): boolean =>
      !old.negated &&
      old.strength <= now.strength &&
      sidesOf(old).every((side) => sides.includes(side.replace(/ \. Error$/, "")));
    for (const isMerged of [isPresence, isText]) {
      const old = [...left].find(isMerged);
      if (old) left.delete(old);
    }
  }
  return [...left];
}

/** The message that it compared is now handed to the assertion that expects the error, as in `raises(match=...)`. */
export function isMessageMoved(old: AssertionFacts, gained: AssertionFacts[]): boolean {
  // A pattern escapes the punctuation of the text.
  const wordsIn = (text: string): string => ` ${text} `.replace(/[^\p{L}\p{N}]+/gu, " ");
  const message = wordsIn(MESSAGE.test(old.subject) ? old.expected : MESSAGE.test(old.expected) ? old.subject : "");
  return (
    message !== " " &&
    !old.negated &&
    gained.some((now) => isLive(now) && now.expected.startsWith("throws ") && wordsIn(now.expected).includes(message))
  );
}
