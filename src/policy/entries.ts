import { durationMs } from "../model/duration.js";
import { defaultEntry } from "./entry.js";
import { type Place, placeText, policyError } from "./errors.js";
import { isAdmins } from "./layer.js";
import type { Merged } from "./merge.js";
import type { WrittenEntry } from "./schema.js";
import { commandSettingsProblem, isCommand } from "./sections/command.js";
import { branchAt, leavesOf, settingAt, type Tree, valuesOf } from "./tree.js";
import type { Entry } from "./types.js";

type MergedEntry = Omit<WrittenEntry, "level"> & { level?: Partial<Entry["level"]> };

/** Fills in each entry's defaults, and refuses those that make no sense once all layers are in. */
export function resolveEntries({ tree, sealedBy, closedTo, addedByChange }: Merged): Map<string, Entry> {
  const entries = new Map<string, Entry>();
  for (const id of branchAt(tree, ["validators"]).keys()) {
    const branch = branchAt(tree, ["validators", id]);
    const {
      level,
      timeout,
      stage = defaultStage(tree, branch),
      allowOverride,
      ...given
    } = valuesOf(branch) as MergedEntry;
    const defaults = defaultEntry(id, stage === "report-only");
    const entry: Entry = { ...defaults, ...given, level: { ...defaults.level, ...level }, managed: sealedBy.has(id) };
    if (entry.managed) entry.authority = sealedBy.get(id)?.home.authority;
    if (closedTo.has(id)) entry.closedTo = closedTo.get(id);
    if (timeout !== undefined) entry.timeoutMs = durationMs(timeout);
    if (addedByChange.has(id)) entry.addedByChange = true;
    const layer = (settingAt(branch, ["enabled"]) ?? settingAt(branch, ["stage"]))?.layer;
    if (!entry.enabled && layer && (layer === "user" || isAdmins(layer))) entry.mayBeUndefined = true;
    const place = placeOf(branch);
    if (place) {
      entry.place = placeText(place);
      checkEntry(entry, place);
    }
    entries.set(id, entry);
  }
  checkCycles(tree, entries, "needs");
  checkCycles(tree, entries, "use");
  return entries;
}

/** An org's rollout does not disarm the checks that a repository has chosen for itself. */
function defaultStage(tree: Tree, entry: Tree): unknown {
  const [stage, enabled] = [settingAt(tree, ["stage"]), settingAt(entry, ["enabled"])];
  const isOwn = enabled !== undefined && enabled.layer !== "default" && !isAdmins(enabled.layer);
  return stage && isAdmins(stage.layer) && isOwn ? "enforce" : stage?.value;
}

/** Every layer that lists an entry sets `enabled`, so that key names the highest. */
function placeOf(entry: Tree): Place | undefined {
  const setting = settingAt(entry, ["enabled"]) ?? leavesOf(entry)[0]?.[1];
  return setting?.layer === "default" ? undefined : setting?.place;
}

function checkEntry(entry: Entry, place: Place): void {
  const both = entry.use !== undefined && isCommand(entry);
  const problem = both ? "`use` and a command both say what to run. Keep one." : commandSettingsProblem(entry);
  if (problem === undefined) return;
  const end = problem.lastIndexOf(". ") + 1;
  throw policyError(place, `${entry.id}: ${problem.slice(0, end)}`, problem.slice(end + 1));
}

function checkCycles(tree: Tree, entries: ReadonlyMap<string, Entry>, key: "needs" | "use"): void {
  const done = new Set<string>();
  const trail = new Set<string>();
  const visit = (id: string): void => {
    if (done.has(id)) return;
    if (trail.has(id)) throw cycleError([...trail].slice([...trail].indexOf(id)));
    trail.add(id);
    for (const next of [entries.get(id)?.[key] ?? []].flat()) visit(next);
    trail.delete(id);
    done.add(id);
  };
  const cycleError = (cycle: string[]): Error => {
    const places = cycle.flatMap((id) => settingAt(tree, ["validators", id, key])?.place ?? []);
    const place = places.find(({ inRepository }) => inRepository) ?? places[0] ?? { file: "policy" };
    const message = `\`${key}\` goes round in a cycle: ${[...cycle, cycle[0]].join(" -> ")}.`;
    return policyError(place, message, `Remove one of these from \`${key}\`.`);
  };
  for (const id of entries.keys()) visit(id);
}
