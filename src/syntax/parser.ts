import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { brotliDecompressSync } from "node:zlib";
import type * as TreeSitter from "web-tree-sitter";
import { distFile } from "../installation.js";
import { lazy, memoize } from "../model/memoize.js";
import { favourShortRuns } from "../process/v8-flags.js";
import { type Cursor, type Exports, openCursor } from "./cursor.js";
import type { Grammar } from "./grammars.js";

export interface Parser {
  parse(text: string): TreeSitter.Tree | null;
  walk(tree: TreeSitter.Tree): Cursor;
}

const runtime = lazy(async (): Promise<{ library: typeof TreeSitter; wasm: Exports }> => {
  const script = distFile("grammars", "web-tree-sitter.cjs");
  const library: typeof TreeSitter = createRequire(script)(script);
  favourShortRuns();
  // Emscripten adds the module's exports to its options.
  const options = { wasmBinary: readFileSync(distFile("grammars", "web-tree-sitter.wasm")) };
  await library.Parser.init(options);
  return { library, wasm: options as typeof options & Exports };
});

export const parserFor = memoize(async (grammar: Grammar): Promise<Parser> => {
  const loading = runtime();
  const bytes = brotliDecompressSync(readFileSync(distFile("grammars", `${grammar}.wasm.br`)), { chunkSize: 1 << 20 });
  const { library, wasm } = await loading;
  const parser = new library.Parser().setLanguage(await library.Language.load(bytes));
  return { parse: (text) => parser.parse(text), walk: (tree) => openCursor(wasm, tree) };
});
