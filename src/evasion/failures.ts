import { digest } from "../model/digest.js";
import type { Finding, ReportedFinding } from "../model/finding.js";
import type { Result } from "../model/report.js";
import { steady } from "../model/volatile.js";

/** One thing that blocks: a finding, or a whole result that has none. */
export interface Failure {
  key: string;
  result: Result;
  finding?: ReportedFinding;
}

export function isFromTool({ id, executed }: Result): boolean {
  return executed === true || id === "external:checks";
}

/** The rules by which external:checks says that a check gave no answer about this change. */
const NO_ANSWER = ["check-unfinished", "check-pending", "fails-on-base"];

/** As stored spots spell it. */
function quoted(check: string | undefined): string | undefined {
  return check === undefined ? undefined : `"${check}"`;
}

/** A hash of the name of the CI check that a finding is about. */
export function checkOf(finding: Finding | undefined): string | undefined {
  return finding?.check === undefined ? undefined : digest(finding.check, 6);
}

/** The checks that gave no answer. What they reported before is not known to be fixed. */
export function unansweredChecks({ findings }: Result): string[] {
  return findings.flatMap((finding) => (NO_ANSWER.includes(finding.rule ?? "") && checkOf(finding)) || []);
}

/** Where a finding stands, whatever it says. */
export function spotOf({ result, finding }: Failure): string | undefined {
  if (finding === undefined) return undefined;
  const { rule, path, check } = finding;
  return digest([rule, path, result.id === "external:checks" && quoted(check)], 6);
}

export function failuresOf(result: Result): Failure[] {
  if (result.status !== "fail" && result.status !== "review") return [];
  // Inside a tool's failure, a finding for review is one that the author is not to blame for.
  const blamed = (level: string): boolean =>
    isFromTool(result) && result.status === "fail" ? level === "fail" : level !== "warn";
  const blocking = result.findings.filter(({ level }) => blamed(level));
  return blocking.length === 0 ? [{ key: wholeKey(result.id), result }] : keyed(result, blocking);
}

export function waivedOf(result: Result): Failure[] {
  return result.waived === undefined ? [] : [{ key: wholeKey(result.id), result }, ...keyed(result, result.waived)];
}

function wholeKey(id: string): string {
  return digest([id], 10);
}

/** Equal for two attempts that fail in the same way. */
export function statesOf(failures: readonly Failure[]): string[] {
  return failures.map(({ key, finding, result }) =>
    finding ? hashOf(result, finding, steady) : (result.fingerprint ?? key),
  );
}

function hashOf(
  { id, executed }: Result,
  { test, rule, path, message }: ReportedFinding,
  wording: (text: string) => string = String,
): string {
  return digest(test === undefined ? [id, rule, path, wording(message)] : [id, wording(test), executed || rule], 10);
}

/** Unlike a fingerprint, a key outlives edits to the flagged code. A test's key outlives a move of its failure too. */
function keyed(result: Result, findings: readonly ReportedFinding[]): Failure[] {
  const seen = new Map<string, number>();
  return findings.map((finding) => {
    const hash = hashOf(result, finding);
    const occurrence = (seen.get(hash) ?? 0) + 1;
    seen.set(hash, occurrence);
    return { key: occurrence === 1 ? hash : `${hash}-${occurrence}`, result, finding };
  });
}
