import { isCode } from "../documents/code.js";
import { entriesOf, listOf, tableOf, textOf, valueAt } from "../documents/values.js";
import { groupBy } from "../source/lists.js";
import { isNotSource } from "../source/not-source.js";
import { isUnknown } from "./paths.js";
import type { Loosening, Setting } from "./tool.js";

/** The scope of rules that hold for every file. */
export const EVERYWHERE = "";

const LEVELS: Record<string, number> = {
  off: 0,
  allow: 0,
  info: 1,
  warn: 1,
  on: 2,
  error: 2,
  deny: 2,
  forbid: 2,
  0: 0,
  1: 1,
  2: 2,
};
const STATES = ["turned off", "lowered to a warning", "removed"];

function levelOf(setting: unknown): number | undefined {
  const level = valueAt(LEVELS, textOf(valueAt(setting, "level") ?? listOf(setting)[0]).toLowerCase());
  return typeof level === "number" ? level : undefined;
}

/** A rule that moves to another plugin or group keeps the end of its name. */
function shortName(rule: string): string {
  return rule.replace(/^.*[/:]/, "");
}

/** Lint rules, normalised to `rules: { [files]: { [rule]: severity } }`. */
export const severities: Setting = async (comparison) => {
  const { base, head, inherits, quote } = comparison;
  const index = (root: unknown): Map<string, { scope: string; rule: string; level: number | undefined }[]> => {
    const all = entriesOf(valueAt(root, "rules")).flatMap(([scope, rules]) =>
      entriesOf(rules).map(([rule, setting]) => ({ scope, rule, level: levelOf(setting) })),
    );
    return groupBy(
      all.filter(({ rule }) => !isCode(rule)),
      ({ rule }) => shortName(rule),
    );
  };
  const [before, after] = [index(base), index(head)];
  const isBroad = (scope: string): boolean => scope === EVERYWHERE || /^(\*\*\/)?\*\.[^.]+$/.test(scope);
  const lowered: { scope: string; rule: string; state: number }[] = [];

  for (const [name, settings] of after) {
    const old = before.get(name) ?? [];
    // Globs that were respelled or moved cover the same files.
    const moved = old.filter(({ scope }) => !settings.some((other) => other.scope === scope));
    for (const { scope, rule, level } of settings) {
      if (level === undefined || level === 2 || isNotSource(scope.replace(/^\0`|\/\$\{.*/g, ""))) continue;
      const same = old.filter((other) => other.scope === scope);
      const was =
        same.find((other) => other.rule === rule) ??
        same[0] ??
        moved.find((other) => other.level === level) ??
        old.find((other) => isBroad(other.scope));
      // A core rule is switched off for a plugin's version of it.
      if (settings.some((other) => other.scope === scope && other.rule !== rule && other.level === 2)) continue;
      // A rule that was not named had its preset's level, unless that preset is new too.
      if (was === undefined ? level === 0 && !inherits : level < (was.level ?? 0))
        lowered.push({ scope, rule, state: level });
    }
  }
  for (const [name, settings] of before) {
    const enforced = settings.find(({ level }) => level === 2);
    if (enforced === undefined || after.has(name) || isUnknown(["rules", enforced.scope, enforced.rule], comparison))
      continue;
    lowered.push({ ...enforced, state: 2 });
  }

  const plain = (rule: string): string => shortName(rule).replaceAll("-", "_");
  const wereOff = new Set(lowered.length > 0 ? (await comparison.ignoredElsewhere()).map(plain) : []);
  const lost = lowered.filter(({ rule, state }) => state !== 0 || !wereOff.has(plain(rule)));

  // One finding for each group of rules that changed alike.
  const byScope = [...groupBy(lost, ({ scope, state }) => `${state} ${scope}`).values()];
  const alike = groupBy(byScope, (group) => group.map(({ rule, state }) => `${state} ${rule}`).join());
  return [...alike.values()].map((groups): Loosening => {
    const rules = groups[0]?.map(({ rule }) => rule) ?? [];
    const state = groups[0]?.[0]?.state ?? 0;
    const scopes = groups.flatMap((group) => group[0]?.scope || []);
    const subject = rules.length === 1 ? `The rule ${quote(...rules)} is` : `The rules ${quote(...rules)} are`;
    return {
      rule: "rule-disabled",
      at: [...scopes.slice(0, 1), shortName(rules[0] ?? "")],
      side: state === 2 ? "base" : undefined,
      what: `${subject} ${STATES[state]}${scopes.length === 0 ? "" : ` for ${quote(...scopes)}`}`,
    };
  });
};

/** Gathers blocks of rules, later ones winning, into the shape that `severities` reads. */
export function rulesByScope(blocks: readonly { scopes: readonly string[]; rules: unknown }[]): unknown {
  const scoped = blocks.flatMap(({ scopes, rules }) =>
    (scopes.length === 0 ? [EVERYWHERE] : scopes).map((scope) => ({
      scope,
      rules: isCode(rules) ? { [rules]: true } : tableOf(rules),
    })),
  );
  const groups = [...groupBy(scoped, ({ scope }) => scope)];
  return Object.fromEntries(
    groups.map(([scope, group]) => [scope, Object.fromEntries(group.flatMap(({ rules }) => Object.entries(rules)))]),
  );
}
