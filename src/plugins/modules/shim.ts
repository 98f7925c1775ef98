import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { distFile } from "../../installation.js";

const EXPORTS = { ".": "sdk", "./define": "define", "./testing": "testing", "./hook-protocol": "hook-protocol" };

/** Makes `steergate` importable below `root`, as the very build that is running. */
export function writeShim(root: string): void {
  const folder = join(root, "node_modules", "steergate");
  mkdirSync(folder, { recursive: true });
  const exports: Record<string, string> = {};
  for (const [subpath, name] of Object.entries(EXPORTS)) {
    exports[subpath] = `./${name}.mjs`;
    writeFileSync(
      join(folder, `${name}.mjs`),
      `export * from ${JSON.stringify(pathToFileURL(distFile(`${name}.js`)))};`,
    );
  }
  writeFileSync(join(folder, "package.json"), JSON.stringify({ name: "steergate", exports }));
}
