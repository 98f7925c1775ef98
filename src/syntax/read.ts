import type { SyntaxFacts } from "../model/syntax.js";
import { grammarOf } from "./grammars.js";
import { parserFor } from "./parser.js";

export async function readSyntax(
  path: string,
  readText: () => Promise<string | undefined>,
): Promise<SyntaxFacts | undefined> {
  const grammar = grammarOf(path);
  const text = grammar && (await readText());
  if (grammar === undefined || text === undefined) return undefined;
  const tree = (await parserFor(grammar)).parse(text);
  const hasError = tree?.rootNode.hasError ?? true;
  tree?.delete();
  return {
    language: grammar,
    hasError,
    tests: [],
    functions: [],
    comments: [],
    annotations: [],
    imports: [],
    catches: [],
  };
}
