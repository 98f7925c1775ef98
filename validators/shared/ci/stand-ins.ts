import { textOf, valueAt } from "../documents/values.js";
import { programOfAction } from "../shell/checks.js";
import { runsHooks, runsProgramOf, selectionOf } from "../shell/hooks.js";
import type { Run } from "../shell/project.js";
import { expressionOf } from "./conditions.js";
import { canBlock } from "./gating.js";
import type { Task } from "./pipeline.js";

const PLATFORM = /\b(matrix\.[\w.-]+|runner\.os)/g;

/** Whether a new run of pre-commit may do a removed check's work. Its hooks seldom run tests. */
export function mayBeHook({ check }: Task, run: Run): boolean {
  const { family, tool = "" } = check ?? {};
  const isTestRunner = family === "test" && !/^[tn]ox$/.test(tool);
  const isAkin = [family, "any"].includes(run.check?.family) || family === "any";
  return isAkin && !isTestRunner && !selectionOf(run).skipped.includes(programOfAction(tool));
}

/** Whether steps run by themselves each hook that a removed run of pre-commit named. */
export function runEachHookOf(gone: Task, tasks: readonly Task[]): boolean {
  const ids = runsHooks(gone) ? selectionOf(gone).chosen : [];
  const isRun = (id: string): boolean =>
    tasks.some((task) => canBlock(task) && runsProgramOf(task, { names: [id], command: id }));
  return ids.length > 0 && ids.every(isRun);
}

/** Whether a step for some of a job's runs gave way to its sibling for the others, which now runs for all. */
export function takesOverVariant(gone: Task, [old, task]: readonly [Task, Task]): boolean {
  if (old.job !== gone.job || old.check?.family !== gone.check?.family || task.step.if || !canBlock(task)) return false;
  // Two scripts of the project are two suites.
  if ([gone, old].every(({ check }) => check?.tool.startsWith("run ")) && gone.check?.tool !== old.check?.tool)
    return false;
  const [own = "", other = ""] = [gone, old].map(({ step }) => expressionOf(step.if));
  return own !== other && (own.match(PLATFORM) ?? []).some((name) => other.includes(name));
}

/** Whether a command takes from a variable the word that made it a check, as `cargo $task` may take `test`. */
export function isChosenByVariable(gone: Task, { text, check, job, step }: Task): boolean {
  const [before = [], after = []] = [gone.text, text].map((command) => command.split(" "));
  const at = after.findIndex((word, index) => word !== before[index]);
  const [word, variable = ""] = [before[at], after[at]];
  if (check || word === undefined || !variable.startsWith("$")) return false;
  const values = JSON.stringify([
    job.settings.strategy,
    job.settings.env,
    step.env,
    valueAt(job.pipeline.document.value, "env"),
  ]);
  return values.includes(`"${word}"`) || textOf(step.run).includes(`'${word}'`);
}
