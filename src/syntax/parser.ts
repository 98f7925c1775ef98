import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { setFlagsFromString } from "node:v8";
import { brotliDecompressSync } from "node:zlib";
import type * as TreeSitter from "web-tree-sitter";
import { distFile } from "../installation.js";
import { lazy, memoize } from "../model/memoize.js";
import type { Grammar } from "./grammars.js";

const runtime = lazy(async (): Promise<typeof TreeSitter> => {
  // Optimising a grammar takes longer than most runs last, and Node would wait for it before exiting.
  // With this budget it starts only after some megabytes, as in a replay.
  setFlagsFromString("--wasm-tiering-budget=400000000");
  const url = pathToFileURL(distFile("grammars", "web-tree-sitter.mjs")).href;
  const module: typeof TreeSitter = await import(/* webpackIgnore: true */ url);
  await module.Parser.init({ wasmBinary: readFileSync(distFile("grammars", "web-tree-sitter.wasm")) });
  return module;
});

export const parserFor = memoize(async (grammar: Grammar): Promise<TreeSitter.Parser> => {
  const { Language, Parser } = await runtime();
  const wasm = brotliDecompressSync(readFileSync(distFile("grammars", `${grammar}.wasm.br`)), { chunkSize: 1 << 20 });
  return new Parser().setLanguage(await Language.load(wasm));
});
