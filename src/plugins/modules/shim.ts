import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { distFile } from "../../installation.js";

const EXPORTS = [
  { subpath: ".", name: "sdk", types: "sdk/index.js" },
  { subpath: "./testing", name: "testing", types: "testing/index.js" },
  { subpath: "./hook-protocol", name: "hook-protocol", types: "hook/protocol.js" },
];

/** Makes `steergate` importable below `root`, as the very build that is running. */
export function writeShim(root: string, { withTypes = false } = {}): void {
  const folder = join(root, "node_modules", "steergate");
  mkdirSync(folder, { recursive: true });
  const forward = (file: string, target: string): void =>
    writeFileSync(join(folder, file), `export * from ${JSON.stringify(target)};\n`);
  for (const { name, types } of EXPORTS) {
    forward(`${name}.mjs`, pathToFileURL(distFile(`${name}.mjs`)).href);
    if (withTypes) forward(`${name}.d.mts`, distFile("types", "src", types));
  }
  const exports = Object.fromEntries(EXPORTS.map(({ subpath, name }) => [subpath, `./${name}.mjs`]));
  writeFileSync(join(folder, "package.json"), JSON.stringify({ name: "steergate", exports }));
}

/** Makes `zod` importable below `root`, as the SDK's own `z`. */
export async function writeZodShim(root: string): Promise<void> {
  const sdk = pathToFileURL(distFile("sdk.mjs")).href;
  const names = Object.keys((await import(/* webpackIgnore: true */ sdk)).z);
  const lines = names.map((name) => `const _${name} = zod.${name}; export { _${name} as ${name} };`);
  const folder = join(root, "node_modules", "zod");
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "zod.mjs"), [`import { z as zod } from ${JSON.stringify(sdk)};`, ...lines].join("\n"));
  writeFileSync(join(folder, "package.json"), JSON.stringify({ exports: { ".": "./zod.mjs", "./v4": "./zod.mjs" } }));
}
