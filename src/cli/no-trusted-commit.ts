import { GateError } from "../model/errors.js";

/** Whether the gate did not open for want of a commit to take a policy from. */
export function lacksTrustedCommit(thrown: unknown): boolean {
  return thrown instanceof GateError && ["not-a-repository", "missing-base", "missing-head"].includes(thrown.code);
}
