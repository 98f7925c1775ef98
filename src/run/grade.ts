import { posix } from "node:path";
import type { Change } from "../model/change.js";
import { GateError } from "../model/errors.js";
import { type Finding, MAX_FINDINGS, type ReportedFinding } from "../model/finding.js";
import { fingerprints, resultFingerprint } from "../model/fingerprint.js";
import type { Result, ValidatorResult } from "../model/report.js";
import { findingLevel, statusOf } from "../model/status.js";
import type { Step } from "./step.js";

/** A validator's own result with levels, fingerprints and a status, before anyone's waivers. */
export async function grade(
  { id, level }: Pick<Step, "id" | "level">,
  { passed, summary, details, findings: given = [] }: ValidatorResult,
  change: Change,
  root: string,
): Promise<Omit<Result, "durationMs">> {
  if (given.length > MAX_FINDINGS) throw tooManyFindings(given.length);
  const placed = given.map((finding) => placedIn(root, finding));
  const prints = await fingerprints(id, placed, change);
  const findings = placed.map(
    (finding, index): ReportedFinding => ({
      ...finding,
      level: findingLevel(finding, passed, level),
      fingerprint: prints[index] as string,
    }),
  );
  const status = statusOf(passed, findings.length, findings, level);
  const fingerprint = !passed && findings.length === 0 ? resultFingerprint(id, summary, details) : undefined;
  return { id, status, summary, details, findings, fingerprint };
}

function tooManyFindings(found: number): GateError {
  return new GateError(
    "too-many-findings",
    `It has ${found} findings, and the limit is ${MAX_FINDINGS}.`,
    "Leave generated files out with its `paths`, or make its rules narrower.",
  );
}

/** Makes a path one from the root. A file outside the repository is kept in the message. */
function placedIn(root: string, finding: Finding): Finding {
  const { path } = finding;
  if (path === undefined || !/^(\/|\.\.?\/|$)|\/\.{0,2}\//.test(path)) return finding;
  const inside = posix.isAbsolute(path) ? posix.relative(root, path) : posix.normalize(path);
  if (!/^(\.\.(\/|$)|\.?$)/.test(inside)) return { ...finding, path: inside };
  const { message, level, rule, test, check } = finding;
  return { message: path === "" ? message : `${path}: ${message}`, level, rule, test, check };
}
