import { posix } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { GateError, messageOf, type Problem, problemOf } from "../model/errors.js";
import { memoize } from "../model/memoize.js";
import type { FileSource } from "../model/source.js";
import type { PluginRef } from "../policy/types.js";
import type { DefinedPlugin } from "./contributions.js";
import { isInRepository, type PluginHost } from "./host.js";
import type { PluginRequest } from "./load.js";
import { type StagedPlugin, stagerFor } from "./modules/stage.js";
import type { RunningPlugin } from "./running-plugin.js";

interface Booting {
  ref: PluginRef;
  label: string;
  running: RunningPlugin;
}

/** Imports the plugins side by side, then registers and starts them in order. */
export async function startPlugins(
  booting: readonly Booting[],
  request: PluginRequest,
): Promise<Omit<PluginHost, "events">> {
  const files = new Set<string>();
  const ownSource = booting.map(({ ref }) => ref).find(isInRepository)?.source;
  const stager = memoize((source: FileSource) => stagerFor(source, source === ownSource ? { used: files } : {}));
  const stage = async (ref: PluginRef): Promise<StagedPlugin> =>
    ref.kind === "file" ? stager(ref.source)(ref.path) : (await import("./npm.js")).installPlugin(ref, request);
  const staging = booting.map((plugin) => ({ ...plugin, staged: stage(plugin.ref) }));
  const isImported = async (ref: PluginRef): Promise<boolean> => {
    if (ref.kind !== "file" || !ref.found) return false;
    const others = staging.filter(({ ref: other }) => other.kind === "file" && other.source === ref.source);
    const all = await Promise.all(others.map(({ staged }) => staged.catch(() => undefined)));
    return all.some((staged) => staged?.imports?.includes(ref.path));
  };
  const loads = staging.map((plugin) => ({
    ...plugin,
    defining: plugin.staged
      .then(async (staged) => define(plugin, staged, await isImported(plugin.ref)))
      .catch((thrown) => disable(plugin.running, thrown)),
  }));

  // Once the workers have their modules, this thread's own loading costs no time.
  await Promise.allSettled(staging.map(({ staged }) => staged));
  await nextTurn();
  request.meanwhile?.();
  const { clashOf, registryOf } = await import("./registry.js");

  const plugins: DefinedPlugin[] = [];
  const failures: Problem[] = [];
  const unstarted: Problem[] = [];
  for (const { ref, label, running, defining } of loads) {
    const defined = await defining;
    if (defined === undefined) {
      await running.dispose();
      continue;
    }
    const accepted = defined instanceof GateError ? defined : (clashOf(defined, plugins) ?? defined);
    if (accepted instanceof GateError) {
      const { code, message, fix } = disable(running, accepted);
      const place = ref.place.endsWith(label) ? "" : `${ref.place}: `;
      failures.push({
        code,
        message: place + message,
        fix,
        plugins: [...new Set([label, ...(accepted.plugins ?? [])])],
      });
    } else {
      plugins.push(accepted);
      // It stays registered, so that whatever relies on it is an error and nothing else is.
      await initialise(accepted, request).catch((thrown) => unstarted.push(problemOf(disable(running, thrown))));
    }
  }

  const dispose = async (): Promise<void> => {
    for (const { running, manifest } of plugins.toReversed()) await running.dispose(manifest.dispose !== undefined);
  };
  return { ...registryOf(plugins), files: [...files], failures, unstarted, dispose };
}

/** A file that another plugin imports is only a module of that one, unless it holds a whole definition. */
async function define(
  { ref, label, running }: Booting,
  staged: StagedPlugin,
  imported: boolean,
): Promise<DefinedPlugin | undefined> {
  running.root = staged.root;
  const stem = stemOf(ref);
  const input = { url: staged.url, stem, imported };
  const loading = running.call("load", input, { what: "Loading" }).catch(async (thrown) => {
    // Node does not say in which file or line a module's syntax is wrong.
    if (messageOf(thrown).includes("SyntaxError")) await staged.checkSyntax?.();
    throw thrown;
  });
  const [outline, { checkManifest, isDefinition }] = await Promise.all([
    loading,
    nextTurn().then(() => import("./manifest.js")),
  ]);
  if (imported && !isDefinition(outline)) return undefined;
  const { managed, authority } = ref;
  return { running, manifest: checkManifest(outline, stem), managed, authority, label, stem };
}

async function initialise({ running, manifest }: DefinedPlugin, request: PluginRequest): Promise<void> {
  running.name = manifest.name;
  const env: Record<string, string> = {};
  for (const name of [manifest, ...manifest.validators].flatMap((part) => part.env)) {
    const value = request.env[name];
    if (value !== undefined) env[name] = value;
  }
  await running.call("init", { workspaceRoot: request.workspaceRoot, env }, { what: "init" });
  running.activate(manifest.version);
}

function disable(running: RunningPlugin, thrown: unknown): GateError {
  const { message, fix } = problemOf(thrown);
  return running.disable(message, fix);
}

/** The bare name of a file, of the folder of an index file, or of a package, as a plugin's name is written. */
function stemOf(ref: PluginRef): string {
  const path = ref.kind === "npm" ? ref.name : ref.path.replace(/(\/index)?\.\w+$/, "");
  return posix
    .basename(path)
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "-")
    .replace(/^-/, "");
}
