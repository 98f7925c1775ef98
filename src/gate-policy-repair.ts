import { isDeepStrictEqual } from "node:util";
import { pathsOf } from "./model/change.js";
import type { Problem } from "./model/errors.js";
import type { Report } from "./model/report.js";
import { entryFor } from "./policy/entry.js";
import type { Policy } from "./policy/types.js";
import { suiteOf } from "./run/select.js";
import type { RunServices } from "./run/services.js";

/** Faults that the proposed policy has been searched for, as far as its plugins allow. */
const SEARCHED = /^(unknown-id|unknown-expect|ambiguous-expect)$/;

/** Other faults of the trusted policy that show only when it is run. */
const MENDABLE = /^(bad-options|bad-suite|not-executable|plugin-)/;

/** These are too, where a plugin defines the validator. */
const OF_CODE = /^(bad-options|bad-result|timeout)$/;

export interface Proposal {
  /** Absent when it extends a policy that cannot be read yet, which could hold anything. */
  proposed?: Policy;
  /** The labels of the plugins that it edits or takes out. */
  altered?: string[];
}

/** The errors of a run that the proposed policy could mend: it changes the entry that failed, or the code behind it. */
export function mendedErrors(
  report: Report,
  { proposed, altered = [] }: Proposal,
  { policy, change, plugins }: RunServices,
): Problem[] {
  return report.errors.filter((error) => {
    const { code, executable, plugins: atFault = [] } = error;
    const result = report.results.find(({ problem }) => problem === error);
    const entry = entryFor(policy, result?.id ?? "");
    const { id, use = id, command } = entry;
    const isOfCode = command === undefined && OF_CODE.test(code);
    const definer = isOfCode ? plugins.validators.get(use)?.at(-1)?.plugin : undefined;
    if (!SEARCHED.test(code) && !MENDABLE.test(code) && definer === undefined) return false;
    if (result?.managed || report.task?.validators.includes(id)) return false;
    if (proposed === undefined || SEARCHED.test(code)) return true;
    if (result && !runsAlike(policy, proposed, id)) return true;
    if (code === "bad-suite") return !runsAlike(policy, proposed, suiteOf(entry) ?? id);
    if (executable !== undefined) return change.files.flatMap(pathsOf).includes(executable);
    return altered.some((label) => atFault.includes(label) || (definer && plugins.labels.get(definer)) === label);
  });
}

export function runsAlike(first: Policy, second: Policy, id: string): boolean {
  return isDeepStrictEqual(howItRuns(first, id), howItRuns(second, id));
}

/** Less the keys that have no say in whether it ends in an error. */
function howItRuns(policy: Policy, id: string): object {
  const { place: _place, level: _level, waivable: _waivable, skill: _skill, ...rest } = entryFor(policy, id);
  return rest;
}
