import type { ToolCall } from "./call.js";

/** `*` stands for any text, and nothing else is special. */
export function fitsWildcard(pattern: string, text: string): boolean {
  const [first = "", ...pieces] = pattern.split("*");
  const last = pieces.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first)) return false;
  let at = first.length;
  for (const piece of pieces) {
    const found = text.indexOf(piece, at);
    if (found < 0) return false;
    at = found + piece.length;
  }
  return text.length - at >= last.length && text.endsWith(last);
}

/** Names that people know from one host, and expect to hold on the others. */
const KIND_NAMES = { shell: ["bash"], write: ["edit"], read: [], other: [] };

/** By the host's name for the tool or by its kind, in any case. `|` separates several. */
export function isToolNamed(names: string, { name, kind }: ToolCall): boolean {
  const own = [name.toLowerCase(), kind, ...KIND_NAMES[kind]];
  return names.split("|").some((pattern) => own.some((text) => fitsWildcard(pattern.trim().toLowerCase(), text)));
}
