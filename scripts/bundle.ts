// Builds dist/: tsc compiles, ncc bundles each entry, and the results are minified. The same source gives the same bytes.
import { execFile } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import pLimit from "p-limit";
import { copyDeclarations } from "./bundle/declarations.js";
import { copyGrammars } from "./bundle/grammars.js";
import { BUNDLES, LAUNCHERS } from "./bundle/layout.js";

const BUILD = ".build";
const STAGE = join(BUILD, "dist");
const node = (...args: string[]): Promise<unknown> =>
  promisify(execFile)(process.execPath, args).catch((error: { stdout: string; stderr: string }) => {
    console.error(error.stdout + error.stderr);
    process.exit(1);
  });

rmSync(BUILD, { recursive: true, force: true });
await node("node_modules/typescript/bin/tsc", "--declaration", "--noCheck");
mkdirSync(STAGE, { recursive: true });

await Promise.all([
  pLimit(availableParallelism()).map(Object.keys(BUNDLES), (name) =>
    node(join(BUILD, "scripts/bundle/entry.js"), name, BUILD, STAGE),
  ),
  copyGrammars(STAGE),
]);
copyDeclarations(BUILD, join(STAGE, "types"));
for (const [name, code] of Object.entries(LAUNCHERS))
  writeFileSync(join(STAGE, name), code, { mode: code.startsWith("#!") ? 0o755 : 0o644 });
writeFileSync(join(STAGE, "package.json"), '{ "type": "module" }\n');

const notices = Object.keys(BUNDLES).flatMap((name): string[] =>
  JSON.parse(readFileSync(join(BUILD, `${name}.licences.json`), "utf8")),
);
writeFileSync(join(STAGE, "licenses.txt"), `${[...new Set(notices)].sort().join(`\n\n${"-".repeat(80)}\n\n`)}\n`);

rmSync("dist", { recursive: true, force: true });
cpSync(STAGE, "dist", { recursive: true });
rmSync(BUILD, { recursive: true });
