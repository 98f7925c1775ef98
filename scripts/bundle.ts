// Builds dist/: tsc compiles, ncc bundles each entry, and the results are minified. The same source gives the same bytes.
import { execFile } from "node:child_process";
import { chmodSync, cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import pLimit from "p-limit";
import { digest } from "../src/model/digest.js";
import { copyDeclarations } from "./bundle/declarations.js";
import { copyGrammars } from "./bundle/grammars.js";
import { BUNDLES, WRITTEN } from "./bundle/layout.js";
import { copyTemplates } from "./bundle/templates.js";
import { copyLazyToolkit } from "./bundle/toolkit.js";
import { copyEnglishZod } from "./bundle/zod.js";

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
copyEnglishZod(BUILD);
copyLazyToolkit(BUILD);

await Promise.all([
  pLimit(availableParallelism()).map(Object.keys(BUNDLES), (name) =>
    node(join(BUILD, "scripts/bundle/entry.js"), name, BUILD, STAGE),
  ),
  copyGrammars(STAGE),
]);
copyDeclarations(BUILD, join(STAGE, "types"));
copyTemplates(STAGE);
for (const [name, text] of Object.entries(WRITTEN)) writeFileSync(join(STAGE, name), text);

const cached = readdirSync(STAGE).filter((file) => /(engine|sdk)\.js$/.test(file));
const build = digest(cached.sort().map((file) => readFileSync(join(STAGE, file), "utf8")));
const cli = join(STAGE, "cli.js");
writeFileSync(cli, `#!/usr/bin/env node\n${readFileSync(cli, "utf8").replace("UNSTAMPED-BUILD", build)}`);
chmodSync(cli, 0o755);

const notices = Object.keys(BUNDLES).flatMap((name): string[] =>
  JSON.parse(readFileSync(join(BUILD, `${name}.licences.json`), "utf8")),
);
writeFileSync(join(STAGE, "licenses.txt"), `${[...new Set(notices)].sort().join(`\n\n${"-".repeat(80)}\n\n`)}\n`);

rmSync("dist", { recursive: true, force: true });
cpSync(STAGE, "dist", { recursive: true });
rmSync(BUILD, { recursive: true });
