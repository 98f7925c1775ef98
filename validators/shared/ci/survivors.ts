import { lazy } from "../../../src/sdk/builtin.js";
import { parseDocument } from "../documents/document.js";
import type { Quote } from "../documents/quote.js";
import { valueAt, without } from "../documents/values.js";
import { type Check, isChore, programOfAction } from "../shell/checks.js";
import { flagChanges } from "../shell/flags.js";
import { hooksIn, isHookFor, runsHook, runsHooks } from "../shell/hooks.js";
import { type Projects, type Run, withoutComments } from "../shell/project.js";
import { dropAbsentScripts } from "./absent-scripts.js";
import { type Entry, platformsOf, spellingsOf } from "./cells.js";
import { canBlock } from "./gating.js";
import { isPipeline } from "./paths.js";
import { gatingEvents, type Job, pipelineOf, type Task } from "./pipeline.js";
import { coversCheck, isPortable, runsAlike, runsAsOften } from "./repeats.js";
import type { Retirements } from "./retired.js";
import { isOlder, isSameVersion, restates, unversioned } from "./versions.js";

/** Each lost check is held against each that stays. Past this, the rest count as lost. */
const MAX_COMPARISONS = 50_000;

/** A task of the head that can fail a run, with itself and all that it calls. */
interface Survivor {
  task: Task;
  runs: Run[];
}

/** Tells whether the head's CI still runs a check: as it was, inside a script, or as a part of another tool. */
export class Survivors {
  #comparisons = 0;

  readonly #known = lazy(() => new Set(this.formers?.flatMap((job) => job.tasks.flatMap(spellingsOf))));

  readonly #hooks = lazy(() => hooksIn(this.projects.head));

  private constructor(
    readonly all: readonly Survivor[],
    readonly projects: Projects,
    readonly quote: Quote,
    /** The jobs of the base, where the change edits a pipeline. */
    readonly formers?: readonly Job[],
  ) {}

  /** `changed` are the jobs of the pipelines that were read already, on each side. */
  static async inHead(projects: Projects, quote: Quote, changed?: { base: Job[]; head: Job[] }): Promise<Survivors> {
    const { change, read } = projects.head;
    const others: Job[] = [];
    const paths = (await change.list("head")).filter(isPipeline);
    for (const path of without(paths, changed ? change.files.map((file) => file.path) : []))
      others.push(...pipelineOf(path, path, await parseDocument(path, (await read(path)) ?? "")).jobs);
    await dropAbsentScripts(others, change, "head");
    const tasks = [...(changed?.head ?? []), ...others].flatMap((job) => job.tasks.filter(canBlock));
    const all = tasks.map(async (task) => {
      const inner = await projects.head.inside(task);
      return { task, runs: [task, ...inner.filter(({ masked }) => !masked)] };
    });
    return new Survivors(await Promise.all(all), projects, quote, changed && [...changed.base, ...others]);
  }

  /** Whether every pull request runs what a script no longer does. */
  run(run: Run): Promise<boolean> {
    return this.#isAmong(run, this.all.filter(isForAll), () => true);
  }

  /** All that every pull request runs. */
  runsForAll(): Run[] {
    return this.all.filter(isForAll).flatMap(({ runs }) => runs);
  }

  /** Whether a run fails when this shell script does. */
  async dependOn(path: string): Promise<boolean> {
    for (const { task } of this.all) if (await this.projects.head.reaches(task, path)) return true;
    return false;
  }

