import type { Node } from "./node.js";

/** The first word of a call that moves on each time, as an iterator, a queue, a reader or a counter does. */
const ADVANCING =
  "next|anext|moveNext|pop|popleft|popitem|shift|poll|dequeue|read|readline|recv|receive|scan|advance|consume|incr|increment|decrement|tick|toggle|acquire|tryAcquire|getAnd";
/** As functions, these are as likely to compute a value. */
const CHANGING = "add|push|put|insert|remove|delete|take";
const inEitherCase = (names: string): string =>
  names.replace(/\b[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);
const ADVANCES = `_*(?:${inEitherCase(ADVANCING)})`;
/** A whole file reads the same each time. */
const OBJECT = String.raw`(?!_?[Ff]ile)[A-Z_]\w*`;
const CALL = new RegExp(
  [
    String.raw`\b${ADVANCES}\(|\.${ADVANCES}${OBJECT}\(`,
    // A function that is given only constants has nothing to move on.
    String.raw`\b${ADVANCES}${OBJECT}\((?![\d\s,.-]+\))`,
    String.raw`\b[a-z]\w*\.(?:${inEitherCase(CHANGING)})\(`,
    String.raw`\+\+|\w--|--\w|<-`,
  ].join("|"),
);
const BARE_CALL = new RegExp(String.raw`\.(?:${ADVANCING}|gets|getc)\b`);
const STRING = /"[^"]*"|'[^']*'|`[^`]*`/g;
const MOST_TOKENS = 100;

/** Whether an assertion changes what it examines, so that the same one again checks something else. */
export function isStateful(assertion: Node, callsBare = false): boolean {
  // Go's `if got := next(); got != 1`.
  const step = (assertion.field === "condition" && assertion.parent?.get("initializer")) || assertion;
  if (step.size > MOST_TOKENS) return false;
  const code = step.text.replace(STRING, "");
  return CALL.test(code) || (callsBare && BARE_CALL.test(code));
}
