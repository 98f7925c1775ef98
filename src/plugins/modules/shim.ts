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
