// The CLI's launcher. Compiling the engine is a third of a short run, so V8's code for each command is kept on disk.
import { createRequire } from "node:module";
import { basename, join } from "node:path";
import type * as Engine from "./entries.js";
import { BEFORE_PLUGINS, BEFORE_V8_FLAGS, CODE_FOLDER, distFile } from "./installation.js";
import { CodeCache } from "./process/code-cache.js";

/** The bundler puts a hash of the cached files here. V8 itself compares only the length of a source with its code. */
const BUILD = "UNSTAMPED-BUILD";

const args = process.argv.slice(2);
const { HOME, LOCALAPPDATA, XDG_CACHE_HOME, NODE_DISABLE_COMPILE_CACHE } = process.env;
// Not in the folder of results, which users carry between jobs that run different people's code.
const caches = NODE_DISABLE_COMPILE_CACHE
  ? undefined
  : XDG_CACHE_HOME || LOCALAPPDATA || (HOME && join(HOME, ".cache"));
const folder = caches && join(caches, "steergate-code", `${BUILD}-${process.version}-${process.arch}`);
let command = (args[0] === "hook" ? `hook-${args[2]}` : `${args[0]}`).replace(/[^a-z-]/g, "").slice(0, 24);

const nodeRequire = createRequire(distFile("engine.js"));
const cache = folder ? new CodeCache(folder) : undefined;
Reflect.set(process, CODE_FOLDER, folder);

function load(specifier: string): unknown {
  if (!cache || !specifier.endsWith("engine.js")) return nodeRequire(specifier);
  return cache.run(distFile(basename(specifier)), `${command}.${basename(specifier)}`, load);
}

process.once("exit", () => cache?.save());
process.once(BEFORE_V8_FLAGS, () => {
  cache?.save();
  command += ".flagged";
});
process.once(BEFORE_PLUGINS, () => {
  command += ".plugins";
});
// With nothing left to do, Node would still wait for V8's background compiles and tear its heap down.
process.once("beforeExit", () => process.exit());
void (load("./engine.js") as typeof Engine).cli(args);
