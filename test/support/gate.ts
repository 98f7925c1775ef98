import type { RunRequest } from "../../src/gate-request.js";
import { checkLocally } from "../../src/local.js";
import type { Task } from "../../src/model/task.js";
import { cleanEnv } from "./environment.js";

export const POLICY = ".steergate/policy.yml";

/** A policy with no preset and these entries. */
export function policyOf(validators: object, rest: object = {}) {
  return JSON.stringify({ preset: "none", validators, ...rest }, undefined, 1);
}

/** A validator binary that prints `result`, with the exit code that goes with it, after running `script`. */
export function binary(result: { passed: boolean; [field: string]: unknown }, script = "") {
  return `#!/bin/sh\n${script}\ncat <<'JSON'\n${JSON.stringify({ summary: "Done.", ...result })}\nJSON\nexit ${result.passed ? 0 : 1}\n`;
}

/** Runs the gate in this process, on the worktree. */
export async function runGate(
  repo: { dir: string },
  {
    task,
    head,
    env,
    ...request
  }: Partial<Omit<RunRequest, "task">> & { task?: Partial<Task>; head?: string; env?: Record<string, string> } = {},
) {
  const report = await checkLocally(
    { directory: repo.dir, head, env: cleanEnv(env) },
    { ...request, task: { id: "test", author: "agent", validators: [], scope: [], ...task } },
  );
  const statuses = Object.fromEntries(report.results.map(({ id, status }) => [id, status]));
  const result = (id: string) => {
    const found = report.results.find((candidate) => candidate.id === id);
    if (!found) throw new Error(`No result for ${id} in ${JSON.stringify(report)}`);
    return found;
  };
  return { report, statuses, result };
}
