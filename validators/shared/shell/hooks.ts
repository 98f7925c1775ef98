import { posix } from "node:path";
import { parseDocument } from "../documents/document.js";
import { listOf, textOf, textsOf, valueAt } from "../documents/values.js";
import { checksOf, programOfAction, sessionOf, workOf } from "./checks.js";
import { wordsIn } from "./commands.js";
import type { Project, Run } from "./project.js";

/** pre-commit, prek, and the actions that run either. */
export const RUNS_HOOKS = /^pre-commit\/action$|^([\w-]+\/(actions?-|run-)?)?pre(-commit|k)(-uv)?(-action)?$/;
const TAKES_VALUE = /^(-[cCso]|--(config|cd|color|skip|(hook-)?stage|(from|to)-ref|source|origin|directory))$/;

export interface Hook {
  /** Its id first, then its alias. */
  names: string[];
  command: string;
  /** Empty for all. */
  stages: string[];
  /** No stage or pattern of the project's limits it. */
  isForAll: boolean;
}

export function runsHooks({ check }: Pick<Run, "check">): boolean {
  return RUNS_HOOKS.test(check?.tool ?? "");
}

export async function hooksIn(project: Project, folder = "."): Promise<Hook[]> {
  const path = posix.join(folder, ".pre-commit-config.yaml");
  const { value } = await parseDocument(path, (await project.read(path)) ?? "");
  return listOf(valueAt(value, "repos"))
    .flatMap((repo) => listOf(valueAt(repo, "hooks")))
    .map((hook) => ({
      names: textsOf([valueAt(hook, "id"), valueAt(hook, "alias")]),
      command: textOf(valueAt(hook, "entry") ?? valueAt(hook, "id")),
      stages: textsOf(listOf(valueAt(hook, "stages"))),
      isForAll: ["stages", "files", "exclude"].every((key) => !valueAt(hook, key)),
    }));
}

/** The hooks that a run names, and those that it leaves out. It runs all others when it names none. */
export function selectionOf({ check, variables = {} }: Run): { chosen: string[]; skipped: string[] } {
  const words = (check?.args ?? []).flatMap((word) => word.split("="));
  const files = words.indexOf("--files");
  const chosen = words
    .slice(0, files === -1 ? undefined : files)
    .filter((word, at) => !/^(-|run$)|\$/.test(word) && !TAKES_VALUE.test(words[at - 1] ?? ""));
  const lists = [variables.SKIP, variables.PREK_SKIP, ...words.filter((_, at) => words[at - 1] === "--skip")];
  return { chosen, skipped: lists.join().match(/[\w.-]+/g) ?? [] };
}

export function runsHook(run: Run, { names }: Pick<Hook, "names">): boolean {
  if (!runsHooks(run)) return false;
  const { chosen, skipped } = selectionOf(run);
  const isAmong = (list: readonly string[]): boolean => names.some((name) => list.includes(name));
  return !isAmong(skipped) && (chosen.length === 0 || isAmong(chosen));
}

/** Git's hooks are named with or without their `pre-`. */
export function reachesStageOf({ check }: Run, { stages }: Hook): boolean {
  const stage = /--(?:hook-)?stage[ =](?:pre-)?(\S+)/.exec(check?.args.join(" ") ?? "")?.[1] ?? "commit";
  return stages.length === 0 || stage.includes("$") || stages.some((one) => one.replace(/^pre-/, "") === stage);
}

/** Whether a step runs by itself what a hook would. Ruff's formatter is a hook of its own. */
export function runsProgramOf({ check }: Run, { names: [id = ""], command }: Pick<Hook, "names" | "command">): boolean {
  if (check === undefined) return false;
  if (checksOf({ words: wordsIn(command) }).some((own) => workOf(own) === workOf(check))) return true;
  const work = sessionOf(check) ?? (check.tool === "ruff" ? workOf(check) : check.tool);
  const program = programOfAction(work).replace(/^(cargo|run) /, "");
  return isHookFor({ command: id.replace(/-(full|py|system)$/, "") }, program.replace(" ", "-"));
}

/** Whether a hook runs this program. */
export function isHookFor({ command }: Pick<Hook, "command">, program: string): boolean {
  return ` ${command} `.replace("-check ", " ").includes(` ${program} `);
}
