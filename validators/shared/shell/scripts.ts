import { entriesOf, textOf, valueAt } from "../documents/values.js";
import { type Check, checksOf, optionalScriptOf, scriptsRunBy } from "./checks.js";
import { type Command, commandsOf, doesWork, wordsIn } from "./commands.js";
import { PLAIN_SHELL } from "./shells.js";
import { packagesOf } from "./workspaces.js";

/** A package's scripts or a makefile's targets, each with its commands. */
export interface Scripts {
  noun: string;
  at(name: string): string[];
  commands: ReadonlyMap<string, Command[]>;
}

/** A command that does work, once for each check that it runs. */
export interface Step extends Command {
  text: string;
  check?: Check;
}

export interface ScriptStep extends Step {
  /** The script that holds it. */
  owner: string;
}

const FLAG_VARIABLES: [RegExp, string][] = [
  [/^py\.?test$/, "PYTEST_ADDOPTS"],
  [/^go test$/, "GOFLAGS"],
  [/^mvn$/, "MAVEN_ARGS"],
];
const OTHER_FOLDER = /^(nx$|(-[Cfw]|--(prefix|dir|directory|cwd|file))\b)/;

export function packageScripts(manifest: unknown): Scripts {
  const scripts = entriesOf(valueAt(manifest, "scripts"));
  const commands = new Map(scripts.map(([name, line]) => [name, commandsOf(textOf(line), PLAIN_SHELL)]));
  return { noun: "script", at: (name) => ["scripts", `"${name}"`], commands };
}

export function stepsIn(command: Command): Step[] {
  if (!doesWork(command)) return [];
  const step = { ...command, text: command.words.join(" ") };
  const checks = checksOf(command).map((check) => {
    const flags = command.variables?.[FLAG_VARIABLES.find(([tools]) => tools.test(check.tool))?.[1] ?? ""];
    return flags ? { ...check, args: [...check.args, ...wordsIn(flags)] } : check;
  });
  return checks.length === 0 ? [step] : checks.map((check) => ({ ...step, check }));
}

/** What a script really runs, through the other scripts that it calls. */
export function stepsOf(scripts: Scripts, owner: string, seen = new Set([owner])): ScriptStep[] {
  return (scripts.commands.get(owner) ?? []).flatMap(
    (command) => stepsCalledBy(command, scripts, seen) ?? stepsIn(command).map((step) => ({ ...step, owner })),
  );
}

/** Undefined unless the command calls some of these scripts, and nothing else. */
export function stepsCalledBy(command: Command, scripts: Scripts, seen = new Set<string>()): ScriptStep[] | undefined {
  const { names: given, args } = scriptsRunBy(command);
  // npm-run-all takes `lint:*` for each script that starts so.
  const names = given.flatMap((name) => {
    const start = /^(.+:)\*+$/.exec(name)?.[1];
    return start ? [...scripts.commands.keys()].filter((other) => other.startsWith(start)) : name;
  });
  const isOwn =
    names.length > 0 &&
    names.every((name) => scripts.commands.has(name) || name === optionalScriptOf(command)) &&
    packagesOf(command.words).length === 0 &&
    !command.words.some((word) => OTHER_FOLDER.test(word));
  if (!isOwn) return undefined;
  return names
    .filter((name) => !seen.has(name) && seen.add(name))
    .flatMap((name) => stepsOf(scripts, name, seen))
    .map((step) => ({
      ...step,
      masked: step.masked || command.masked,
      variables: { ...command.variables, ...step.variables },
      check: step.check && { ...step.check, args: [...step.check.args, ...args] },
    }));
}

/** The checks, other than tests, that a package manager runs before and after a script. Not every manager does. */
export function hooksOf(scripts: Scripts, name: string): ScriptStep[] {
  return (scripts.noun === "script" ? [`pre${name}`, `post${name}`] : [])
    .flatMap((hook) => stepsOf(scripts, hook))
    .filter(({ check }) => check && check.family !== "test");
}
