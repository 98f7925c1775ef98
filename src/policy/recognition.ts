import { isDeepStrictEqual } from "node:util";
import type { WrittenPolicy } from "./schema.js";
import { resolveLoop } from "./sections/loop.js";
import { branchAt, type Path, put, type Setting, settingAt, type Tree, valuesOf } from "./tree.js";

const KEYS = ["logins", "branchPrefixes", "emails"] as const;

/**
 * Levels and agent lists depend on who wrote a change. So under managed policy a profile may recognise more, but may
 * neither forget its own accounts nor claim another's. Mends the tree, and returns the settings that it overruled.
 */
export function keepRecognition(tree: Tree, locked: Tree): [Path, Setting][] {
  const names = [...branchAt(tree, ["agents"]).keys()];
  if (names.length === 0) return [];
  const known = resolveLoop(valuesOf(locked) as WrittenPolicy).agents;
  const overruled: [Path, Setting][] = [];
  for (const name of names) {
    for (const key of KEYS) {
      const path = ["agents", name, key];
      const setting = settingAt(tree, path);
      if (setting === undefined || settingAt(locked, path)) continue;
      const given = setting.value as string[];
      const others = Object.values(known).flatMap((profile) => (profile.name === name ? [] : profile[key]));
      const free = given.filter(
        (mark) => !others.some((other) => overlap(key, mark.toLowerCase(), other.toLowerCase())),
      );
      const value = [...new Set([...free, ...(known[name]?.[key] ?? [])])];
      if (isDeepStrictEqual(value, given)) continue;
      put(tree, path, { ...setting, value });
      if (free.length < given.length || given.length === 0) overruled.push([path, setting]);
    }
  }
  return overruled;
}

function overlap(key: (typeof KEYS)[number], first: string, second: string): boolean {
  if (key === "logins") return first.replace("[bot]", "") === second.replace("[bot]", "");
  const holds = key === "emails" ? "endsWith" : "startsWith";
  return first[holds](second) || second[holds](first);
}
