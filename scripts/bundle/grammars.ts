import { mkdir, readFile, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { brotliCompress, constants } from "node:zlib";
import { GRAMMARS } from "../../src/syntax/grammars.js";

const { resolve } = createRequire(import.meta.url);

/** The runtime is copied because it breaks when bundled. Brotli, unlike zlib, gives the same bytes on every CPU. */
export async function copyGrammars(distDir: string): Promise<void> {
  const target = join(distDir, "grammars");
  const runtime = dirname(resolve("web-tree-sitter"));
  const grammars = dirname(resolve("@vscode/tree-sitter-wasm"));
  await mkdir(target, { recursive: true });

  const copies = {
    "web-tree-sitter.cjs": join(runtime, "web-tree-sitter.cjs"),
    "web-tree-sitter.wasm": join(runtime, "web-tree-sitter.wasm"),
    "LICENSE-runtime.txt": join(runtime, "LICENSE"),
    "LICENSE-grammars.txt": join(grammars, "..", "LICENSE"),
  };
  for (const [name, source] of Object.entries(copies)) await writeFile(join(target, name), await readFile(source));

  const params = { [constants.BROTLI_PARAM_QUALITY]: 9 };
  await Promise.all(
    Object.keys(GRAMMARS).map(async (name) => {
      const wasm = await readFile(join(grammars, `tree-sitter-${name}.wasm`));
      await writeFile(join(target, `${name}.wasm.br`), await promisify(brotliCompress)(wasm, { params }));
    }),
  );
}
