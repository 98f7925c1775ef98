import type { Level, ReportedFinding } from "../model/finding.js";
import { blocks, type Result, type WaivedFinding } from "../model/report.js";
import { statusOf } from "../model/status.js";
import type { Task } from "../model/task.js";
import type { Entry } from "../policy/types.js";

/** Takes out the findings that people accepted. Applied to its own output, it decides them afresh. */
export function withWaivers(result: Result, { waivable }: Entry, { waivers = [], approvedBy }: Task): Result {
  const earlier = (result.waived ?? []).map(({ by: _by, reason: _reason, ...finding }) => finding);
  if (earlier.length === 0 && (!waivable || (waivers.length === 0 && approvedBy === undefined))) return result;

  const { id, status, summary, fingerprint } = result;
  const whole =
    fingerprint !== undefined && earlier.length === 0
      ? [{ message: summary, level: status as Level, fingerprint }]
      : [];
  const granted = new Map(
    waivers
      .filter((waiver) => waiver.id === id)
      .flatMap((waiver) => waiver.fingerprints.map((print) => [print, waiver] as const)),
  );
  const approval =
    approvedBy === undefined ? undefined : { by: approvedBy, reason: "Approved this commit in a review." };
  const findings: ReportedFinding[] = [];
  const waived: WaivedFinding[] = [];
  for (const finding of [...result.findings, ...earlier, ...whole]) {
    const grant = granted.get(finding.fingerprint) ?? (finding.level === "review" ? approval : undefined);
    if (waivable && grant) waived.push({ ...finding, by: grant.by, reason: grant.reason });
    else findings.push(finding);
  }
  if (waived.length === 0 && earlier.length === 0) return result;
  const left = statusOf(false, findings.length + waived.length, findings, "fail");
  return { ...result, status: left, findings, waived: waived.length > 0 ? waived : undefined };
}

/** In a report-only rollout stage, what would block is shown as a warning. */
export function inRollout(result: Result, { reportOnly }: Entry): Result {
  if (!reportOnly || !blocks(result.status)) return result;
  return {
    ...result,
    status: "warn",
    wouldBe: result.status as Level | "error",
    findings: result.findings.map((finding) => ({ ...finding, level: "warn" })),
  };
}
