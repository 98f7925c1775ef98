import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import { memoize } from "../model/memoize.js";
import { blocks, type Result } from "../model/report.js";
import { rankOf } from "../plugins/host.js";
import { ancestryIn, executes, predecessorsOf, requires, type Step, skipped } from "./step.js";

/** Commands often wait on something other than the processor. */
const LEAST_SIDE_BY_SIDE = 8;
/** It goes first, so that what it finds is redacted before another validator shortens a line that holds it. */
export const SECRETS = "boundary:secrets";

/**
 * Runs every step side by side, each after those that it needs. A step that executes waits for all that do not,
 * since the change's code could tamper with what they read. One that reads the history waits for the rest.
 */
export function schedule(
  steps: readonly Step[],
  run: (step: Step, earlier: readonly Result[]) => Promise<Result>,
  onResult: (step: Step, result: Result) => Result,
): Promise<Result[]> {
  const byId = new Map(steps.map((step) => [step.id, step]));
  const stepsOf = (ids: readonly string[]): Step[] => ids.flatMap((id) => byId.get(id) ?? []);
  const ancestry = ancestryIn(steps);
  const phaseOf = memoize((step: Step): number => {
    const line = [...ancestry(step)];
    if (line.some((member) => requires(member, "history"))) return 3;
    if (line.some(executes)) return 2;
    return step.id === SECRETS && line.length === 1 ? 0 : 1;
  });

  const limit = pLimit(Math.max(LEAST_SIDE_BY_SIDE, availableParallelism()));
  const holdsUp = new Set<string>();
  const resultOf = memoize(async (step: Step): Promise<Result> => {
    const earlier = await Promise.all(steps.filter((other) => phaseOf(other) < phaseOf(step)).map(resultOf));
    // The policy refuses a cycle of needs, but a suite could still close one.
    const before = stepsOf(predecessorsOf(step)).filter(
      (other) => step.entry.needs.includes(other.id) || !ancestry(other).has(step),
    );
    await Promise.all(before.map(resultOf));
    const blocker = stepsOf(step.entry.needs).find(
      ({ id, entry }) => holdsUp.has(id) && rankOf(entry) >= rankOf(step.entry),
    );
    const heldUp = blocker !== undefined && step.skipReason === undefined && step.problem === undefined;
    const start = (): Promise<Result> => run(step, earlier);
    const outcome = heldUp
      ? skipped(step, `It needs ${blocker.id}, which did not pass.`)
      : await (executes(step) ? limit(start) : start());
    const result = onResult(step, heldUp ? { ...outcome, heldUpBy: blocker.id } : outcome);
    if (heldUp || blocks(result.status)) holdsUp.add(step.id);
    return result;
  });
  return Promise.all(steps.map(resultOf));
}
