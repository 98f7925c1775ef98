import type { Diagnostic, LineHits } from "../../readers/reading.js";
import type { TestOutcome } from "../../sdk/suites.js";

/** What a command did, before any filter. Plain, redacted data with paths from the root, so that it can be cached. */
export interface Outcome {
  exitCode: number;
  /** The output around the failure. */
  excerpt: string;
  /** Why the run cannot be believed, as a sentence. */
  broken?: string;
  /** With `expect`. */
  expectation?: { passed: boolean; summary: string };
  diagnostics: Diagnostic[];
  tests: TestOutcome[];
  coverage: LineHits;
  /** How many runs failed before this one. */
  failedRuns?: number;
  /** It was not run: it has no files to check, or its folder does not exist on that side. */
  idle?: boolean;
  cached?: boolean;
}

export function emptyOutcome(fields: Partial<Outcome> = {}): Outcome {
  return { exitCode: 0, excerpt: "", diagnostics: [], tests: [], coverage: [], ...fields };
}

export function failedTests({ tests }: Outcome): TestOutcome[] {
  return tests.filter(({ status }) => status === "failed");
}

/** It exited with an error that no finding or failed test accounts for. */
export function isUnexplained(outcome: Outcome): boolean {
  return outcome.exitCode !== 0 && outcome.diagnostics.length === 0 && failedTests(outcome).length === 0;
}

/** Why its findings or tests may not be all of them, with the output around that. */
export function whyNotWhole(outcome: Outcome): string | undefined {
  const silent = isUnexplained(outcome)
    ? `It exited with ${outcome.exitCode}, and its report does not say why.`
    : undefined;
  return causeOf({ ...outcome, broken: outcome.broken ?? silent });
}

/** Why it is broken, with the output around that. */
export function causeOf({ broken, excerpt }: Outcome): string | undefined {
  return broken && `${broken}\n${excerpt}`.trimEnd();
}
