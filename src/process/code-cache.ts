import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Script } from "node:vm";

const KEPT_MS = 30 * 86_400_000;

/** Runs CommonJS files with V8's code for them from one build's folder. */
export class CodeCache {
  readonly #compiledAfresh = new Map<string, Script>();

  constructor(readonly folder: string) {}

  /** `key` names its code in the folder. Gives its exports. */
  run(filename: string, key: string, require: (specifier: string) => unknown): unknown {
    const cacheFile = join(this.folder, `${key}.code`);
    const cachedData = orNothing(() => readFileSync(cacheFile));
    const source = `(function(exports,require,module,__filename,__dirname){${readFileSync(filename, "utf8")}\n})`;
    const script = new Script(source, { filename, cachedData });
    if (script.cachedDataRejected !== false) this.#compiledAfresh.set(cacheFile, script);
    const module = { exports: {} };
    script.runInThisContext()(module.exports, require, module, filename, dirname(filename));
    return module.exports;
  }

  /** Call it as late as can be, so that the code holds every function that has run. */
  save(): void {
    if (this.#compiledAfresh.size > 0) orNothing(() => this.#write());
    this.#compiledAfresh.clear();
  }

  #write(): void {
    const builds = dirname(this.folder);
    if (mkdirSync(this.folder, { recursive: true, mode: 0o700 }) !== undefined) {
      for (const other of readdirSync(builds).map((name) => join(builds, name)))
        if (statSync(other).mtimeMs < Date.now() - KEPT_MS) rmSync(other, { recursive: true });
    }
    for (const [file, script] of this.#compiledAfresh) {
      writeFileSync(`${file}.${process.pid}`, script.createCachedData());
      renameSync(`${file}.${process.pid}`, file);
    }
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
