import { isDeepStrictEqual } from "node:util";
import { isLocking, type Layer } from "./layer.js";
import { lock } from "./lock.js";
import { presetEntries } from "./preset.js";
import { effectiveValue, tightens } from "./tightening.js";
import {
  BUILT_IN,
  branchAt,
  leavesOf,
  merged,
  nodeAt,
  type Path,
  put,
  type Setting,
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
  /** The managed layers so far that are not in the repository, each with all that it locks. */
  outsideLocks: { layer: Layer; locked: Tree }[];
  /** For each validator that an org below --managed-file sealed, the authority of that file. */
  closedTo: Map<string, number | undefined>;
}

/** Folds the layers, given from the lowest, into one tree. */
export function mergeLayers(layers: readonly Layer[]): Merged {
  const trusted = layers.filter(({ home }) => !home.tightenOnly);
  const preset = trusted.findLast(({ written }) => written.preset !== undefined)?.written.preset;
  const state: Merged = {
    tree: treeOf({ validators: presetEntries(preset) }, () => BUILT_IN),
    sealedBy: new Map(),
    addedByChange: new Set(),
    ignored: [],
    outsideLocks: [],
    closedTo: new Map(),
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
