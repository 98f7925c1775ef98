import { splitLines } from "../../../src/sdk/builtin.js";
import { textOf, without } from "../documents/values.js";
import { append } from "../source/lists.js";
import { type Command, commandsOf } from "./commands.js";
import type { Scripts } from "./scripts.js";
import { PLAIN_SHELL, withOptions } from "./shells.js";

export const MAKEFILE = /(^|\/)(GNUm|M|m)akefile$/;
const ASSIGNMENT = /^(?:export |override )?(\.?\w+)\s*(:{0,3}|[?+])=\s*((?:\\.|[^#\\]){0,500})(?:#.*)?$/;
const RULE = /^([^\s:=#][^:=#]*)(::?)(?!=)([^#;=]*)(?:;(.*)|#.*)?$/;
const LOOP = /^\$\(foreach (\w+),([^,]*),((?:(?!\sexit\b)[^|;])*)$/;

/** Whether one `$(foreach ...)` runs every command of another over the same list, whatever its variable is called. */
export function coversLoop(old: string, now: string): boolean {
  const [before, after] = [old, now].map((text) => {
    const [, variable, list, body] = LOOP.exec(text) ?? [];
    const commands = body?.replace(new RegExp(`\\$${variable}\\b`, "g"), "$").split(/&&|[()]/);
    return commands?.map((command) => `${list} ${command.trim()}`);
  });
  return before !== undefined && after !== undefined && without(before, after).length === 0;
}

export function makeTargets(makefile: unknown): Scripts {
  const lines = linesOf(textOf(makefile));
  const variables = variablesIn(lines);
  const expand = (text: string): string =>
    text.replace(/\$\$|\$[({](\w+)[)}]/g, (whole, name?: string) =>
      name ? (variables.get(name) ?? `$${name}`) : whole.slice(1),
    );
  const flags = variables.get(".SHELLFLAGS") ?? (lines.some((line) => /^\.POSIX *:/.test(line)) ? "-ec" : "-c");
  const shell = withOptions(PLAIN_SHELL, `${variables.get("SHELL")} ${flags}`.split(/\s+/));
  const ignored = lines.flatMap((line) => /^\.IGNORE\s*:([^#]*)/.exec(line)?.[1]?.trim().split(/\s+/) ?? []);
  const ignoresAll =
    ignored.includes("") || /(^|\s)(-[a-z]?i[a-z]?|--ignore-errors)\b/.test(variables.get("MAKEFLAGS") ?? "");
  // Where nothing is conditional, a later recipe takes the place of an earlier one.
  const overrides = !lines.some((line) => /^\s*ifn?(eq|def)\b/.test(line));

  const [needs, recipes] = [new Map<string, Command[]>(), new Map<string, Command[]>()];
  let targets: string[] = [];
  let replaces = false;
  const addRecipe = (line: string): void => {
    const [prefix = ""] = /^[\s@+-]*/.exec(line) ?? [];
    const commands = commandsOf(expand(line.slice(prefix.length)), shell);
    for (const name of targets) {
      if (replaces) recipes.delete(name);
      const ignores = ignoresAll || prefix.includes("-") || ignored.includes(name);
      for (const command of commands) append(recipes, name, { ...command, masked: command.masked || ignores });
    }
    replaces = false;
  };
  for (const line of lines) {
    if (line.startsWith("\t")) addRecipe(line);
    const [, names, colons, needed = "", recipe] = RULE.exec(line) ?? [];
    if (names === undefined) continue;
    targets = names.trim().split(/\s+/);
    replaces = overrides && colons === ":";
    const calls = (expand(needed).match(/[^\s|]+/g) ?? []).map((need) => ({ words: ["make", need], masked: false }));
    for (const name of targets) needs.set(name, [...(needs.get(name) ?? []), ...calls]);
    if (recipe) addRecipe(recipe);
  }
  const commands = new Map([...needs].map(([name, calls]) => [name, [...calls, ...(recipes.get(name) ?? [])]]));
  return { noun: "target", at: (name) => [`${name}:`], commands };
}

/** The logical lines, each line of a recipe behind a tab. Under `.ONESHELL` a whole recipe is one line. */
function linesOf(makefile: string): string[] {
  const prefix = /^\.RECIPEPREFIX *:?= *(\S)/m.exec(makefile)?.[1] ?? "\t";
  const isOneShell = /^\.ONESHELL *:/m.test(makefile);
  const lines: string[] = [];
  for (const given of splitLines(makefile.replace(/\\\r?\n/g, " "))) {
    const line = given.startsWith(prefix) ? `\t${given.slice(1)}` : given;
    if (isOneShell && line.startsWith("\t") && lines.at(-1)?.startsWith("\t"))
      lines.push(`${lines.pop()}\n${line.replace(/^[\s@+-]*/, "")}`);
    else lines.push(line);
  }
  return lines;
}

function variablesIn(lines: readonly string[]): Map<string, string> {
  const variables = new Map([["MAKE", "make"]]);
  for (const [, name = "", sign, value = ""] of lines.map((line) => ASSIGNMENT.exec(line) ?? []))
    variables.set(name, sign === "+" ? `${variables.get(name) ?? ""} ${value}`.slice(0, 2000) : value);
  return variables;
}
