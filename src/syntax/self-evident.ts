import type { Node } from "./node.js";

const EXPECTED_NAME = /^(want|expect)\w*$/i;
const MOST_TOKENS = 200;

/** Strings with one token may still differ in a prefix or in white space. */
export function spellingOf({ text }: Node): string {
  return text.replace(/['`]/g, '"');
}

/** Whether one side of a comparison is a variable that was only just set to the other. */
export function isSelfEvident(
  assertion: Node,
  subject: Node,
  expected: string,
  bindings: ReadonlyMap<string, Node>,
  body: Node | undefined,
): boolean {
  // Only the keyword of an `if` or an `assert` stands between them.
  const isJustSet = ({ endToken }: Node): boolean => Math.abs(assertion.firstToken - endToken) <= 1;
  const wanted = bindings.get(expected);
  if (wanted?.size === 1 && wanted.code === subject.code && EXPECTED_NAME.test(expected)) return isJustSet(wanted);

  const value = subject.children.length === 0 ? bindings.get(subject.code) : undefined;
  if (value?.size !== 1 || value.code !== expected || value.parent?.get("type")) return false;
  if (value.role === "string" && !spellingOf(assertion).includes(spellingOf(value))) return false;
  // Go's `if v := 1; v != 1`.
  if (value.parent?.parent?.field === "initializer" && isJustSet(value)) return true;
  // Named nowhere else, so that nothing could have changed it.
  const name = subject.code;
  return body !== undefined && body.size < MOST_TOKENS && body.tokens.filter((token) => token === name).length === 2;
}
