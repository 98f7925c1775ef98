import { familyOfProgram, isChore } from "../shell/checks.js";
import type { Project, Projects } from "../shell/project.js";
import { pairUp, type Succession } from "../shell/succession.js";
import type { Task } from "./pipeline.js";

/** A known program, as against a script or a step that is only named like a check. */
function isProgram({ check, text }: Task): boolean {
  return (
    check !== undefined &&
    check.family !== "any" &&
    !/^(run |tox|nox|rake|pre-commit|prek)/.test(check.tool) &&
    (check.tool !== text || familyOfProgram(text) !== undefined)
  );
}

/** Each command of a script takes the place of the task that calls it. */
async function resolved(tasks: readonly Task[], project: Project): Promise<Task[]> {
  const all = tasks.map(async (task) =>
    (await project.resolve(task)).map((run) =>
      run === task ? task : { ...task, check: undefined, delegates: false, ...run },
    ),
  );
  return (await Promise.all(all)).flat();
}

/**
 * What became of the checks behind commands that gave way to others, where either calls a script.
 * A check is `gone` only when all that the new commands run is in sight.
 */
export async function throughScripts(
  olds: readonly Task[],
  news: readonly Task[],
  { base, head }: Projects,
  inJob: (task: Task, name?: string) => string,
): Promise<Succession<Task>> {
  const [before, after] = await Promise.all([resolved(olds, base), resolved(olds.length > 0 ? news : [], head)]);
  const direct = new Set([...olds, ...news]);
  const toolOf = ({ folder, check }: Task): string => (check ? `${folder} ${check.tool}` : "");
  const keys = [(task: Task): string => `${task.folder} ${task.text}`, toolOf];
  const { pairs, gone, added } = pairUp(
    before.filter((task) => isProgram(task) && !task.masked),
    after.toSorted((one, other) => Number(one.masked) - Number(other.masked)),
    [...keys.map((key) => (task: Task) => inJob(task, key(task))), ...keys],
  );
  const isUnknown = (task: Task): boolean =>
    !isProgram(task) && (task.check !== undefined || task.delegates || !(direct.has(task) || isChore(task.text)));
  const isRouted = !news.every((task) => after.includes(task));
  const hasSuccessor = ({ check }: Task): boolean =>
    added.some((task) => !task.masked && task.check?.family === check?.family) ||
    pairs.some(([, task]) => task.check?.tool === check?.tool);
  return {
    pairs: pairs.filter((pair) => !pair.every((task) => direct.has(task))),
    gone: isRouted && !after.some(isUnknown) ? gone.filter((task) => !hasSuccessor(task)) : [],
    added,
  };
}
