import { placeText } from "./errors.js";
import { isLocking } from "./layer.js";
import { DEFAULT_VALIDATOR_DIRS } from "./load.js";
import { mayOverride } from "./lock.js";
import { DEFAULT_FRONTMATTER } from "./markdown-layers.js";
import { builtInSettings } from "./tightening.js";
import { BUILT_IN, type LayerName, leavesOf, merged, type Path, put, type Setting, type Tree, treeOf } from "./tree.js";
import type { Policy } from "./types.js";

export interface EffectiveValue {
  key: string;
  value: unknown;
  layer: LayerName;
  /** `file:line`. */
  place: string;
  locked: boolean;
}

/** Every value in force, with who set it. Of the built-in agent profiles it holds only what a layer changes. */
export function effectiveValues(policy: Policy): EffectiveValue[] {
  const settings = leavesOf(merged(defaultsOf(policy), policy.settings)).map(
    ([path, { value, layer, place, locked }]) => ({
      key: path.join("."),
      value,
      layer,
      place: placeText(place),
      locked: locked ?? isLocking(layer),
    }),
  );
  const lists = policy.restrictions.map(({ key, patterns, layer, place }) => ({
    key,
    value: patterns,
    layer,
    place: placeText(place),
    locked: isLocking(layer),
  }));
  const plugins = policy.plugins.map((plugin) => ({
    key: "plugins",
    value: plugin.kind === "npm" ? `${plugin.name}@${plugin.version}` : plugin.path,
    layer: plugin.layer ?? "repository",
    place: plugin.place,
    locked: plugin.managed,
  }));
  return [...settings, ...lists, ...plugins].sort((first, second) => first.key.localeCompare(second.key, "en"));
}

function defaultsOf({ entries, settings }: Policy): Tree {
  const { agents: _agents, automation, ...rest } = builtInSettings();
  const { pickupTimeoutMs, ...limits } = automation;
  const written = { automation: { ...limits, pickupTimeout: `${pickupTimeoutMs / 60_000}m` }, trustedBranches: [] };
  const folders = { validatorDirs: DEFAULT_VALIDATOR_DIRS, frontmatter: DEFAULT_FRONTMATTER };
  const defaults = treeOf({ ...rest, ...written, ...folders }, () => BUILT_IN);
  for (const { id, level, when, waivable, managed } of entries.values()) {
    const entry = ["validators", id];
    const describe = (path: Path): Omit<Setting, "value"> => ({
      ...BUILT_IN,
      locked: managed && !mayOverride(settings, path),
    });
    put(defaults, entry, treeOf({ level, when, waivable }, describe, entry));
  }
  return defaults;
}
