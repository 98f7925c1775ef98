import { createContext, Script } from "node:vm";
import { GateError } from "./errors.js";
import { lazy } from "./memoize.js";

const caller = lazy(() => ({ script: new Script("work()"), context: createContext({}) }));

/** Runs users' regular expressions. Only V8's own time-out can interrupt one that backtracks without end. */
export function withinTime<Value>(milliseconds: number, work: () => Value, culprit: () => string): Value {
  const { script, context } = caller();
  context.work = work;
  try {
    return script.runInContext(context, { timeout: milliseconds }) as Value;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    throw new GateError(
      "runaway-pattern",
      `${culprit()} was stopped after ${milliseconds / 1000} s.`,
      "Rewrite the pattern without nested repetition such as (a+)+, or narrow the validator's `paths`.",
    );
  } finally {
    context.work = undefined;
  }
}
