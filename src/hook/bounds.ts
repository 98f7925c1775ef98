import { expandScope } from "../model/scope.js";
import type { Task } from "../model/task.js";
import type { PluginHost } from "../plugins/host.js";
import { entryFor } from "../policy/entry.js";
import type { Entry, Policy } from "../policy/types.js";
import type { Rules } from "./snapshot.js";

export type ScopeRules = Pick<Rules, "scope" | "scopes">;

/** A command or a plugin that takes over a built-in's id may judge quite otherwise. */
export function isBuiltIn({ id, use = id, command }: Entry, plugins: PluginHost): boolean {
  return command === undefined && !plugins.validators.has(use);
}

export function scopeRulesOf(policy: Policy, plugins: PluginHost): ScopeRules {
  const entry = entryFor(policy, "boundary:scope");
  const allow = [entry.options.allow].flat().filter((glob) => typeof glob === "string");
  // `preset: none` lists no entry, and a scope that was set for the session should hold even then.
  const isScoped =
    (entry.enabled || !policy.entries.has(entry.id)) &&
    entry.level.agent === "fail" &&
    !entry.reportOnly &&
    isBuiltIn(entry, plugins);
  return { scopes: policy.scopes, scope: isScoped ? { allow, paths: entry.paths } : undefined };
}

/** Lists of globs, the task's before the policy's. A write must be inside each one. */
export function boundsOf(rules: ScopeRules, { scope, scopeLimits = [] }: Task): string[][] {
  if (rules.scope === undefined) return [];
  const asked = [scope, ...scopeLimits].map((typed) => expandScope(typed, rules.scopes));
  return [...asked, rules.scope.allow].filter((globs) => globs.length > 0);
}
