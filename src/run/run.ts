import type { RunRequest } from "../gate-request.js";
import type { Range } from "../git/range.js";
import { digest } from "../model/digest.js";
import { type Problem, problemOf } from "../model/errors.js";
import { lazy } from "../model/memoize.js";
import { type Report, type Result, verdictOf } from "../model/report.js";
import { expandScope } from "../model/scope.js";
import { agentsOf, type Task } from "../model/task.js";
import { agentRefusal } from "../policy/agents.js";
import type { Log } from "../sdk/validator.js";
import { inRollout, withWaivers } from "./accept.js";
import type { Surroundings } from "./context.js";
import { learnSecrets } from "./known-secrets.js";
import { Registry } from "./registry.js";
import { stepRunner } from "./run-step.js";
import { schedule } from "./schedule.js";
import { select } from "./select.js";
import type { RunServices } from "./services.js";
import { executes, type Step, stepOf } from "./step.js";

export { Registry };

export interface Engine {
  services: RunServices;
  registry: Registry;
  range: Range;
  log: Log;
}

/** Selects, runs and settles the validators. The report is not yet redacted. */
export async function runValidators(engine: Engine, request: RunRequest): Promise<Report> {
  const { services, registry, range, log } = engine;
  const { policy, plugins, change } = services;
  const { part, refuseExec, attempt } = request;
  const task = withScopes(request.task, policy.scopes);
  const selection = select(policy, { task, only: request.only, retrying: attempt?.previous !== undefined });
  const [allSteps, unknown, shadows] = await Promise.all([
    Promise.all(selection.selected.map((selected) => stepOf(selected, registry, () => services))),
    request.only?.length ? [] : unknownEntries(engine, new Set(selection.selected.map(({ entry }) => entry.id))),
    Promise.all(selection.selected.map(({ entry }) => registry.ignoredDefinitions(entry))),
  ]);

  const taskDigest = digest([task.id, task.author, task.agent, selection.requested, task.scope, task.scopeLimits]);
  const problems = [...selection.problems, ...plugins.failures, ...unknown, ...refusals(policy, task)];
  if (request.taskFault) problems.push(problemOf(request.taskFault));
  const head = range.pullHead ?? range.head;
  const reportOf = (results: Result[]): Report => {
    const errors = [...problems, ...results.flatMap(({ status, problem }) => (status === "error" && problem) || [])];
    const notices = [...policy.notices, ...shadows.flat(), ...selection.notices];
    return {
      version: 1,
      verdict: verdictOf(results, errors),
      base: range.base,
      head,
      worktree: range.worktree || undefined,
      author: task.author,
      changedFiles: change.files.length,
      results,
      errors,
      notices: notices.length > 0 ? notices : undefined,
      policy: policy.stamp,
      task: { id: task.id, digest: taskDigest, validators: selection.requested, scope: task.scope },
      shard: part?.mode === "execute" ? part.shard : undefined,
    };
  };

  const executing = allSteps.filter(executes).map(({ id }) => id);
  if (refuseExec && executing.length > 0 && part?.mode !== "judge") {
    const message = `${executing.join(", ")} would run the change's code, but ${refuseExec.reason.replace(/\.$/, "")}.`;
    problems.push({ code: "exec-refused", message, fix: refuseExec.fix });
    return reportOf([]);
  }

  const { shardSteps, readShards } = part ? await import("./shards.js") : {};
  const steps = (part?.mode === "execute" && shardSteps?.(allSteps, part.shard)) || allSteps;
  const expected = { head, policyDigest: policy.stamp.digest, taskDigest };
  const shards = part?.mode === "judge" ? readShards?.(part.shardReports, expected) : undefined;
  problems.push(...(shards?.problems ?? []));

  const suitesOf = lazy(async () => (await import("./command/suites.js")).createSuites(services));
  const surroundings: Surroundings = {
    services,
    task,
    log,
    github: request.github,
    suites: async (signal) => (await suitesOf())(signal),
  };
  await learnSecrets(engine, surroundings, steps);
  const memory =
    attempt || part?.mode === "execute"
      ? (await import("./remembering.js")).remembering(engine, surroundings, attempt?.previous, part)
      : undefined;
  const results = await schedule(
    memory?.watched(steps) ?? steps,
    stepRunner(range, surroundings, request, { shards, memory }),
    (step, outcome) => {
      const result = settled(step, outcome, task);
      request.onResult?.(result);
      return result;
    },
  );
  return { ...reportOf(results), ...(await memory?.conclude(results)) };
}

function settled(step: Step, outcome: Result, task: Task): Result {
  const result = outcome.wouldBe ? outcome : inRollout(withWaivers(outcome, step.entry, task), step.entry);
  return { ...result, executed: executes(step) || undefined, managed: step.entry.managed || undefined };
}

function withScopes(task: Task, named: Record<string, string[]>): Task {
  const expand = (typed: readonly string[]): string[] => expandScope(typed, named).sort();
  return { ...task, scope: expand(task.scope), scopeLimits: (task.scopeLimits ?? []).map(expand) };
}

/** A misspelt id that is switched off would otherwise leave the real one on, unnoticed. */
async function unknownEntries({ services, registry }: Engine, selected: ReadonlySet<string>): Promise<Problem[]> {
  const others = [...services.policy.entries.values()].filter(
    ({ id, mayBeUndefined }) => !selected.has(id) && !mayBeUndefined,
  );
  const checked = others.map((entry) => registry.checkKnown(entry).then(() => [], problemOf));
  return (await Promise.all(checked)).flat();
}

function refusals(policy: RunServices["policy"], task: Task): Problem[] {
  const message = agentsOf(task)
    .map((name) => agentRefusal(policy, name))
    .find(Boolean);
  if (message === undefined) return [];
  return [
    {
      code: "agent-refused",
      message,
      fix: "Have a person or an allowed agent make this change, or ask whoever manages the policy.",
    },
  ];
}
