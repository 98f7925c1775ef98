import { isCode } from "../documents/code.js";
import { textOf, valueAt } from "../documents/values.js";
import { isUnknown, nameOf, pathsMatching } from "./paths.js";
import type { Setting } from "./tool.js";

/** The value in force where a setting is left out. */
export type Fallback = string | number | boolean | ((root: unknown, path: readonly string[]) => unknown);

/** A setting whose values are ordered. `strength` is higher for stricter ones, and NaN for one it does not know. */
export function scale(pattern: string, rule: string, strength: (text: string) => number, fallback: Fallback): Setting {
  return (comparison) =>
    pathsMatching(pattern, comparison).flatMap((path) => {
      const { base, head, quote } = comparison;
      const [before, after] = [valueAt(base, ...path), valueAt(head, ...path)];
      if (textOf(before) === textOf(after) || isCode(before) || isUnknown(path, comparison)) return [];
      const inForce = (root: unknown, value: unknown): string =>
        textOf(value ?? (typeof fallback === "function" ? fallback(root, path) : fallback));
      const [old, now] = [inForce(base, before), inForce(head, after)];
      if (!(strength(now.toLowerCase()) < strength(old.toLowerCase()))) return [];
      const name = quote(nameOf(path));
      if (after === undefined)
        return { rule, at: path, side: "base", what: `${name} was ${quote(old)} and is removed` };
      return { rule, at: path, what: `${name} went from ${quote(old)} to ${quote(now)}` };
    });
}

function truth(text: string): number {
  return /^(true|yes|on|1)$/.test(text) ? 1 : /^(false|no|off|0|)$/.test(text) ? 0 : Number.NaN;
}

/** Stricter when true. */
export function keptOn(pattern: string, fallback: Fallback = false, rule = "strictness-off"): Setting {
  return scale(pattern, rule, truth, fallback);
}

/** Stricter when false. */
export function keptOff(pattern: string, fallback: Fallback = false, rule = "strictness-off"): Setting {
  return scale(pattern, rule, (text) => -truth(text), fallback);
}

export function floor(pattern: string, fallback: Fallback = ""): Setting {
  const strength = (text: string): number =>
    Number.parseFloat(text) || (text === "" || /^0/.test(text) ? -Infinity : Number.NaN);
  return scale(pattern, "threshold-lowered", strength, fallback);
}

export function retries(pattern: string): Setting {
  return scale(pattern, "retries-added", (text) => -Number(text || Number.NaN), 0);
}

/** The code with which a tool exits when it finds something. */
export function exitCode(pattern: string): Setting {
  return scale(pattern, "failure-ignored", (code) => (code === "0" ? 0 : 1), 1);
}
