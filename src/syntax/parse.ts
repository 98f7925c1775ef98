import type { SyntaxFacts } from "../model/syntax.js";
import { factsOf } from "./facts.js";
import { type Grammar, MAX_PARSED_CHARACTERS } from "./grammars.js";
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

export async function parse(path: string, given: string, grammar: Grammar): Promise<SyntaxFacts> {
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
