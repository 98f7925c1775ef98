import type { SyntaxFacts } from "../model/syntax.js";
import { grammarOf, MAX_PARSED_CHARACTERS } from "./grammars.js";
import { parseInTurn } from "./queue.js";

const REMEMBERED_FILES = 64;

/** In a replay, one commit's base is the head of the next commit that touches the file. */
const recent = new Map<string, { text: string; facts: Promise<SyntaxFacts> }[]>();

export async function readSyntax(
  path: string,
  readText: () => Promise<string | undefined>,
): Promise<SyntaxFacts | undefined> {
  const grammar = grammarOf(path);
  const text = grammar && (await readText());
  if (grammar === undefined || text === undefined) return undefined;

  const facts = recent.get(path)?.find((version) => version.text === text)?.facts ?? parseInTurn(path, text, grammar);
  const others = recent.get(path)?.filter((version) => version.facts !== facts) ?? [];
  recent.delete(path);
  if (text.length <= MAX_PARSED_CHARACTERS) recent.set(path, [{ text, facts }, ...others.slice(0, 2)]);
  for (const oldest of recent.keys()) if (recent.size > REMEMBERED_FILES) recent.delete(oldest);
  facts.catch(() => recent.delete(path));
  return facts;
}
