import { join } from "node:path";
import type { Task } from "../model/task.js";
import { splitCommas } from "../model/text.js";
import { readStored, stateFolder } from "./store.js";

/** What `steergate task` read from an issue. It belongs to one worktree. */
export interface StoredTask {
  version: 1;
  id: string;
  title?: string;
  validators: string[];
  scope: string[];
  scopeLimits?: string[][];
  config?: Record<string, unknown>;
}

export function taskFile(gitDir: string): string {
  return join(stateFolder(gitDir), "task.json");
}

function itemsOf(variable = ""): string[] | undefined {
  const items = splitCommas(variable);
  return items.length > 0 ? items : undefined;
}

/** The task of an agent working in this worktree. Each variable wins over its part of the stored task. */
export function localTask(gitDir: string, env: NodeJS.ProcessEnv): Task {
  const stored = readStored<StoredTask>(taskFile(gitDir));
  const scope = itemsOf(env.STEERGATE_SCOPE);
  return {
    id: stored?.id ?? "local",
    author: "agent",
    validators: itemsOf(env.STEERGATE_VALIDATORS) ?? stored?.validators ?? [],
    scope: scope ?? stored?.scope ?? [],
    scopeLimits: scope === undefined ? stored?.scopeLimits : undefined,
    config: stored?.config,
  };
}
