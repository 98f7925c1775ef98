import type { Redactor } from "../model/redact.js";
import type { PluginEvent } from "../model/report.js";
import type { PluginRef } from "../policy/types.js";
import type { Scratch } from "../process/scratch.js";
import { plain } from "../render/safe-text.js";
import type { Log } from "../sdk/validator.js";
import { labelOf, type PluginHost, rankOf } from "./host.js";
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
  /** Work to do while the workers import their plugins. */
  meanwhile?(): void;
}

/** It never throws for a plugin's fault: see the host's `failures`. */
export async function loadPlugins(request: PluginRequest): Promise<PluginHost> {
  const { log, redact, limitMs = STEP_LIMIT_MS } = request;
  const events: PluginEvent[] = [];
  const emit = (event: PluginEvent): void => {
    events.push(event);
    const line = plain(redact([event.type, event.plugin, event.message].filter(Boolean).join(" ")));
    log[event.type === "plugin.failed" || event.type === "plugin.error" ? "warn" : "debug"](line);
  };
  const booting = request.refs
    .toSorted((first, second) => rankOf(second) - rankOf(first))
    .map((ref) => {
      const label = labelOf(ref);
      return { ref, label, running: new RunningPlugin(label, { log, redact, emit, limitMs }) };
    });
  // Booting a worker is most of what a plugin costs, so all else happens meanwhile.
  const { startPlugins } = await import("./start.js");
  return { ...(await startPlugins(booting, request)), events };
}
