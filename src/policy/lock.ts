import { isDeepStrictEqual } from "node:util";
import { keepOrgLocks } from "./both-locks.js";
import { type Layer, STAMP_KEYS } from "./layer.js";
import type { Merged } from "./merge.js";
import { presetEntries } from "./preset.js";
import { keepRecognition } from "./recognition.js";
import { COST_PATHS, effectiveValue, fits, tightens } from "./tightening.js";
import { BUILT_IN, branchAt, leavesOf, merged, nodeAt, type Path, put, settingAt, type Tree, treeOf } from "./tree.js";

/** Lays a managed layer over all below it. What it seals owes nothing to them, but for what they may still set. */
export function lock(state: Merged, layer: Layer): void {
  const lower = state.tree;
  const locked = lockedTree(layer, lower);
  const shared = layer.name === "managed-file" ? keepOrgLocks(state, layer, locked) : [];
  const sealed = sealedPaths(locked, lower);
  const open = merged(lower);
  for (const path of sealed) branchAt(open, path.slice(0, -1)).delete(path.at(-1) ?? "");
  state.tree = merged(open, locked);
  for (const id of branchAt(locked, ["validators"]).keys()) {
    state.sealedBy.set(id, layer);
    state.addedByChange.delete(id);
  }

  for (const [path, setting] of leavesOf(lower)) {
    const isSealed = sealed.some((prefix) => prefix.every((key, index) => key === path[index]));
    if (setting.layer === "default" || !(isSealed || nodeAt(locked, path))) continue;
    if (fits(path, ["validators.*.allowOverride", ...STAMP_KEYS])) continue;
    const current = effectiveValue(locked, path);
    if (isDeepStrictEqual(setting.value, current)) continue;
    // A managed `off` is as firm as a managed `on`.
    const stricter =
      !fits(path, ["validators.*.enabled", "validators.*.when"]) && tightens(path, setting.value, current);
    if (stricter || mayOverride(locked, path)) put(state.tree, path, setting);
    else state.ignored.push({ path, setting, lockedBy: layer });
  }
  for (const [path, setting] of keepRecognition(state.tree, locked))
    state.ignored.push({ path, setting, lockedBy: layer });
  const relief = merged(layer.relief ?? new Map());
  for (const id of shared) branchAt(relief, ["validators"]).delete(id);
  state.tree = merged(state.tree, relief);
  if (!layer.home.inRepository) state.outsideLocks.push({ layer, locked });
}

/** Where a key that the lock does not mention could still undo it: validators, tool permissions and cost budgets. */
function sealedPaths(locked: Tree, lower: Tree): Path[] {
  const validators = [...branchAt(locked, ["validators"]).keys()].map((id) => ["validators", id]);
  const tools = [...branchAt(locked, ["agents"]).keys()].map((name) => ["agents", name, "tools"]);
  const hasCostBudget = leavesOf(locked).some(([path]) => fits(path, ["automation.budgets.*.cost"]));
  const costs = hasCostBudget
    ? leavesOf(lower)
        .map(([path]) => path)
        .filter((path) => fits(path, COST_PATHS))
    : [];
  return [...validators, ...tools.filter((path) => nodeAt(locked, path)), ...costs];
}

/** The layer's values, marked, with each of its validators made whole from the built-in defaults. */
function lockedTree({ tree, written, name, document }: Layer, lower: Tree): Tree {
  const preset = presetEntries(written.preset);
  const place = document.placeOf(["preset"]);
  const fromPreset = treeOf({ validators: written.preset ? preset : {} }, () => ({ layer: name, place }));
  const listed = merged(fromPreset, tree);
  // A repository may move to `enforce` ahead of its org.
  const stages = [settingAt(tree, ["stage"]) ?? { value: "enforce", ...BUILT_IN }, settingAt(lower, ["stage"])];
  const stage = stages.find((setting) => setting?.value === "enforce") ?? stages[0];
  const defaults: Tree = new Map();
  for (const id of branchAt(listed, ["validators"]).keys()) {
    put(
      defaults,
      ["validators", id],
      treeOf(preset[id] ?? {}, () => BUILT_IN),
    );
    if (stage) put(defaults, ["validators", id, "stage"], stage);
  }
  const locked = merged(defaults, listed);
  for (const [path, setting] of leavesOf(locked)) put(locked, path, { ...setting, locked: !mayOverride(locked, path) });
  return locked;
}

export function mayOverride(locked: Tree, [section, id = "", ...keys]: Path): boolean {
  if (section !== "validators") return false;
  const allowed = (settingAt(locked, [section, id, "allowOverride"])?.value ?? []) as string[];
  return allowed.some((key) => key.split(".").every((part, index) => part === keys[index]));
}
