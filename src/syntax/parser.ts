import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { brotliDecompressSync } from "node:zlib";
import type * as TreeSitter from "web-tree-sitter";
import { distFile } from "../installation.js";
import { lazy, memoize } from "../model/memoize.js";
import { deferWasmOptimisation } from "../process/wasm.js";
import type { Grammar } from "./grammars.js";

const runtime = lazy(async (): Promise<typeof TreeSitter> => {
  const script = distFile("grammars", "web-tree-sitter.cjs");
  const module: typeof TreeSitter = createRequire(script)(script);
  deferWasmOptimisation();
  await module.Parser.init({ wasmBinary: readFileSync(distFile("grammars", "web-tree-sitter.wasm")) });
  return module;
});

export const parserFor = memoize(async (grammar: Grammar): Promise<TreeSitter.Parser> => {
  const { Language, Parser } = await runtime();
  const wasm = brotliDecompressSync(readFileSync(distFile("grammars", `${grammar}.wasm.br`)), { chunkSize: 1 << 20 });
  return new Parser().setLanguage(await Language.load(wasm));
});
