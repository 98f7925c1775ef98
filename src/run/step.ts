import { type Change, pathsOf } from "../model/change.js";
import { type Problem, problemOf } from "../model/errors.js";
import { pathMatcher } from "../model/globs.js";
import type { Result } from "../model/report.js";
import type { Requirement } from "../sdk/validator.js";
import type { Definition, Registry } from "./registry.js";
import { type Selected, suiteOf } from "./select.js";
import type { RunServices } from "./services.js";

/** A selected validator with what implements it, or with the reason why nothing does. */
export interface Step extends Selected {
  id: string;
  definition?: Definition;
  problem?: Problem;
}

export async function stepOf(selected: Selected, registry: Registry, services: () => RunServices): Promise<Step> {
  const step = { ...selected, id: selected.entry.id };
  try {
    return { ...step, definition: await registry.resolve(selected.entry, services) };
  } catch (thrown) {
    return { ...step, problem: problemOf(thrown) };
  }
}

export function requires(step: Step, requirement: Requirement): boolean {
  return step.definition?.validator.requires?.includes(requirement) ?? false;
}

/** Whether it would run the change's code. */
export function executes(step: Step): boolean {
  return step.skipReason === undefined && requires(step, "exec");
}

/** The steps whose results or runs it uses: its `needs`, and the suite that it repeats. */
export function predecessorsOf({ entry }: Step): string[] {
  const suite = suiteOf(entry);
  return suite !== undefined && suite !== entry.id ? [...entry.needs, suite] : entry.needs;
}

/** Gives a step and all that it comes after, among these. */
export function ancestryIn(steps: readonly Step[]): (step: Step) => Set<Step> {
  const byId = new Map(steps.map((step) => [step.id, step]));
  return (step) => {
    const found = new Set([step]);
    for (const member of found) {
      for (const before of predecessorsOf(member).flatMap((id) => byId.get(id) ?? [])) found.add(before);
    }
    return found;
  };
}

export function narrowed(change: Change, paths: readonly string[] | undefined): Change {
  if (paths === undefined) return change;
  const matches = pathMatcher(paths);
  return { ...change, files: Object.freeze(change.files.filter((file) => pathsOf(file).some(matches))) };
}

export function skipped({ id }: Pick<Step, "id">, skipReason: string): Result {
  return { id, status: "skipped", summary: skipReason, skipReason, findings: [], durationMs: 0 };
}

export function errored({ id }: Pick<Step, "id">, problem: Problem, durationMs = 0): Result {
  const named = problem.message.includes(id) ? problem : { ...problem, message: `${id}: ${problem.message}` };
  return { id, status: "error", summary: problem.message, findings: [], durationMs, problem: named };
}
