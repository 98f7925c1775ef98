import { listOf, type Table, textsOf, valueAt } from "../documents/values.js";
import { expressionOf, neverHolds } from "./conditions.js";
import type { Job, Task } from "./pipeline.js";

/** Whether it runs for a pull request, or for a push where its workflow takes no pull requests. */
export function runs({ step, job }: Task): boolean {
  const isOn = (settings: Table): boolean => !isOff(settings) && !neverHolds(settings.if, gatingEvent(job));
  return job.pipeline.gates && isOn(step) && isOn(job.settings);
}

/** Whether it runs, and its failure fails the run. */
export function canBlock(task: Task): boolean {
  return runs(task) && !task.masked && !needsDeadJob(task.job) && ![task.step, task.job.settings].some(toleration);
}

export function gatingEvent({ pipeline }: Job): string | undefined {
  return "pull_request" in pipeline.events ? "pull_request" : undefined;
}

export function isOff(settings: Table): boolean {
  const rules = listOf(settings.rules);
  const byHand = (when: unknown): boolean => when === "manual" || when === "never";
  const firstRuleDecides = rules.length > 0 && Object.keys(rules[0] ?? {}).length === 1;
  return neverHolds(settings.if) || byHand(settings.when) || (firstRuleDecides && byHand(valueAt(rules, 0, "when")));
}

export function toleration(settings: Table): string {
  return expressionOf(settings["continue-on-error"] ?? settings.allow_failure).replace(/^false$/i, "");
}

/** A job is skipped with the ones that it needs, unless its own condition says otherwise. */
export function needsDeadJob({ settings, pipeline }: Job): boolean {
  const needs = textsOf(settings.needs);
  return !settings.if && pipeline.jobs.some((job) => needs.includes(job.id) && neverHolds(job.settings.if));
}
