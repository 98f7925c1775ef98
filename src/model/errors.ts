/** Why the gate could not tell: what happened and where, and what to do about it. */
export interface Problem {
  code: string;
  message: string;
  fix: string;
}

/** An expected failure. It is shown as its message and fix, never as a stack trace. */
export class GateError extends Error implements Problem {
  override name = "GateError";

  constructor(
    readonly code: string,
    message: string,
    readonly fix: string,
  ) {
    super(message);
  }
}

export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}

const UNEXPECTED = { code: "internal", fix: "Run it again. If it persists, report it to the Steergate maintainers." };

export function problemOf(thrown: unknown, fallback: Omit<Problem, "message"> = UNEXPECTED): Problem {
  const { code, fix } = thrown instanceof GateError ? thrown : fallback;
  return { code, message: messageOf(thrown), fix };
}
