// The CLI's launcher. Compiling the engine is a third of a short run, so V8's code for each command is kept on disk.
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { Script } from "node:vm";
import type * as Engine from "./entries.js";
import { BEFORE_V8_FLAGS, distFile } from "./installation.js";

/** The bundler puts a hash of the engine here. V8 itself compares only the length of a source with its code. */
const BUILD = "UNSTAMPED-BUILD";
const KEPT_MS = 30 * 86_400_000;

const args = process.argv.slice(2);
const { HOME, LOCALAPPDATA, XDG_CACHE_HOME, NODE_DISABLE_COMPILE_CACHE } = process.env;
// Not in the folder of results, which users carry between jobs that run different people's code.
const caches = NODE_DISABLE_COMPILE_CACHE
  ? undefined
  : XDG_CACHE_HOME || LOCALAPPDATA || (HOME && join(HOME, ".cache"));
const folder = caches && join(caches, "steergate-code", `${BUILD}-${process.version}-${process.arch}`);
let command = (args[0] === "hook" ? `hook-${args[2]}` : `${args[0]}`).replace(/[^a-z-]/g, "").slice(0, 24);

const nodeRequire = createRequire(distFile("engine.js"));
const compiledAfresh = new Map<string, Script>();

function load(specifier: string): unknown {
  if (!folder || !specifier.endsWith("engine.js")) return nodeRequire(specifier);
  const filename = distFile(basename(specifier));
  const cacheFile = join(folder, `${command}.${basename(specifier)}.code`);
  const cachedData = orNothing(() => readFileSync(cacheFile));
  const script = new Script(
    `(function(exports,require,module,__filename,__dirname){${readFileSync(filename, "utf8")}\n})`,
    {
      filename,
      cachedData,
    },
  );
  if (script.cachedDataRejected !== false) compiledAfresh.set(cacheFile, script);
  const module = { exports: {} };
  script.runInThisContext()(module.exports, load, module, filename, dirname(filename));
  return module.exports;
}

/** As late as can be, so that the code holds every function that the command ran. */
function save(into: string): void {
  if (mkdirSync(into, { recursive: true, mode: 0o700 }) !== undefined) {
    const others = readdirSync(dirname(into)).map((name) => join(dirname(into), name));
    for (const other of others) if (statSync(other).mtimeMs < Date.now() - KEPT_MS) rmSync(other, { recursive: true });
  }
  for (const [file, script] of compiledAfresh) {
    writeFileSync(`${file}.${process.pid}`, script.createCachedData());
    renameSync(`${file}.${process.pid}`, file);
  }
}

/** The cache only saves time, so a home that is missing or read-only is no fault. */
function orNothing<Value>(work: () => Value): Value | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

function flush(): void {
  if (folder && compiledAfresh.size > 0) orNothing(() => save(folder));
  compiledAfresh.clear();
}

process.once("exit", flush).once(BEFORE_V8_FLAGS, () => {
  flush();
  command += ".flagged";
});
// With nothing left to do, Node would still wait for V8's background compiles and tear its heap down.
process.once("beforeExit", () => process.exit());
void (load("./engine.js") as typeof Engine).cli(args);
