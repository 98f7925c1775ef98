import { isDeepStrictEqual } from "node:util";
import { pathsOf } from "./model/change.js";
import type { Problem } from "./model/errors.js";
import type { Report } from "./model/report.js";
import { entryFor } from "./policy/entry.js";
import type { Policy } from "./policy/types.js";
import type { RunServices } from "./run/services.js";

/** Faults of the trusted policy that show only when it is run. */
const MENDABLE = /^(unknown-id|bad-options|not-executable|plugin-)/;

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
  return report.errors.filter(({ code, message, plugins: atFault = [] }) => {
    const result = report.results.find(({ problem }) => problem?.message === message);
    const { id, use = id, command } = entryFor(policy, result?.id ?? "");
    const isOfCode = command === undefined && OF_CODE.test(code);
    const definer = isOfCode ? plugins.validators.get(use)?.at(-1)?.plugin : undefined;
    if (!MENDABLE.test(code) && definer === undefined) return false;
    if (result?.managed || report.task?.validators.some((asked) => message.includes(asked))) return false;
    // The proposed policy has been searched for unknown ids, as far as its plugins allow.
    if (proposed === undefined || code === "unknown-id") return true;
    if (result && !isDeepStrictEqual(howItRuns(policy, result.id), howItRuns(proposed, result.id))) return true;
    if (code === "not-executable") return change.files.flatMap(pathsOf).some((path) => message.includes(`${path} `));
    return altered.some((label) => atFault.includes(label) || (definer && plugins.labels.get(definer)) === label);
  });
}

/** Less the keys that have no say in whether it ends in an error. */
function howItRuns(policy: Policy, id: string): object {
  const { place: _place, level: _level, waivable: _waivable, skill: _skill, ...rest } = entryFor(policy, id);
  return rest;
}
