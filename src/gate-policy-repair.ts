import { isDeepStrictEqual } from "node:util";
import { type Change, pathsOf } from "./model/change.js";
import type { Problem } from "./model/errors.js";
import { pathMatcher } from "./model/globs.js";
import type { Report } from "./model/report.js";
import { entryFor } from "./policy/entry.js";
import { fileNames } from "./policy/home.js";
import type { PluginRef, Policy } from "./policy/types.js";
import type { RunServices } from "./run/services.js";

/** Faults of the trusted policy that show only when it is run. */
const MENDABLE = /^(unknown-id|bad-options|not-executable|plugin-)/;
const PLUGIN_FILE = /\.([cm]?[jt]s|json)$|(^|\/)plugins\/.*(?<!\.md)$/;
const POLICY_FILES = ["policy", "managed"].flatMap(fileNames).map((name) => `**/${name}`);

/**
 * The errors of a run that the proposed policy could mend: it changes the entry that failed, or the code behind it.
 * `proposed` is absent when it extends a policy that cannot be read yet, which could hold anything.
 */
export function mendedErrors(report: Report, proposed: Policy | undefined, services: RunServices): Problem[] {
  const { policy, change } = services;
  return report.errors.filter(({ code, message }) => {
    const result = report.results.find(({ problem }) => problem?.message === message);
    if (!MENDABLE.test(code) || result?.managed || report.task?.validators.some((id) => message.includes(id)))
      return false;
    // The proposed policy has been searched for unknown ids, as far as its plugins allow.
    if (proposed === undefined || code === "unknown-id") return true;
    if (result && !isDeepStrictEqual(howItRuns(policy, result.id), howItRuns(proposed, result.id))) return true;
    if (code === "not-executable") return changedPaths(change).some((path) => message.includes(`${path} `));
    const { id, use = id } = entryFor(policy, result?.id ?? "");
    const definition = services.plugins.validators.get(use)?.at(-1);
    if (code === "bad-options" && definition === undefined) return false;
    const failed = policy.plugins.find((ref) => message.includes(`Plugin ${nameOf(ref)} `));
    if (failed && !proposed.plugins.some((ref) => nameOf(ref) === nameOf(failed))) return true;
    if (failed && !policy.facts.ownPaths.includes(nameOf(failed))) return false;
    return altersPlugins(proposed, services);
  });
}

/** Whether the change adds, removes or edits a plugin. */
export function altersPlugins(proposed: Policy, { policy, change }: RunServices): boolean {
  const [isOwn, isPolicy] = [pathMatcher(policy.facts.ownPaths), pathMatcher(POLICY_FILES)];
  const hasOwn = proposed.plugins.some((ref) => proposed.facts.ownPaths.includes(nameOf(ref)));
  return (
    !isDeepStrictEqual(proposed.plugins.map(nameOf), policy.plugins.map(nameOf)) ||
    (hasOwn && changedPaths(change).some((path) => PLUGIN_FILE.test(path) && isOwn(path) && !isPolicy(path)))
  );
}

/** Less the keys that have no say in whether it ends in an error. */
function howItRuns(policy: Policy, id: string): object {
  const { place: _place, level: _level, waivable: _waivable, skill: _skill, ...rest } = entryFor(policy, id);
  return rest;
}

function nameOf(ref: PluginRef): string {
  return ref.kind === "file" ? ref.path : `${ref.name}@${ref.version}`;
}

function changedPaths({ files }: Change): string[] {
  return files.flatMap(pathsOf);
}
