import { isFields } from "../model/fields.js";
import { type PolicyDocument, parseDocument, withLineFeeds } from "./document.js";
import { type Place, policyError } from "./errors.js";

const OPENING = /^\uFEFF?(?:[ \t]*\n)*---[ \t]*\n/;
const CLOSING = /^(?:---|\.\.\.)[ \t]*$\n?/m;
const FIRST_KEY = /^(?:[ \t]*(?:#.*)?\n)*["']?[\w$-]+["']?:(?:\s|$)/;

export interface Fenced {
  yaml: string;
  body: string;
  /** The line on which the YAML starts. */
  line: number;
  closed: boolean;
}

/** The text between the opening `---` lines. One such line with no key after it is only a horizontal rule. */
export function findFrontmatter(saved: string): Fenced | undefined {
  const text = withLineFeeds(saved);
  const opening = OPENING.exec(text)?.[0];
  if (opening === undefined) return undefined;
  const rest = text.slice(opening.length);
  const line = opening.split("\n").length;
  const end = CLOSING.exec(rest);
  if (end) return { yaml: rest.slice(0, end.index), body: rest.slice(end.index + end[0].length), line, closed: true };
  return FIRST_KEY.test(rest) ? { yaml: rest, body: "", line, closed: false } : undefined;
}

export async function parseFrontmatter({ yaml, line, closed }: Fenced, place: Place): Promise<PolicyDocument> {
  if (closed) return parseDocument(yaml, { ...place, line });
  throw policyError({ ...place, line: line - 1 }, "Its frontmatter never ends.", "Close it with a line of `---`.");
}

/** A Markdown file's frontmatter, empty if it has none, and what follows it. Throws with `file` and the line. */
export async function splitFrontmatter(
  text: string,
  file: string,
): Promise<{ data: Record<string, unknown>; body: string }> {
  const fenced = findFrontmatter(text);
  if (fenced === undefined) return { data: {}, body: text };
  const { data } = await parseFrontmatter(fenced, { file });
  if (data === null || isFields(data)) return { data: data ?? {}, body: fenced.body };
  throw policyError({ file, line: fenced.line }, "Its frontmatter is not a map.", "Write it as `key: value` lines.");
}
