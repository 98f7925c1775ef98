import { isDeepStrictEqual } from "node:util";
import { isLocking, type Layer, STAMP_KEYS } from "./layer.js";
import { presetEntries } from "./preset.js";
import { effectiveValue, tightens } from "./tightening.js";
import {
  branchAt,
  leavesOf,
  merged,
  nodeAt,
  type Path,
  put,
  type Setting,
  settingAt,
  type Tree,
  treeOf,
} from "./tree.js";

/** A value that was set and did not take effect. */
export interface Ignored {
  path: Path;
  setting: Setting;
  /** The layer that locks it. Absent when the change set it, and may only tighten. */
  lockedBy?: Layer;
}

export interface Merged {
  tree: Tree;
  /** The highest layer that seals each managed validator. */
  sealedBy: Map<string, Layer>;
  /** The entries that only the change's own inputs define. */
  addedByChange: Set<string>;
  ignored: Ignored[];
}

export const BUILT_IN: Omit<Setting, "value"> = { layer: "default", place: { file: "built-in" } };

/** Folds the layers, given from the lowest, into one tree. */
export function mergeLayers(layers: readonly Layer[]): Merged {
  const trusted = layers.filter(({ home }) => !home.tightenOnly);
  const preset = trusted.findLast(({ written }) => written.preset !== undefined)?.written.preset;
  const state: Merged = {
    tree: treeOf({ validators: presetEntries(preset) }, () => BUILT_IN),
    sealedBy: new Map(),
    addedByChange: new Set(),
    ignored: [],
  };
  for (const layer of trusted.filter(({ name }) => !isLocking(name))) {
    state.tree = merged(state.tree, layer.tree, layer.relief ?? new Map());
  }
  for (const layer of layers.filter(({ home }) => home.tightenOnly)) tighten(state, layer, trusted);
  for (const layer of trusted.filter(({ name }) => isLocking(name))) lock(state, layer);
  return state;
}

/** Takes from a layer only its new validators, and the values that are stricter than those in force. */
function tighten(state: Merged, layer: Layer, trusted: readonly Layer[]): void {
  // An id that trusted policy names, as in `needs`, is not free for the change to define.
  const named = new Set(trusted.flatMap(({ tree }) => leavesOf(tree).flatMap(([, { value }]) => value)));
  for (const id of branchAt(layer.tree, ["validators"]).keys()) {
    if (!nodeAt(state.tree, ["validators", id]) && !named.has(id)) state.addedByChange.add(id);
  }
  for (const [path, setting] of leavesOf(merged(layer.tree, layer.relief ?? new Map()))) {
    const isNew = path[0] === "validators" && state.addedByChange.has(path[1] ?? "");
    const current = effectiveValue(state.tree, path);
    if (isNew || tightens(path, setting.value, current)) put(state.tree, path, setting);
    else if (!isDeepStrictEqual(setting.value, current)) state.ignored.push({ path, setting });
  }
}

/** Lays a managed layer over all below it. Its validators owe nothing to them, but for what they may still set. */
function lock(state: Merged, layer: Layer): void {
  const locked = lockedTree(layer);
  const sealed = branchAt(locked, ["validators"]);
  const lower = state.tree;
  const open = new Map([...branchAt(lower, ["validators"])].filter(([id]) => !sealed.has(id)));
  state.tree = merged(new Map([...lower, ["validators", open]]), locked);
  for (const id of sealed.keys()) {
    state.sealedBy.set(id, layer);
    state.addedByChange.delete(id);
  }

  for (const [path, setting] of leavesOf(lower)) {
    const [section, id = "", ...keys] = path;
    const isSealed = section === "validators" && sealed.has(id);
    if (setting.layer === "default" || !(isSealed || nodeAt(locked, path))) continue;
    if (keys[0] === "allowOverride" || STAMP_KEYS.some((key) => key === section)) continue;
    const current = effectiveValue(locked, path);
    // A managed `off` is as firm as a managed `on`.
    const stricter = keys[0] !== "enabled" && keys[0] !== "when" && tightens(path, setting.value, current);
    if (stricter || (isSealed && mayOverride(locked, path))) put(state.tree, path, setting);
    else if (!isDeepStrictEqual(setting.value, current)) state.ignored.push({ path, setting, lockedBy: layer });
  }
  if (layer.relief) state.tree = merged(state.tree, layer.relief);
}

/** The layer's values, marked, with each of its validators made whole from the built-in defaults. */
function lockedTree({ tree, written, name, document }: Layer): Tree {
  const preset = presetEntries(written.preset);
  const place = document.placeOf(["preset"]);
  const fromPreset = treeOf({ validators: written.preset ? preset : {} }, () => ({ layer: name, place }));
  const listed = merged(fromPreset, tree);
  const defaults: Tree = new Map();
  for (const id of branchAt(listed, ["validators"]).keys()) {
    put(
      defaults,
      ["validators", id],
      treeOf(preset[id] ?? {}, () => BUILT_IN),
    );
    put(defaults, ["validators", id, "stage"], settingAt(tree, ["stage"]) ?? { value: "enforce", ...BUILT_IN });
  }
  const locked = merged(defaults, listed);
  for (const [path, setting] of leavesOf(locked)) put(locked, path, { ...setting, locked: !mayOverride(locked, path) });
  return locked;
}

function mayOverride(locked: Tree, [section, id = "", ...keys]: Path): boolean {
  if (section !== "validators") return false;
  const allowed = (settingAt(locked, [section, id, "allowOverride"])?.value ?? []) as string[];
  return allowed.some((key) => key.split(".").every((part, index) => part === keys[index]));
}
