import type { Link } from "./chain.js";
import type { Claim } from "./claims.js";
import type { Language } from "./language.js";
import type { Node } from "./node.js";
import { PRINTS } from "./statements.js";

/** The sentences in some code. */
export const sentencesIn = (node: Node): string[] => node.words("literal").filter((word) => /^".*\S\s+\S/s.test(word));

/** A body's docstring, and the messages of Rust's `expect`, which may stand inside a macro. */
export function asidesIn(body: Node, language: Language): string[] {
  const first = body.children[0]?.inner;
  const docstring = first?.role === "string" && body.children.length > 1 ? first.words() : [];
  const isMessage = (token: string, at: number, tokens: readonly string[]): boolean =>
    token.startsWith('"') && tokens[at - 2] === "." && /^expect(_err)?$/.test(tokens[at - 1] ?? "");
  const messages = language.unwrapsWithMessage ? body.tokens.filter(isMessage) : [];
  return [...docstring, ...messages];
}

/** The sentences that a call only shows to a reader: what it prints, or the message of the assertion that it makes. */
export function remarksOf(chain: Link[], dottedName: string, claims: Claim[]): string[] {
  const textsIn = (links: Link[]): string[] =>
    links.flatMap(({ args = [] }) => args.filter(({ size }) => size === 1).flatMap(sentencesIn));
  if (PRINTS.test(dottedName)) return textsIn(chain);
  if (claims.length === 0) return [];
  // A helper's text may mean anything, and an error's may be an argument of the function that throws.
  if (claims.some(({ custom, expected }) => custom || expected.startsWith("throws "))) return [];
  const checked = claims.map(({ subject, expected }) => `${subject?.code} ${expected}`).join(" ");
  return textsIn(chain.slice(-1)).filter((text) => !checked.includes(text));
}
