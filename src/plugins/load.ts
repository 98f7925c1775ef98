import { posix } from "node:path";
import { pathToFileURL } from "node:url";
import { GateError, messageOf, type Problem, problemOf } from "../model/errors.js";
import { memoize } from "../model/memoize.js";
import type { Redactor } from "../model/redact.js";
import type { PluginEvent } from "../model/report.js";
import type { PluginRef } from "../policy/types.js";
import type { Scratch } from "../process/scratch.js";
import { plain } from "../render/safe-text.js";
import type { Log } from "../sdk/validator.js";
import type { DefinedPlugin } from "./contributions.js";
import { type PluginHost, rankOf } from "./host.js";
import { checkManifest } from "./manifest.js";
import { type StagedPlugin, stagerFor } from "./modules/stage.js";
import { clashOf, registryOf } from "./registry.js";
import { RunningPlugin } from "./running-plugin.js";

const STEP_LIMIT_MS = 15_000;

export interface PluginRequest {
  refs: readonly PluginRef[];
  /** Where the variables that plugins declare come from, and what npm runs with. */
  env: NodeJS.ProcessEnv;
  scratch: Scratch;
  cacheDir?: string;
  workspaceRoot: string;
  log: Log;
  redact: Redactor;
  /** How long a plugin may take over a step that has no time-out of its own. */
  limitMs?: number;
}

/** Loads side by side, then starts in order. It never throws for a plugin's fault: see the host's `failures`. */
export async function loadPlugins(request: PluginRequest): Promise<PluginHost> {
  const { log, redact, limitMs = STEP_LIMIT_MS } = request;
  const events: PluginEvent[] = [];
  const emit = (event: PluginEvent): void => {
    events.push(event);
    const line = plain(redact([event.type, event.plugin, event.message].filter(Boolean).join(" ")));
    log[event.type === "plugin.failed" || event.type === "plugin.error" ? "warn" : "debug"](line);
  };
  const stager = memoize(stagerFor);
  const stage = async (ref: PluginRef): Promise<StagedPlugin> =>
    ref.kind === "file" ? stager(ref.source)(ref.path) : (await import("./npm.js")).installPlugin(ref, request);

  const refs = request.refs.toSorted((first, second) => rankOf(second) - rankOf(first));
  const loads = refs.map((ref) => {
    // The worker boots while the files are being unpacked.
    const running = new RunningPlugin(labelOf(ref), { log, redact, emit, limitMs });
    return { ref, running, defining: define(ref, running, stage).catch((thrown) => disable(running, thrown)) };
  });

  const plugins: DefinedPlugin[] = [];
  const failures: Problem[] = [];
  for (const { ref, running, defining } of loads) {
    const defined = await defining;
    const refusal = defined instanceof GateError ? defined : clashOf(defined, plugins);
    if (refusal) {
      const { message, fix } = disable(running, refusal);
      failures.push({
        code: refusal.code,
        message: ref.place.endsWith(labelOf(ref)) ? message : `${ref.place}: ${message}`,
        fix,
      });
    } else {
      plugins.push(await start(defined as DefinedPlugin, request));
    }
  }

  const dispose = async (): Promise<void> => {
    for (const { running } of plugins.toReversed()) await running.dispose();
  };
  return { ...registryOf(plugins), failures, events, dispose };
}

async function define(
  ref: PluginRef,
  running: RunningPlugin,
  stage: (ref: PluginRef) => Promise<StagedPlugin>,
): Promise<DefinedPlugin> {
  const { root, entry, checkSyntax } = await stage(ref);
  running.root = root;
  const stem = stemOf(ref);
  const input = { url: pathToFileURL(entry).href, stem };
  const outline = await running.call("load", input, { what: "Loading" }).catch(async (thrown) => {
    // Node does not say in which file or line a module's syntax is wrong.
    if (messageOf(thrown).includes("SyntaxError")) await checkSyntax?.();
    throw thrown;
  });
  const { managed, authority } = ref;
  return { running, manifest: checkManifest(outline, stem), managed, authority, label: labelOf(ref), stem };
}

/** One whose `init` fails stays registered, so that whatever relies on it is an error and nothing else is. */
async function start(plugin: DefinedPlugin, request: PluginRequest): Promise<DefinedPlugin> {
  const { running, manifest } = plugin;
  running.name = manifest.name;
  const env: Record<string, string> = {};
  for (const name of [manifest, ...manifest.validators].flatMap((part) => part.env)) {
    const value = request.env[name];
    if (value !== undefined) env[name] = value;
  }
  try {
    await running.call("init", { workspaceRoot: request.workspaceRoot, env }, { what: "init" });
    running.activate(manifest.version);
  } catch (thrown) {
    disable(running, thrown);
  }
  return plugin;
}

function disable(running: RunningPlugin, thrown: unknown): GateError {
  const { message, fix } = problemOf(thrown);
  return running.disable(message, fix);
}

function labelOf(ref: PluginRef): string {
  return ref.kind === "npm" ? `${ref.name}@${ref.version}` : ref.path;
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
