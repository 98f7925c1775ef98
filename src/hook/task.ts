import { join } from "node:path";
import type { Task } from "../model/task.js";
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

/** Commas inside braces belong to a glob, as in `src/*.{ts,tsx}`. */
function listOf(variable: string | undefined): string[] | undefined {
  const items = variable?.match(/(?:\{[^{}]*\}|[^,])+/g)?.map((item) => item.trim());
  return items?.some(Boolean) ? items.filter(Boolean) : undefined;
}

/** The task of an agent working in this worktree. Each variable wins over its part of the stored task. */
export function localTask(gitDir: string, env: NodeJS.ProcessEnv): Task {
  const stored = readStored<StoredTask>(taskFile(gitDir));
  const scope = listOf(env.STEERGATE_SCOPE);
  return {
    id: stored?.id ?? "local",
    author: "agent",
    validators: listOf(env.STEERGATE_VALIDATORS) ?? stored?.validators ?? [],
    scope: scope ?? stored?.scope ?? [],
    scopeLimits: scope === undefined ? stored?.scopeLimits : undefined,
    config: stored?.config,
  };
}
