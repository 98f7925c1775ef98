import {
  type Check,
  type CheckFailure,
  clip,
  type Finding,
  failureExcerpt,
  type ValidatorContext,
} from "../../../src/sdk/builtin.js";

export interface Explained {
  findings: Finding[];
  excerpt?: string;
}

const MOST_ANNOTATIONS = 10;
/** Outcomes that say nothing about the code. */
const UNFINISHED = new Set(["cancelled", "action_required", "stale"]);

export function isBlameless({ detail }: Check): boolean {
  return UNFINISHED.has(detail);
}

export function shown(name: string, { redact }: Pick<ValidatorContext, "redact">): string {
  return clip(redact(name), 120);
}

export function quoted(name: string, context: Pick<ValidatorContext, "redact">): string {
  return `"${shown(name, context)}"`;
}

/** The failure as an agent needs it: the step, the lines that the job flagged, and the telling part of its log. */
export function explained(
  check: Check,
  failure: CheckFailure,
  context: Pick<ValidatorContext, "redact">,
  logChars: number,
): Explained {
  const { redact } = context;
  const name = quoted(check.name, context);
  const where = failure.step === undefined ? "" : ` at the step ${quoted(failure.step, context)}`;
  // It often holds a timing or a count, so it stays out of the message by which the finding is known.
  const said = check.description === undefined ? "" : `\nIt says: ${quoted(check.description, context)}`;
  const verb = check.detail === "timed_out" ? "timed out" : "failed";
  const flagged = failure.annotations.slice(0, MOST_ANNOTATIONS).map(
    (annotation): Finding => ({
      ...annotation,
      rule: "annotation",
      check: shown(check.name, context),
      message: `${name}: ${clip(redact(annotation.message), 600)}`,
    }),
  );
  const log = failure.log ? `\n${failureExcerpt(redact(failure.log), logChars)}` : "";
  return {
    findings: [
      {
        rule: "check-failed",
        check: shown(check.name, context),
        message: `The check ${name} ${verb}${where}. Fix the cause, and leave the check as it is.`,
      },
      ...flagged,
    ],
    excerpt: check.url || said || log ? `${name} ${check.url ?? ""}`.trimEnd() + said + log : undefined,
  };
}
