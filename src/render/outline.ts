import type { Problem } from "../model/errors.js";
import { LEVELS, type ReportedFinding } from "../model/finding.js";
import type { PolicyStamp, Report, Result, Status } from "../model/report.js";
import { count } from "../model/text.js";

/** What needs attention comes first. */
const ORDER: readonly Status[] = ["error", "fail", "review", "warn", "pass", "skipped"];

export function byUrgency(results: readonly Result[]): Result[] {
  return results.toSorted((first, second) => ORDER.indexOf(first.status) - ORDER.indexOf(second.status));
}

export function worstFirst(findings: readonly ReportedFinding[]): ReportedFinding[] {
  return findings.toSorted((first, second) => ORDER.indexOf(first.level) - ORDER.indexOf(second.level));
}

/** The errors that no result shows. */
export function unownedErrors({ results, errors }: Report): Problem[] {
  const owned = new Set(results.map(({ problem }) => problem?.message));
  return errors.filter(({ message }) => !owned.has(message));
}

/** A result that objects with no findings is itself one. */
export function findingsOf({ id, status, summary, details, findings, fingerprint = id }: Result): ReportedFinding[] {
  const level = LEVELS.find((candidate) => candidate === status);
  if (findings.length > 0 || level === undefined) return findings;
  return [{ message: details === undefined ? summary : `${summary}\n${details}`, level, fingerprint }];
}

/** "1 failed, 2 to review, 9 passed". */
export function tally({ results }: Report): string {
  const words: Record<Status, string> = {
    error: "could not run",
    fail: "failed",
    review: "to review",
    warn: "warned",
    pass: "passed",
    skipped: "skipped",
  };
  const amounts = ORDER.map(
    (status) => [results.filter((result) => result.status === status).length, words[status]] as const,
  );
  return amounts.flatMap(([amount, word]) => (amount > 0 ? `${amount} ${word}` : [])).join(", ");
}

/** What to do next, in a sentence. */
export function nextStep({ verdict, results }: Report): string {
  const amount = results.filter(({ status }) => status === verdict).length;
  if (verdict === "error") return "The gate could not tell. Mend the errors, then run it again.";
  if (verdict === "fail")
    return `Fix the ${amount === 1 ? "failing check" : `${amount} failing checks`}, then run the gate again.`;
  if (verdict === "review")
    return `A maintainer must accept what ${count(amount, "check")} found, or the author undoes it.`;
  return "Nothing blocks this change.";
}

/** "Policy managed by Acme, version 3 (acme/ci-policy at 1a2b3c4)", when anyone manages it. */
export function managedLine({ managedBy, policyVersion, org }: Partial<PolicyStamp> = {}): string | undefined {
  const source = org && [org.source, org.commit?.slice(0, 7)].filter(Boolean).join(" at ");
  if (!managedBy && !policyVersion && !source) return undefined;
  const manager = managedBy ? `Policy managed by ${managedBy}` : "Managed policy";
  return `${manager}${policyVersion ? `, version ${policyVersion}` : ""}${source ? ` (${source})` : ""}`;
}
