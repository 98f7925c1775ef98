import { join } from "node:path";
import type { Change } from "../model/change.js";
import { lazy } from "../model/memoize.js";
import type { Task } from "../model/task.js";
import type { GitHubAccess } from "../sdk/github.js";
import type { Suites } from "../sdk/suites.js";
import type { AttemptHistory, Log, ValidatorContext } from "../sdk/validator.js";
import { environmentFor } from "./child-env.js";
import type { RunServices } from "./services.js";
import { requires, type Step } from "./step.js";

/** What all the contexts of one run share. */
export interface Surroundings {
  services: RunServices;
  /** With its scopes expanded. */
  task: Task;
  log: Log;
  github?: GitHubAccess;
  suites(signal: AbortSignal): Promise<Suites>;
}

/** A context that holds only what the validator's `requires` asks for. */
export async function contextFor(
  step: Step,
  { services, task, log, github, suites }: Surroundings,
  own: { change: Change; signal: AbortSignal; history?: AttemptHistory },
): Promise<ValidatorContext> {
  const { repository, policy, scratch, redact, childEnv } = services;
  const { root, prefix } = repository.layout;
  const artifactsDir = lazy(() => scratch.folder("artifacts"));
  const declared = (step.definition?.validator.env ?? []).filter((name) => Object.hasOwn(childEnv, name));
  const say = (level: keyof Log) => (message: string) => log[level](redact(`${step.id}: ${message}`));
  const inProcess = step.definition?.origin === "built-in" || step.definition?.origin === "plugin";
  const executing = inProcess && requires(step, "exec");
  return {
    ...own,
    taskId: task.id,
    workspaceRoot: root,
    monorepoRoot: prefix === "" ? undefined : join(root, prefix.slice(0, -1)),
    get artifactsDir() {
      return artifactsDir();
    },
    scope: task.scope,
    scopeLimits: task.scopeLimits ?? [],
    taskConfig: task.config ?? {},
    author: task.author,
    pullRequest: task.pullRequest,
    policy: policy.facts,
    options: step.entry.options,
    env: Object.fromEntries(declared.map((name) => [name, childEnv[name] as string])),
    log: { debug: say("debug"), info: say("info"), warn: say("warn") },
    redact,
    addSecret: redact.add,
    exec: executing
      ? (await import("./exec.js")).execIn({
          root,
          env: await environmentFor(step.entry, services),
          signal: own.signal,
          redact,
        })
      : undefined,
    suites: executing ? await suites(own.signal) : undefined,
    github: requires(step, "github") ? github : undefined,
  };
}
