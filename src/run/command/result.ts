import type { Change } from "../../model/change.js";
import { GateError } from "../../model/errors.js";
import type { ValidatorResult } from "../../model/report.js";
import { clip } from "../../model/text.js";
import type { Entry } from "../../policy/types.js";
import { causeOf, type Outcome } from "./outcome.js";

const LONGEST_COMMAND = 120;

/** What a result is made from. */
export interface Evidence {
  entry: Entry;
  /** Whole, since a finding may be in any changed file. */
  change: Change;
  head: Outcome;
  /** Runs the command on the base. */
  base(): Promise<Outcome>;
  /** The same for when the base only adds to a result: nothing if it cannot be run in the time that is left. */
  baseIfPossible(): Promise<Outcome | undefined>;
  /** The command, for a summary. */
  label: string;
}

export function labelOf({ command, reportFile }: Entry, redact: (text: string) => string): string {
  return clip(
    redact(command ?? reportFile ?? "")
      .trim()
      .replace(/\s+/g, " "),
    LONGEST_COMMAND,
  );
}

export function exitResult({ head: { exitCode, excerpt }, label }: Evidence, remark = ""): ValidatorResult {
  if (exitCode === 0) return { passed: true, summary: `${label} passed.` };
  return { passed: false, summary: `${label} exited with ${exitCode}${remark}.`, details: excerpt || undefined };
}

export function brokenRun(label: string, entry: Entry, outcome: Outcome): GateError {
  const fix =
    outcome.exitCode === 126 || outcome.exitCode === 127
      ? "Install the tool and the project's dependencies before the gate runs."
      : entry.command === undefined
        ? "Have an earlier step of the same job write the report, and check `format` and `reportFile`."
        : `Run the command yourself and mend what stops it${entry.format ? ". Check that `format` and `reportFile` match what it writes" : ""}.`;
  return new GateError("command-broken", `${label}: ${causeOf(outcome)}`, fix);
}
