/** Why the gate could not tell: what happened and where, and what to do about it. */
export interface Problem {
  code: string;
  message: string;
  fix: string;
  /** The file or package of each plugin that is at fault. */
  plugins?: string[];
  /** The path of the executable that is at fault. */
  executable?: string;
}

/** An expected failure. It is shown as its message and fix, never as a stack trace. */
export class GateError extends Error implements Problem {
  override name = "GateError";
  executable?: string;

  constructor(
    readonly code: string,
    message: string,
    readonly fix: string,
    readonly plugins?: string[],
  ) {
    super(message);
  }
}

export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}

const UNEXPECTED = { code: "internal", fix: "Run it again. If it persists, report it to the Steergate maintainers." };

export function problemOf(thrown: unknown, fallback: Omit<Problem, "message"> = UNEXPECTED): Problem {
  const { code, fix, plugins, executable } = thrown instanceof GateError ? thrown : fallback;
  return { code, message: messageOf(thrown), fix, ...(plugins && { plugins }), ...(executable && { executable }) };
}

/** The command `id` cannot be run on the base. `label` names it for the reader. */
export function brokenBase({ id, setup }: { id: string; setup?: string }, cause: string, label = id): GateError {
  const fix =
    setup === undefined
      ? `Give ${id} a \`setup\`, such as \`npm ci\`, that works in a fresh copy of the repository.`
      : `Make the \`setup\` of ${id} work in a fresh copy of the base, or mend the base branch.`;
  return new GateError("base-broken", `${label} could not be run on the base. ${cause}`, fix);
}
