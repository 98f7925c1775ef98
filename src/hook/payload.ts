import { GateError, messageOf } from "../model/errors.js";
import { type Fields, isFields } from "../model/fields.js";

/** The first of these keys that holds a string. */
export function textAt(fields: Fields, ...keys: string[]): string | undefined {
  return keys.map((key) => fields[key]).find((value) => typeof value === "string");
}

export function unreadable(cause: string): GateError {
  return new GateError(
    "unreadable-payload",
    `The hook's input cannot be read: ${cause}.`,
    "Try the call again. If that fails too, ask the user to check that the installed hook names this host.",
  );
}

/** Undefined when there is no payload at all. */
export function parsePayload(text: string): Fields | undefined {
  // Trimming also takes off byte-order marks, of which Cursor on Windows may send two.
  const json = text.trim();
  if (json === "") return undefined;
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch (thrown) {
    // The parser's message goes on to quote the input, which may hold half a secret.
    throw unreadable(`it is not JSON${/ at position \d+/.exec(messageOf(thrown))?.[0] ?? ""}`);
  }
  if (!isFields(value)) throw unreadable("it is not a JSON object");
  return value;
}