  /** Whether a check still runs elsewhere, for the same pull requests and, where it matters, on the same platforms. */
  async repeat(old: Task, retirements: Retirements, counts = (_task: Task): boolean => true): Promise<boolean> {
    this.#comparisons += this.all.length;
    if (this.#comparisons > MAX_COMPARISONS) return false;
    const survivors = this.all.filter(({ task }) => counts(task) && runsAsOften(old, task, this.quote));
    if (survivors.some(({ task }) => wasForOldVersion(old, task, retirements))) return true;
    if (survivors.some(({ task }) => this.#tookIn(old, task))) return true;
    const isAlike = (task: Task, portable: boolean): boolean =>
      runsAlike(old, task, portable, this.#platformsFor(old, task, retirements));
    if (await this.#isAmong(old, survivors, isAlike)) return true;
    const inner = (await this.projects.base.inside(old)).filter(({ check, text }) => check || !isChore(text));
    for (const run of inner) if (!(await this.#isAmong(run, survivors, isAlike))) return false;
    return inner.length > 0;
  }

  /** What a task runs on, with the versions of another that it need not run on: those it moved on from, and the unsupported. */
  #platformsFor(old: Task, { job }: Task, retirements: Retirements): Entry[] {
    const own = platformsOf(job);
    const values = own.map(([, value]) => value);
    const former = this.#formerOf(job);
    const isOutgrown = ([axis, value]: Entry): boolean =>
      own.some(([other, now]) => other === axis && unversioned(now) === unversioned(value) && isOlder(value, now));
    return [
      ...own,
      ...(former && former !== old.job ? platformsOf(former).filter(isOutgrown) : []),
      ...platformsOf(old.job).filter((entry) => isOutgrown(entry) && retirements.isUnsupported(entry, values)),
    ];
  }

  #formerOf(job: Job): Job | undefined {
    return this.formers?.find(({ id, pipeline }) => id === job.id && pipeline.id === job.pipeline.id);
  }

  /** Whether a job that runs the same tool took in the version that the removed one was there for. */
  #tookIn(old: Task, task: Task): boolean {
    const { check, job } = task;
    if (!check || old.check?.tool !== check.tool || old.folder !== task.folder) return false;
    const former = this.#formerOf(job);
    const [needed = [], had] = [old.job, former ?? job].map((one) => platformsOf(one).map(([, value]) => value));
    return (
      needed.some((value) => !had?.some((other) => isSameVersion(value, other))) &&
      runsAlike(old, task) &&
      without(old.check.args, check.args).every((word) => /^-[^=]*$/.test(word)) &&
      flagChanges(old.check, check, this.quote).length === 0
    );
  }

  async #isAmong(
    old: Run,
    survivors: readonly Survivor[],
    isAlike: (task: Task, portable: boolean) => boolean,
  ): Promise<boolean> {
    const { check } = old;
    if (!check) return false;
    for (const { task, runs } of survivors) {
      for (const run of runs.filter(({ folder }) => folder === old.folder)) {
        if (run.check && coversCheck(check, run.check, this.quote) && isAlike(task, isPortable(check))) return true;
        if (check.family !== "test" && isAlike(task, true) && (await this.#includes(task, run, check))) return true;
      }
    }
    return false;
  }

  /** Whether a run of one tool does the work of another. */
  async #includes(task: Task, run: Run, { tool }: Check): Promise<boolean> {
    const { tool: own = "", args = [] } = run.check ?? {};
    if (own === tool || args.some((word) => /^--(only-)?new/.test(word))) return false;
    const name = programOfAction(tool).replace(/^(cargo|run) /, "");
    if (own.includes("/") && programOfAction(own) === name) return true;
    if (runsHooks(run))
      return (await this.#hooks()).some((hook) => hook.isForAll && isHookFor(hook, name) && runsHook(run, hook));
    if (/golangci-lint|ruff/.test(own)) {
      const { lintsLike } = await import("../config/in-force.js");
      return lintsLike(this.projects.head.change, run, name);
    }
    // Which of a runner's tasks a command runs is out of sight, so the command or the mention must be new.
    const isNewCommand = this.formers && spellingsOf(task).some((text) => !this.#known().has(text));
    const mention = new RegExp(`(?<![\\w-])${tool.replace(/\W/g, "\\$&")}["', ]+[^\\s=<>~]`);
    for (const path of this.projects.head.taskFiles(run)) {
      const isThere = mention.test(withoutComments((await this.projects.head.read(path)) ?? ""));
      if (isThere && (isNewCommand || (await this.#isAdded(path, mention)))) return true;
    }
    return false;
  }

  async #isAdded(path: string, pattern: RegExp): Promise<boolean> {
    const [base, head] = await Promise.all([this.projects.base.read(path), this.projects.head.read(path)]);
    return pattern.test(withoutComments(head ?? "")) && !pattern.test(withoutComments(base ?? ""));
  }
}

function isForAll({ task: { job, step } }: Survivor): boolean {
  const { events, path } = job.pipeline;
  const filters = ["paths", "types"].some((key) => valueAt(events, "pull_request", key));
  const isGated =
    gatingEvents(events).includes("pull_request") || (path === ".gitlab-ci.yml" && !job.id.startsWith("."));
  return isGated && !filters && !step.if && !job.settings.if && !job.settings.rules;
}

/** Whether a job differs from one that stays only by a version that the project no longer supports. */
function wasForOldVersion(old: Task, task: Task, retirements: Retirements): boolean {
  if (old.check?.tool !== task.check?.tool || old.folder !== task.folder) return false;
  const others = platformsOf(task.job).map(([, value]) => value);
  const versions = platformsOf(old.job).filter(([axis, value]) => /^\d/.test(value) && axis !== "version");
  const isOwn = (word: string): boolean => versions.some(([, version]) => restates(word, version));
  return (
    versions.length > 0 &&
    versions.every((entry) => !others.includes(entry[1]) && retirements.isUnsupported(entry, others)) &&
    without(old.check?.args ?? [], task.check?.args ?? []).every((word) => word === "-e" || isOwn(word))
  );
}
