import { isDeepStrictEqual } from "node:util";
import { type Place, placeText, policyError } from "./errors.js";
import { type Layer, STAMP_KEYS } from "./layer.js";
import type { Merged } from "./merge.js";
import { effectiveValue, fits, tightens } from "./tightening.js";
import { branchAt, leavesOf, type Path, put, settingAt, type Tree } from "./tree.js";

/** Nothing is loosened by taking either side's value. */
const HARMLESS = ["validators.*.allowOverride", "validators.*.skill", "validators.*.timeout", "preset"];

/**
 * An org policy that the repository chose with `extends` may be the real org's or a stand-in, so neither it nor
 * --managed-file may loosen the other. This makes the file's `locked` as strict as both, or refuses the two.
 * It gives the validators that the org has sealed and turned on.
 */
export function keepOrgLocks(state: Merged, file: Layer, locked: Tree): string[] {
  const { tree, outsideLocks, sealedBy, ignored } = state;
  const orgOf = (path: Path): Layer | undefined =>
    outsideLocks.findLast((org) => settingAt(org.locked, path) !== undefined)?.layer;
  const keep = (path: Path, org: Layer): void => {
    const [theirs, ours] = [effectiveValue(tree, path), effectiveValue(locked, path)];
    if (fits(path, HARMLESS) || isDeepStrictEqual(theirs, ours) || isStricter(path, ours, theirs)) return;
    const [kept, setting] = [settingAt(tree, path), settingAt(locked, path)];
    if (!isStricter(path, theirs, ours)) {
      const there = placeText(org.document.placeOf(path));
      const fix = "Make the two agree, or give this file's validator an id of its own with `use`.";
      throw lockConflict(file.document.placeOf(path), `${path.join(".")} is locked differently at ${there}`, fix);
    }
    if (setting && setting.layer !== "default") ignored.push({ path, setting, lockedBy: org });
    if (kept) put(locked, path, kept);
    else branchAt(locked, path.slice(0, -1)).delete(path.at(-1) ?? "");
  };

  const validators = branchAt(locked, ["validators"]);
  const isOn = (side: Tree, id: string): unknown => settingAt(side, ["validators", id, "enabled"])?.value;
  // A folder of the repository's own is no match for the file, where both turn a validator on.
  const sealed = [...sealedBy].filter(([id, { home }]) => isOn(tree, id) && !(home.inRepository && isOn(locked, id)));
  for (const [id, org] of sealed) {
    state.closedTo.set(id, file.home.authority);
    const path = ["validators", id];
    const setting = settingAt(locked, [...path, "enabled"]);
    if (setting?.value) {
      for (const [leaf] of [locked, tree].flatMap((side) => leavesOf(branchAt(side, path), path))) keep(leaf, org);
    } else {
      if (setting) ignored.push({ path, setting, lockedBy: org });
      validators.delete(id);
    }
  }
  for (const [path] of leavesOf(locked)) {
    const org = path[0] === "validators" || fits(path, STAMP_KEYS) ? undefined : orgOf(path);
    if (org) keep(path, org);
  }
  return sealed.map(([id]) => id);
}

function isStricter(path: Path, value: unknown, other: unknown): boolean {
  if (fits(path, ["validators.*.paths"])) return value === undefined;
  return value !== undefined && tightens(path, value, other);
}

export function lockConflict(place: Place, what: string, fix: string): Error {
  return policyError(
    place,
    `${what}, in a policy that the repository extends. Neither may loosen the other.`,
    `${fix} If that is your org's policy, name it with --org-policy and it wins.`,
    "conflicting-locks",
  );
}
