import { isFields } from "../model/fields.js";
import { LEVELS } from "../model/finding.js";
import { defaultEntry } from "./entry.js";
import { CAP_PATHS, type LoopSettings, resolveLoop } from "./sections/loop.js";
import { resolveSession, type SessionSettings } from "./sections/session.js";
import { type Path, settingAt, type Tree } from "./tree.js";

/** The keys whose values have an order, from the loosest. */
const ORDERS: [string, readonly unknown[]][] = [
  ["validators.*.level.*", LEVELS],
  ["validators.*.stage", ["report-only", "enforce"]],
  ["validators.*.enabled", [false, true]],
  ["validators.*.waivable", [true, false]],
  ["stage", ["report-only", "enforce"]],
  ["waivers.by", ["writer", "non-author"]],
];

/** What a cost budget is counted in. */
export const COST_PATHS = ["automation.costPerAttempt", "agents.*.costPerAttempt"];

/** The settings that are in force where no layer says otherwise, apart from the entries. */
export function builtInSettings(): LoopSettings & SessionSettings & { preset: string; stage: string } {
  return { preset: "recommended", stage: "enforce", ...resolveLoop({}), ...resolveSession({}) };
}

/** What a tree comes to at a path, with the built-in defaults. */
export function effectiveValue(tree: Tree, path: Path): unknown {
  const setting = settingAt(tree, path);
  if (setting) return setting.value;
  if (fits(path, ["agents.*.costPerAttempt"])) return effectiveValue(tree, ["automation", "costPerAttempt"]);
  const [, id = ""] = path;
  const defaults: unknown =
    path[0] === "validators" ? { validators: { [id]: { ...defaultEntry(id), stage: "enforce" } } } : builtInSettings();
  return path.reduce((value, key) => (isFields(value) ? value[key] : undefined), defaults);
}

/** Whether `value` makes the gate stricter than `current` does: a higher level, a lower cap, and the like. */
export function tightens(path: Path, value: unknown, current: unknown): boolean {
  if (fits(path, CAP_PATHS)) return typeof value === "number" && (typeof current !== "number" || value < current);
  if (fits(path, COST_PATHS)) return Number(value) > Number(current);
  if (fits(path, ["agents.*.validators", "agents.*.tools.deny"])) {
    return ((current ?? []) as unknown[]).every((item) => (value as unknown[]).includes(item));
  }
  if (fits(path, ["validators.*.when"])) return value === "always";
  const [, order] = ORDERS.find(([pattern]) => fits(path, [pattern])) ?? [];
  return order !== undefined && order.indexOf(value) > order.indexOf(current);
}

/** Patterns are dotted keys, in which `*` is any one key. */
export function fits(path: Path, patterns: readonly string[]): boolean {
  return patterns.some((pattern) => {
    const keys = pattern.split(".");
    return keys.length === path.length && keys.every((key, index) => key === "*" || key === path[index]);
  });
}
