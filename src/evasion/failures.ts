import { digest } from "../model/digest.js";
import type { ReportedFinding } from "../model/finding.js";
import type { Result } from "../model/report.js";

/** One thing that blocks: a finding, or a whole result that has none. */
export interface Failure {
  key: string;
  result: Result;
  finding?: ReportedFinding;
}

export function failuresOf(result: Result): Failure[] {
  if (result.status !== "fail" && result.status !== "review") return [];
  // Inside a tool's failure, a finding for review is one that the author is not to blame for.
  const blamed = (level: string): boolean =>
    result.executed && result.status === "fail" ? level === "fail" : level !== "warn";
  const blocking = result.findings.filter(({ level }) => blamed(level));
  return blocking.length === 0 ? [{ key: wholeKey(result.id), result }] : keyed(result, blocking);
}

export function waivedKeys(result: Result): string[] {
  return result.waived === undefined
    ? []
    : [wholeKey(result.id), ...keyed(result, result.waived).map(({ key }) => key)];
}

export function wholeKey(id: string): string {
  return digest([id], 10);
}

/** Unlike a fingerprint, a key outlives edits to the flagged code. A test's key outlives a move of its failure too. */
function keyed(result: Result, findings: readonly ReportedFinding[]): Failure[] {
  const seen = new Map<string, number>();
  return findings.map((finding) => {
    const { test, rule, path, message } = finding;
    const hash = digest(
      test === undefined ? [result.id, rule, path, message] : [result.id, test, result.executed || rule],
      10,
    );
    const occurrence = (seen.get(hash) ?? 0) + 1;
    seen.set(hash, occurrence);
    return { key: occurrence === 1 ? hash : `${hash}-${occurrence}`, result, finding };
  });
}
