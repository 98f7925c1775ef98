import imports from "../../../validators/boundary/imports.js";
import testIntegrity from "../../../validators/regression/test-integrity.js";
import { type Change, pathsOf } from "../../model/change.js";
import { digest } from "../../model/digest.js";
import { problemOf } from "../../model/errors.js";
import { type Finding, locationOf } from "../../model/finding.js";
import { pathMatcher } from "../../model/globs.js";
import { findingLevel } from "../../model/status.js";
import { changeBetween } from "../../run/table-change.js";
import { checkOptions } from "../../sdk/checked.js";
import type { Validator, ValidatorContext } from "../../sdk/validator.js";
import type { Refusal } from "../event.js";
import { gateOptions } from "../gate.js";
import { redactorFor } from "../logs.js";
import { type Moment, problemText, tellUser } from "../moment.js";
import type { EditCheck } from "../snapshot.js";
import type { Write } from "../targets.js";
import { pendingTexts, withPending } from "./pending-change.js";

const VALIDATORS = { "test-integrity": testIntegrity, import: imports } as Record<EditCheck["guard"], Validator>;

/** Denies an edit that one of these validators would block. What cannot be judged here is left to the Stop gate. */
export async function pendingEditGuard(
  moment: Moment,
  writes: readonly Write[],
  checks: readonly EditCheck[],
): Promise<Refusal | undefined> {
  try {
    const pending = pendingTexts(writes, moment.worktree.root);
    const alone = changeBetween(pending);
    for (const check of checks) {
      if (!(await isSuspect(check, alone, moment))) continue;
      // Only the whole change tells whether a test is the agent's own draft, or has moved to another file.
      const { withLocalGate } = await import("../../local.js");
      const findings = await withLocalGate(gateOptions(moment), async (gate) => {
        const { now, next } = await withPending(await gate.change(), pending);
        return introduced(await blocking(check, now, moment), await blocking(check, next, moment));
      });
      const reason = objection(check, findings, moment);
      if (reason !== undefined) return { guard: check.guard, reason };
    }
  } catch (thrown) {
    const problem = problemOf(thrown);
    if (moment.session.once(`problem-${problem.message}`))
      tellUser(moment, `Steergate could not judge an edit: ${problemText(problem)}`);
  }
  return undefined;
}

/** Judges the edit by itself, which needs no git. */
async function isSuspect(check: EditCheck, edit: Change, moment: Moment): Promise<boolean> {
  if (check.guard === "test-integrity") return (await findingsOf(check, edit, moment)).length > 0;
  for (const file of edit.files) {
    const [before, after] = await Promise.all([file.syntax("base"), file.syntax("head")]);
    const known = new Set(file.oldPath ? [] : before?.imports.map(({ specifier, typeOnly }) => specifier + typeOnly));
    if (after?.imports.some(({ specifier, typeOnly }) => !known.has(specifier + typeOnly))) return true;
  }
  return false;
}

async function findingsOf(
  { guard, options, paths = ["."] }: EditCheck,
  whole: Change,
  { env }: Moment,
): Promise<Finding[]> {
  const validator = VALIDATORS[guard];
  const matches = pathMatcher(paths);
  const change = { ...whole, files: whole.files.filter((file) => pathsOf(file).some(matches)) };
  // These two validators ask nothing else of their context.
  const context: Partial<ValidatorContext> = {
    change,
    options: checkOptions(validator, options),
    redact: redactorFor(env),
  };
  return (await validator.run(context as ValidatorContext)).findings ?? [];
}

async function blocking(check: EditCheck, change: Change, moment: Moment): Promise<Finding[]> {
  const findings = await findingsOf(check, change, moment);
  return findings
    .map((finding) => ({ ...finding, level: findingLevel(finding, false, check.level) }))
    .filter(({ level }) => level !== "warn");
}

/** What only needs a review may be just what the task asks for, so it is denied once and then let through. */
function objection({ id }: EditCheck, findings: readonly Finding[], { session }: Moment): string | undefined {
  const rows = findings.map((finding) => `- ${locationOf(finding)}: ${finding.message}`);
  if (findings.some(({ level }) => level === "fail"))
    return [`This edit would fail ${id}, so it was not made.`, ...rows].join("\n");
  if (findings.length === 0 || !session.once(`queried-${digest(findings.map(keyOf))}`)) return undefined;
  const wayOn = "If the task really asks for this, make the same call again. A maintainer will then have to accept it.";
  return [`${id} would hold this edit for review, so it was not made.`, ...rows, wayOn].join("\n");
}

function keyOf({ rule, path, test, message }: Finding): string {
  return JSON.stringify([rule, path, test ?? message]);
}

function introduced(now: readonly Finding[], next: readonly Finding[]): Finding[] {
  const known = new Set(now.map(keyOf));
  return next.filter((finding) => !known.has(keyOf(finding)));
}
