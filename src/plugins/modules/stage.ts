import { mkdirSync, writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { dirname, join, posix, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { distFile } from "../../installation.js";
import { GateError } from "../../model/errors.js";
import { lazy, memoize } from "../../model/memoize.js";
import type { FileSource } from "../../model/source.js";
import { decode, splitLines } from "../../model/text.js";
import { type Compiled, compile, type Import, stripTypes } from "./compile.js";
import { neighboursOf } from "./neighbours.js";
import { resolveFile, resolvePackage } from "./resolve.js";
import { writeShim, writeZodShim } from "./shim.js";

const MODULE = /\.[cm]?[jt]s$/;
const ONLY_DEFINES = /^import\s*\{(?:\s*define(?:Plugin|Tool|Validator)\b[^,}]*,?)*\s*\}/;

/** An `import(...)` or `import.meta`, which a module in memory could not resolve. */
const IMPORTS_LATER = /\bimport\s*[(./]/;
/** The root of a plugin that is not on disk, in its stack traces. */
const NOWHERE = resolve("/steergate-plugin");
/** Node takes longer over a longer URL than over a file. */
const MOST_IN_MEMORY = 64 * 1024;

/** The usual ways to import zod, which need no shim. */
const ZOD = /^import\s*(?:\{\s*z\s*\}|\*\s*as\s+z|z)\s*from\s*["']zod(?:\/v4)?["']$/;

export interface StagedPlugin {
  /** The folder that stands for the root of its source. */
  root: string;
  /** What to import. */
  url: string;
  /** The paths of the modules that it imports, however indirectly. */
  imports?: string[];
  /** The other files and folders that those modules may read. */
  reads?: string[];
  /** Throws if one of its modules does not parse. */
  checkSyntax?(): Promise<void>;
}

/** A module whose imports Node can follow, with the modules that it imports and what else it may read. */
interface Linked {
  code: string;
  modules: string[];
  reads: string[];
  /** It is an ES module that reads no file, and imports only Node's modules and the SDK. */
  standsAlone: boolean;
}

interface Staging {
  /** Otherwise a module that needs no other file stays in memory. */
  onDisk?: boolean;
  /** Gains each file that a plugin names, even if that plugin cannot be staged. */
  used?: Set<string>;
}

/**
 * Puts plugins of one source on disk, ready for Node: every module that they import, and the files that those
 * may read. Nothing is looked for in the workspace.
 */
export function stagerFor(source: FileSource, { onDisk, used }: Staging = {}): (path: string) => Promise<StagedPlugin> {
  const root = lazy(() => source.unpack([]));
  // Only for the imports that Node resolves by itself, which any file that is not linked here may hold.
  const shim = lazy(async () => writeShim(await root()));
  const zodShim = lazy(async () => writeZodShim(await root()));
  const unpack = memoize((path: string) => Promise.all([source.unpack([path]), shim()]));
  const compiled = memoize(async (path: string): Promise<Compiled> => {
    used?.add(path);
    const text = decode((await source.read(path)) ?? Buffer.alloc(0));
    return compile(path, path.endsWith(".json") ? `export default ${text}` : text);
  });

  const link = memoize(async (path: string): Promise<Linked> => {
    const { code, imports, stagedPath } = await compiled(path);
    const modules: string[] = [];
    const reads = neighboursOf(path, code);
    const specifierFor = async (found: Import): Promise<string> => {
      const { specifier, statement } = found;
      if (specifier === "steergate" && statement !== undefined)
        return urlOf(ONLY_DEFINES.test(statement) ? "define.mjs" : "sdk-required.mjs");
      if (isBuiltin(specifier)) return specifier;
      if (/^steergate(\/|$)/.test(specifier)) return shim().then(() => specifier);
      const relative = /^\.\.?(\/|$)/.test(specifier);
      const target = await (relative ? resolveFile : resolvePackage)(source, path, specifier);
      if (target === undefined) {
        if (/^zod(\/v4)?$/.test(specifier)) return zodShim().then(() => specifier);
        if (statement === undefined) return specifier;
        throw missing(`${path}:${splitLines(code.slice(0, found.start)).length}`, specifier, relative, source);
      }
      if (relative && (MODULE.test(target) || (target.endsWith(".json") && !found.takesJson))) {
        modules.push(target);
        return pathFrom(path, (await compiled(target)).stagedPath, statement);
      }
      reads.push(target);
      return relative ? pathFrom(path, target, statement) : specifier;
    };
    let linked = code;
    let standsAlone = stagedPath.endsWith(".mjs") && reads.length === 0 && !IMPORTS_LATER.test(code);
    for (const found of imports.toReversed()) {
      const { statement = "" } = found;
      if (ZOD.test(statement) && !(await resolvePackage(source, path, "zod"))) {
        const lineBreaks = statement.replace(/.+/g, "");
        const replacement = `import { z }${lineBreaks} from ${JSON.stringify(urlOf("sdk-required.mjs"))}`;
        linked = linked.slice(0, found.end - statement.length) + replacement + linked.slice(found.end);
        continue;
      }
      const specifier = await specifierFor(found);
      standsAlone &&= isBuiltin(specifier) || specifier.startsWith("file:");
      if (specifier === found.specifier) continue;
      linked = linked.slice(0, found.start) + JSON.stringify(specifier) + linked.slice(found.end);
    }
    for (const read of used ? reads : []) if (await source.read(read)) used?.add(read);
    return { code: linked, modules, reads, standsAlone };
  });

  const write = memoize(async (path: string): Promise<string> => {
    const { code, reads } = await link(path);
    await Promise.all(reads.map(unpack));
    const file = join(await root(), (await compiled(path)).stagedPath);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, code);
    return file;
  });

  const place = async (entry: string, paths: Iterable<string>): Promise<Pick<StagedPlugin, "root" | "url">> => {
    const { code, standsAlone } = await link(entry);
    if (standsAlone && !onDisk && code.length <= MOST_IN_MEMORY) {
      const named = `${code}\n//# sourceURL=${pathToFileURL(join(NOWHERE, entry)).href}`;
      return { root: NOWHERE, url: `data:text/javascript;base64,${Buffer.from(named).toString("base64")}` };
    }
    for (const path of paths) await write(path);
    return { root: await root(), url: pathToFileURL(await write(entry)).href };
  };

  return async (entry) => {
    const paths = new Set([entry]);
    const reads: string[] = [];
    for (const path of paths) {
      const linked = await link(path);
      for (const imported of linked.modules) paths.add(imported);
      reads.push(...linked.reads);
    }
    return {
      ...(await place(entry, paths)),
      imports: [...paths].slice(1),
      reads,
      async checkSyntax() {
        for (const path of paths) await stripTypes(path, (await compiled(path)).code);
      },
    };
  };
}

function urlOf(bundle: string): string {
  return pathToFileURL(distFile(bundle)).href;
}

/** In an import statement a path is a URL, where these characters mean something else. */
function pathFrom(importer: string, target: string, statement: string | undefined): string {
  const path = `./${posix.relative(posix.dirname(`/${importer}`), `/${target}`)}`;
  return statement === undefined ? path : path.replace(/[%#?]/g, encodeURIComponent);
}

function missing(place: string, specifier: string, relative: boolean, source: FileSource): GateError {
  const message = `${place}: ${JSON.stringify(specifier)} is not in ${source.label}.`;
  const packages = 'A local plugin can import node: modules, its own files and "steergate", which exports zod as `z`.';
  const fix = relative
    ? "Commit that file with the plugin. Imports come from the trusted commit, never from the change."
    : `${packages} Bundle other packages into it, or publish it to npm with its dependencies.`;
  return new GateError("plugin-failed", message, fix);
}
