import { posix } from "node:path";
import { pathMatcher } from "../../model/globs.js";
import type { ToolPermissions } from "../../policy/sections/session.js";
import { textAt } from "../payload.js";
import { texts } from "../shell/command.js";
import { filesRead } from "../shell/reads.js";
import { type Action, shown, targetsOf, type Whereabouts } from "../targets.js";
import { fitsWildcard, isToolNamed } from "../tools/names.js";

export interface Permission {
  answer: "ask" | "deny";
  rule: string;
}

const RULE = /^([^(]+)(?:\((.*)\))?$/s;

/** `deny` wins over `ask`, and either over `allow`, which only exempts from a bare `*`. */
export function permissionFor(
  permissions: ToolPermissions,
  action: Action,
  where: Whereabouts,
): Permission | undefined {
  const { allow = [], ask = [], deny = [] } = permissions;
  const naming = (rules: string[]): string | undefined =>
    rules.find((rule) => rule.trim() !== "*" && (fits(rule, action).includes(true) || fitsFiles(rule, action, where)));
  const [denied, asked] = [naming(deny), naming(ask)];
  if (denied) return { answer: "deny", rule: denied };
  if (asked) return { answer: "ask", rule: asked };
  if (isAllowed(allow, action)) return undefined;
  if (deny.includes("*")) return { answer: "deny", rule: "*" };
  return ask.includes("*") ? { answer: "ask", rule: "*" } : undefined;
}

/** Every part of the call is. Allowing one command does not allow the files that its output is sent to. */
function isAllowed(rules: readonly string[], action: Action): boolean {
  const allowed = rules.map((rule) => fits(rule, action));
  if (!subjectsOf(action).every((_, index) => allowed.some((fitted) => fitted[index]))) return false;
  const { tool, commands } = action;
  const outputs = new Set(commands.flatMap((command) => texts(command.outputs)));
  const writes = action.writes.filter(({ edit, inside }) => outputs.has(edit.path) && inside !== undefined);
  if (writes.length === 0 || rules.some((rule) => isToolNamed(rule, tool))) return true;
  return isAllowed(rules, { tool: { ...tool, name: "write", kind: "write" }, commands: [], reads: [], writes });
}

/** Each command of a shell line, each path of a read or a write, or what another tool is pointed at. */
function subjectsOf({ tool, commands, writes, reads }: Action): string[] {
  const subjects =
    tool.kind === "shell"
      ? commands.filter(({ name }) => name !== "").map(({ name, args }) => [name, ...texts(args)].join(" "))
      : [...writes, ...reads].map(shown);
  return subjects.length > 0 ? subjects : [textAt(tool.input, "url", "query", "subagent_type") ?? ""];
}

function fits(rule: string, action: Action): boolean[] {
  const [, names = "", pattern] = RULE.exec(rule.trim()) ?? [];
  const { tool } = action;
  return subjectsOf(action).map((subject) => {
    if (!isToolNamed(names, tool)) return false;
    if (pattern === undefined) return true;
    if (tool.kind === "read" || tool.kind === "write") return fitsPath(pattern, subject);
    // `npm publish *` and `npm publish:*` cover the bare command too.
    const words = pattern.replace(/:\*$/, " *");
    return fitsWildcard(words, subject) || fitsWildcard(words.replace(/ \*$/, ""), subject);
  });
}

/** A rule about reading or writing a file also holds for a shell line that plainly does so. */
function fitsFiles(rule: string, { tool, commands, writes }: Action, where: Whereabouts): boolean {
  const [, names = "", pattern] = RULE.exec(rule.trim()) ?? [];
  if (tool.kind !== "shell" || pattern === undefined) return false;
  const isFor = (kind: "read" | "write"): boolean => isToolNamed(names, { ...tool, name: kind, kind });
  const reads = isFor("read") ? commands.flatMap(filesRead).flatMap(({ path }) => targetsOf(path, where)) : [];
  return [...reads, ...(isFor("write") ? writes : [])].some((target) => fitsPath(pattern, shown(target)));
}

/** A pattern with no slash holds in every folder. */
function fitsPath(pattern: string, path: string): boolean {
  const matches = pathMatcher([pattern]);
  return matches(path.replace(/^\//, "")) || (!pattern.includes("/") && matches(posix.basename(path)));
}
