import type { SyntaxFacts } from "../model/syntax.js";
import { factsOf } from "./facts.js";
import { type Grammar, grammarOf } from "./grammars.js";
import type { Language } from "./language.js";
import { cSharp } from "./languages/c-sharp.js";
import { go } from "./languages/go.js";
import { java } from "./languages/java.js";
import { javascript } from "./languages/javascript.js";
import { python } from "./languages/python.js";
import { ruby } from "./languages/ruby.js";
import { rust } from "./languages/rust.js";
import { parserFor } from "./parser.js";
import { copyTree } from "./tree.js";

const MAX_PARSED_CHARACTERS = 2 * 1024 ** 2;
const REMEMBERED_FILES = 64;

const LANGUAGES: Record<Grammar, Language> = {
  javascript,
  typescript: javascript,
  tsx: javascript,
  python,
  go,
  java,
  rust,
  ruby,
  "c-sharp": cSharp,
};

/** In a replay, one commit's base is the head of the next commit that touches the file. */
const recent = new Map<string, { text: string; facts: SyntaxFacts }[]>();

export async function readSyntax(
  path: string,
  readText: () => Promise<string | undefined>,
): Promise<SyntaxFacts | undefined> {
  const grammar = grammarOf(path);
  const text = grammar && (await readText());
  if (grammar === undefined || text === undefined) return undefined;

  const facts = recent.get(path)?.find((version) => version.text === text)?.facts ?? (await parse(path, text, grammar));
  const others = recent.get(path)?.filter((version) => version.facts !== facts) ?? [];
  recent.delete(path);
  if (!facts.unparsed) recent.set(path, [{ text, facts }, ...others.slice(0, 2)]);
  for (const oldest of recent.keys()) if (recent.size > REMEMBERED_FILES) recent.delete(oldest);
  return facts;
}

async function parse(path: string, given: string, grammar: Grammar): Promise<SyntaxFacts> {
  const language = LANGUAGES[grammar];
  // The parser would take a NUL for the end of a token, and lose what follows.
  const text = given.replaceAll("\0", " ").replaceAll("\r\n", "\n");
  // A lone carriage return ends a line for the language, though not for git, whose numbering `text` keeps.
  const parser = text.length > MAX_PARSED_CHARACTERS ? undefined : await parserFor(grammar);
  const parsed = parser?.parse(text.replaceAll("\r", "\n"));
  try {
    const tree = parser && parsed && copyTree(parsed, parser.walk, text, language);
    if (tree) return { language: grammar, hasError: parsed.rootNode.hasError, ...factsOf({ ...tree, path, language }) };
    const lists = { tests: [], functions: [], comments: [], annotations: [], imports: [], catches: [] };
    return { language: grammar, hasError: false, unparsed: true, ...lists };
  } finally {
    parsed?.delete();
  }
}
