import type { Change } from "../model/change.js";
import { GateError, messageOf } from "../model/errors.js";
import type { ValidatorResult } from "../model/report.js";
import { checkOptions } from "../sdk/checked.js";
import type { AttemptHistory } from "../sdk/validator.js";
import { contextFor, type Surroundings } from "./context.js";
import type { Definition } from "./registry.js";
import { requires, type Step } from "./step.js";

const MINUTE = 60_000;
export const DEFAULT_TIMEOUT_MS = { inProcess: 5 * MINUTE, exec: 30 * MINUTE, github: 120 * MINUTE };

interface Invocation {
  change: Change;
  history?: AttemptHistory;
  cancel?: AbortSignal;
  /** The gate's own use of a built-in, which middleware does not see. */
  unwrapped?: boolean;
}

/** Runs one validator through the plugins' middleware, within its time. Throws GateError. */
export async function invoke(
  step: Step,
  { validator, origin }: Definition,
  surroundings: Surroundings,
  { cancel, unwrapped, ...own }: Invocation,
): Promise<ValidatorResult> {
  const { id, entry } = step;
  const { plugins } = surroundings.services;
  const work = async (signal: AbortSignal): Promise<ValidatorResult> => {
    // A built-in keeps this thread busy, so the plugins' workers are given their work first.
    if (origin === "built-in" && plugins.validators.size > 0) await new Promise((resolve) => setImmediate(resolve));
    const context = await contextFor(step, surroundings, { ...own, signal });
    const sealed = { managed: entry.managed, authority: entry.authority, closedTo: entry.closedTo, signal };
    const core = async ({ options }: { options: unknown }): Promise<ValidatorResult> =>
      validator.run(Object.assign(context, { options: checkOptions(validator, options) }));
    if (unwrapped) return core(entry);
    const result = await plugins.through("validator.before", { id, options: entry.options }, core, sealed);
    return plugins.through("validator.after", { id, result }, async (input) => input.result, sealed);
  };
  try {
    return await withDeadline(work, timeoutOf(step), cancel);
  } catch (thrown) {
    if (!(thrown instanceof GateError)) throw crashed(thrown);
    if (thrown.code !== "bad-options" || entry.place === undefined) throw thrown;
    throw new GateError(thrown.code, `${entry.place}: ${thrown.message}`, thrown.fix);
  }
}

function timeoutOf(step: Step): number {
  const kind = requires(step, "exec") ? "exec" : requires(step, "github") ? "github" : "inProcess";
  return step.entry.timeoutMs ?? DEFAULT_TIMEOUT_MS[kind];
}

function withDeadline<Value>(
  work: (signal: AbortSignal) => Promise<Value>,
  timeoutMs: number,
  cancel?: AbortSignal,
): Promise<Value> {
  const controller = new AbortController();
  const stopped = new Promise<never>((_, reject) => {
    controller.signal.addEventListener("abort", () => reject(controller.signal.reason));
  });
  const timer = setTimeout(() => controller.abort(timedOut(timeoutMs)), timeoutMs);
  const onCancel = (): void => controller.abort(new GateError("cancelled", "The run was cancelled.", "Run it again."));
  if (cancel?.aborted) onCancel();
  cancel?.addEventListener("abort", onCancel);
  return Promise.race([stopped, controller.signal.aborted ? stopped : work(controller.signal)]).finally(() => {
    clearTimeout(timer);
    cancel?.removeEventListener("abort", onCancel);
  });
}

function timedOut(timeoutMs: number): GateError {
  const time = timeoutMs < MINUTE ? `${timeoutMs / 1000} s` : `${timeoutMs / MINUTE} min`;
  return new GateError(
    "timeout",
    `It timed out after ${time} and was stopped.`,
    "Find what it waits for, or raise its `timeout` in the policy.",
  );
}

function crashed(thrown: unknown): GateError {
  return new GateError(
    "validator-crashed",
    `It crashed: ${messageOf(thrown)}`,
    "Mend the validator. If it is a built-in, report this to the Steergate maintainers.",
  );
}
