import { LEVELS } from "../model/finding.js";
import { isMap } from "./document.js";
import { CAP_PATHS, resolveLoop } from "./sections/loop.js";
import { resolveSession } from "./sections/session.js";
import { type Path, settingAt, type Tree } from "./tree.js";

/** An entry's keys that have an order, from the loosest value. */
const ORDERS = new Map<string, readonly unknown[]>([
  ["level.agent", LEVELS],
  ["level.human", LEVELS],
  ["stage", ["report-only", "enforce"]],
  ["enabled", [false, true]],
  ["waivable", [true, false]],
]);

const ENTRY_DEFAULTS: Record<string, unknown> = {
  enabled: false,
  "level.agent": "fail",
  "level.human": "fail",
  when: "always",
  waivable: true,
  stage: "enforce",
};

/** The settings that are in force where no layer says otherwise, apart from the entries. */
export function builtInSettings(): object {
  return { ...resolveLoop({}), ...resolveSession({}) };
}

/** What a tree comes to at a path, with the built-in defaults. */
export function effectiveValue(tree: Tree, path: Path): unknown {
  const setting = settingAt(tree, path);
  if (setting) return setting.value;
  if (path[0] === "validators") return ENTRY_DEFAULTS[path.slice(2).join(".")];
  const defaults: unknown = { preset: "recommended", stage: "enforce", ...builtInSettings() };
  return path.reduce((value, key) => (isMap(value) ? value[key] : undefined), defaults);
}

/** Whether `value` makes the gate stricter than `current` does: a higher level, a lower cap, and the like. */
export function tightens(path: Path, value: unknown, current: unknown): boolean {
  if (path[0] === "stage") return value === "enforce" && current !== value;
  if (path[0] !== "validators") {
    return isCap(path) && typeof value === "number" && (typeof current !== "number" || value < current);
  }
  const key = path.slice(2).join(".");
  if (key === "when") return value === "always";
  const order = ORDERS.get(key);
  return order !== undefined && order.indexOf(value) > order.indexOf(current);
}

function isCap(path: Path): boolean {
  return CAP_PATHS.some((cap) => {
    const keys = cap.split(".");
    return keys.length === path.length && keys.every((key, index) => key === "*" || key === path[index]);
  });
}
