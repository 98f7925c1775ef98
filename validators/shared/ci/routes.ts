import { isDeepStrictEqual } from "node:util";
import type { Quote } from "../documents/quote.js";
import { without } from "../documents/values.js";
import { familyOfProgram, isChore, isOnlyLayout, workOf } from "../shell/checks.js";
import type { Project, Projects } from "../shell/project.js";
import { pairUp, type Succession } from "../shell/succession.js";
import { canBlock } from "./gating.js";
import { type Task, variablesOf } from "./pipeline.js";
import { coversCheck } from "./repeats.js";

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
export async function resolved(tasks: readonly Task[], project: Project): Promise<Task[]> {
  const all = tasks.map(async (task) =>
    (await project.resolve(task)).map((run) =>
      run === task ? task : { ...task, check: undefined, delegates: false, ...run },
    ),
  );
  return (await Promise.all(all)).flat();
}

/** The new checks that do no more than one which their job runs anyway. */
async function repeatsAmong(
  added: readonly Task[],
  news: readonly Task[],
  head: Project,
  quote: Quote,
): Promise<Task[]> {
  const jobs = [...new Set(added.map(({ job }) => job))];
  const kept = await resolved(
    without(
      jobs.flatMap(({ tasks }) => tasks),
      news,
    ).filter(canBlock),
    head,
  );
  const repeats = (task: Task, other: Task): boolean =>
    task.job === other.job &&
    task.folder === other.folder &&
    !!task.check &&
    !!other.check &&
    coversCheck(task.check, other.check, quote) &&
    isDeepStrictEqual(variablesOf(task), variablesOf(other));
  return added.filter((task) => kept.some((other) => repeats(task, other)));
}

/**
 * What became of the checks behind commands that gave way to others, where either calls a script.
 * Neither a repeat nor a formatter in a linter's place is a successor. A check is `gone` only when all that the new commands run is in sight.
 */
export async function throughScripts(
  olds: readonly Task[],
  news: readonly Task[],
  { base, head }: Projects,
  inJob: (task: Task, name?: string) => string,
  quote: Quote,
): Promise<Succession<Task>> {
  const [before, after] = await Promise.all([resolved(olds, base), resolved(olds.length > 0 ? news : [], head)]);
  const direct = new Set([...olds, ...news]);
  const toolOf = ({ folder, check }: Task): string => (check ? `${folder} ${workOf(check)}` : "");
  const keys = [(task: Task): string => `${task.folder} ${task.text}`, toolOf];
  const { pairs, gone, added } = pairUp(
    before.filter((task) => isProgram(task) && !task.masked),
    after.toSorted((one, other) => Number(one.masked) - Number(other.masked)),
    [...keys.map((key) => (task: Task) => inJob(task, key(task))), ...keys],
  );
  const isUnknown = (task: Task): boolean =>
    !isProgram(task) && (task.check !== undefined || task.delegates || !(direct.has(task) || isChore(task.text)));
  const isRouted = !news.every((task) => after.includes(task));
  const repeats = new Set(gone.length > 0 ? await repeatsAmong(added.filter(isProgram), news, head, quote) : []);
  const isHollow = ({ check }: Task, task: Task): boolean =>
    isOnlyLayout(check, task.check) || (repeats.has(task) && workOf(check) !== workOf(task.check));
  const isAkin = (old: Task, task: Task): boolean => !task.masked && task.check?.family === old.check?.family;
  const isLost = (old: Task): boolean =>
    (isRouted || after.some((task) => isAkin(old, task) && isHollow(old, task))) &&
    !added.some((task) => isAkin(old, task) && !isHollow(old, task)) &&
    !pairs.some(([, task]) => workOf(task.check) === workOf(old.check));
  return {
    pairs: pairs.filter((pair) => !pair.every((task) => direct.has(task))),
    gone: after.some(isUnknown) ? [] : gone.filter(isLost),
    added,
  };
}
