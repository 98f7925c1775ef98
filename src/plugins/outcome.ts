import { GateError } from "../model/errors.js";
import type { Outcome, Thrown } from "./protocol.js";

export function thrownData(thrown: unknown): Thrown {
  if (!(thrown instanceof Error)) return { message: String(Object(thrown).message ?? thrown) };
  const { name, stack } = thrown;
  // Node's fetch says only "fetch failed", and keeps the reason in the cause.
  const message = thrown.cause instanceof Error ? `${thrown.message}: ${thrown.cause.message}` : thrown.message;
  return thrown instanceof GateError
    ? { message, code: thrown.code, fix: thrown.fix, plugins: thrown.plugins }
    : { message, name, stack };
}

/** Structured cloning drops an error's own fields, so failures cross between threads as data. */
export async function outcomeOf(action: () => unknown): Promise<Outcome> {
  try {
    return { value: await action() };
  } catch (thrown) {
    return { thrown: thrownData(thrown) };
  }
}

export function settle(outcome: Outcome): unknown {
  if ("value" in outcome) return outcome.value;
  const { message, code, fix, plugins } = outcome.thrown;
  throw code && fix ? new GateError(code, message, fix, plugins) : new Error(message);
}
