import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** The SDK exports the whole of `z`, so ncc cannot shake its locales out. It finds this copy first. */
export function copyEnglishZod(build: string): void {
  const copy = join(build, "node_modules/zod");
  cpSync("node_modules/zod", copy, { recursive: true, filter: (path) => !/\.(c?ts|cjs)$/.test(path) });
  writeFileSync(join(copy, "v4/locales/index.js"), 'export { default as en } from "./en.js";\n');
}
