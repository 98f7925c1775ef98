import { isDeepStrictEqual } from "node:util";
import type { Finding } from "../../../src/sdk/builtin.js";
import type { Quote } from "../documents/quote.js";
import { type KeyPath, tableOf, textOf, textsOf, valueAt, without } from "../documents/values.js";
import { checkChanges } from "../shell/changes.js";
import { isChore, workOf } from "../shell/checks.js";
import { mayBePart } from "../shell/flags.js";
import { runsHooks } from "../shell/hooks.js";
import type { Projects } from "../shell/project.js";
import { stepsIn } from "../shell/scripts.js";
import { pairUp } from "../shell/succession.js";
import { groupBy } from "../source/lists.js";
import { cellsOf, spellingsOf } from "./cells.js";
import { canBlock, gatingEvent, isOff, runs } from "./gating.js";
import { gatingEvents, type Job, type Task, variablesOf } from "./pipeline.js";
import { isHeeded, placeChanges, platformsLeft } from "./places.js";
import type { Retirements } from "./retired.js";
import { resolved, throughScripts } from "./routes.js";
import { isChosenByVariable, mayBeHook, runEachHookOf, takesOverVariant } from "./stand-ins.js";
import type { Survivors } from "./survivors.js";
import { triggerLosses } from "./triggers.js";
import { findingAt, type Weakening } from "./weakening.js";

const BUILDS_AND_TESTS = /^build(,| and| &) test\b/i;
const COMPILES = /\bcargo (\+\S+ )?(test|nextest|clippy|build|hack)\b/;

export interface Pipelines {
  base: readonly Job[];
  head: readonly Job[];
  /** Each job of the base in the head. */
  successors: ReadonlyMap<Job, Job>;
  projects: Projects;
  survivors(): Promise<Survivors>;
  retirements(): Promise<Retirements>;
  quote: Quote;
}

/** What became of each check, across all the changed pipelines. */
export class TaskJudge {
  readonly #pairs: [Task, Task][];
  readonly #gone: Task[];
  /** The new tasks that run. */
  readonly #live: Task[];
  /** The tasks that have a predecessor, by their text. */
  readonly #kept: Map<string, Task[]>;
  readonly #jobKeys: Map<Job, number>;

  constructor(readonly pipelines: Pipelines) {
    const { base, head } = pipelines;
    this.#jobKeys = new Map(head.map((job, index) => [job, index]));
    const gates = ({ check, job }: Task): boolean => check !== undefined && job.pipeline.gates;
    const { pairs, gone, added } = pairUp(
      base.flatMap((job) => job.tasks),
      head.flatMap((job) => job.tasks),
      [
        (task) => this.#inJob(task, `${task.text} ${textOf(task.step.name)}`),
        (task) => this.#inJob(task, task.text),
        (task) => (task.check ? this.#inJob(task, task.check.tool) : ""),
        (task) => (gates(task) ? task.text : ""),
        (task) => (gates(task) && runsHooks(task) ? "hooks" : ""),
        (task) => (task.check ? this.#inJob(task, task.check.family) : ""),
        (task) => (gates(task) ? `${task.check?.tool}` : ""),
      ],
    );
    this.#pairs = pairs;
    this.#kept = groupBy(
      pairs.map(([, task]) => task),
      (task) => task.text,
    );
    this.#gone = gone.filter((task) => task.check && runs(task) && !task.masked);
    this.#live = added.filter(
      ({ job, step, masked }) => job.pipeline.gates && !masked && ![step, job.settings].some(isOff),
    );
  }

  async findings(): Promise<Finding[]> {
    // A step that cannot fail the run takes the place only of one that could not either.
    const heeded = this.#gone.filter(isHeeded);
    const unreplaced = [
      ...(await this.#unreplaced(heeded, this.#live.filter(isHeeded))),
      ...(await this.#unreplaced(without(this.#gone, heeded), this.#live)),
    ];
    const swapped = this.#pairs.filter(([old, task]) => workOf(old.check) !== workOf(task.check) && canBlock(old));
    const routes = await throughScripts(
      [...without(this.#gone, unreplaced).filter(canBlock), ...swapped.map(([old]) => old)],
      [...this.#live, ...swapped.map(([, task]) => task)],
      this.pipelines.projects,
      (task, name) => this.#inJob(task, name),
      this.pipelines.quote,
    );
    const lost = groupBy([...unreplaced, ...routes.gone], ({ job }) => `${job.pipeline.id} ${job.id}`);
    const findings: Finding[] = [];
    for (const tasks of lost.values()) findings.push(await this.#removal(tasks));
    findings.push(...(await this.#changesOf(await this.#uncrossed(), this.#live)));
    const placeOf = ({ path, line, rule, level }: Finding): string => `${path} ${line} ${rule} ${level}`;
    const told = new Set(findings.map(placeOf));
    const inner = await this.#changesOf(routes.pairs, routes.added);
    return [...findings, ...inner.filter((finding) => !told.has(placeOf(finding)))];
  }

  /** A step that moved unchanged to another job may have been paired with the edited sibling that it left behind. */
  async #uncrossed(): Promise<[Task, Task][]> {
    const edited = this.#pairs.filter(([old, task]) => old.check && old.text !== task.text);
    const byText = new Map(edited.map((pair) => [pair[1].text, pair]));
    const pairs = new Set(this.#pairs);
    for (const first of edited) {
      const second = byText.get(first[0].text);
      if (!second || !pairs.has(first) || !pairs.has(second) || second[0].job !== first[0].job) continue;
      const straight: [Task, Task][] = [
        [first[0], second[1]],
        [second[0], first[1]],
      ];
      if ((await this.#changesOf(straight, this.#live)).some(({ level }) => !level)) continue;
      for (const pair of [first, second]) pairs.delete(pair);
      for (const pair of straight) pairs.add(pair);
    }
    return [...pairs];
  }

  async #changesOf(pairs: readonly [Task, Task][], added: readonly Task[]): Promise<Finding[]> {
    const newFamilies = new Set(added.flatMap(({ check, masked }) => (masked ? [] : check?.family)));
    const findings: Finding[] = [];
    for (const [old, task] of pairs) {
      if (old.check && runs(old)) findings.push(...(await this.#changes(old, task, newFamilies.has(old.check.family))));
    }
    return findings;
  }

  /** A key that is the same for a job and its successor. */
  #inJob({ job }: Task, name = ""): string {
    return `${this.#jobKeys.get(this.pipelines.successors.get(job) ?? job)} ${name}`;
  }

  /** The checks that are gone, and in whose place the change puts nothing. */
  async #unreplaced(gone: readonly Task[], live: readonly Task[]): Promise<Task[]> {
    const { head, successors, projects } = this.pipelines;
    // A newly called workflow that is not among the changed ones may hold any of the checks.
    const inSight = new Set(head.map(({ pipeline }) => `./${pipeline.path}`));
    const callsOut = ({ step, text }: Task): boolean => !!step.uses && /\.ya?ml$/.test(text) && !inSight.has(text);
    if (gone.length === 0 || live.some(callsOut)) return [];

    const inner = (await Promise.all(live.map((task) => projects.head.inside(task)))).flat();
    // A matrix may name the scripts that a step runs.
    const byMatrix = live
      .filter((task) => !task.check && task.text.includes("$matrix_") && canBlock(task))
      .flatMap(spellingsOf)
      .filter((text) => !/[|;&]/.test(text))
      .flatMap((text) => stepsIn({ words: text.split(" "), masked: false }));
    const hookRuns = [...live, ...inner].filter((run) => runsHooks(run) && !run.masked);
    const newFamilies = new Set(
      without([...live, ...inner, ...byMatrix], hookRuns).flatMap(({ check, masked }) =>
        check && !masked ? check.family : [],
      ),
    );
    const unknown = groupBy(
      live.filter(({ check, text }) => !check && !isChore(text)),
      (task) => this.#inJob(task),
    );
    const grown = new Set(
      [...successors].flatMap(([old, job]) => (cellsOf(job).length > cellsOf(old).length ? job : [])),
    );
    const rewritten = this.#pairs.flatMap(([old, task]) => (old.text === task.text ? [] : task));
    const rewrittenTools = new Set(rewritten.map((task) => this.#inJob(task, task.check?.tool)));
    const spelledOut = new Set(
      [...live, ...rewritten, ...[...grown].flatMap(({ tasks }) => tasks)]
        .filter((task) => task.text.includes("$matrix_") && canBlock(task))
        .flatMap(spellingsOf),
    );
    const compiles = live.some(({ text }) => COMPILES.test(text));

    const isReplaced = (task: Task): boolean => {
      const { family = "any", tool } = task.check ?? {};
      const takesOver = ({ delegates, step }: Task): boolean =>
        delegates ||
        (family === "test" && BUILDS_AND_TESTS.test(textOf(step.name))) ||
        (step.name !== undefined && step.name === task.step.name);
      return (
        (family === "any" ? newFamilies.size > 0 : newFamilies.has(family) || newFamilies.has("any")) ||
        rewrittenTools.has(this.#inJob(task, tool)) ||
        spelledOut.has(task.text) ||
        (tool === "cargo check" && compiles) ||
        (unknown.get(this.#inJob(task)) ?? []).some(takesOver) ||
        hookRuns.some((run) => mayBeHook(task, run)) ||
        runEachHookOf(task, live) ||
        (this.#kept.get(task.text) ?? []).some(
          (other) => grown.has(other.job) || this.#inJob(other) === this.#inJob(task),
        )
      );
    };
    return gone.filter((task) => !isReplaced(task));
  }

  /** One finding for the checks that a job lost. It only warns when each still runs, or has nothing left to check. */
  async #removal(all: readonly Task[]): Promise<Finding> {
    const { successors, quote } = this.pipelines;
    const [survivors, retirements] = await Promise.all([this.pipelines.survivors(), this.pipelines.retirements()]);
    const missed: Task[] = [];
    for (const task of all)
      if (!retirements.hasNoSubject(task) && !(await survivors.repeat(task, retirements))) missed.push(task);
    const tasks = missed.length > 0 ? missed : all;
    const [{ job, at }] = tasks as [Task];
    const checks = quote(...new Set(tasks.map((task) => task.text)));
    const stays = successors.has(job);
    const what = `The job ${quote(job.id)}${stays ? ` no longer runs ${checks}` : `, which ran ${checks}, is gone`}`;
    const isKept = ({ text }: Task): boolean =>
      (this.#kept.get(text) ?? []).some(
        (other) => stays || (runsAfterMerge(job) && canBlock(other) && gatingEvent(other.job)),
      );
    const mayBeReplaced = (task: Task): boolean =>
      this.#pairs.some((pair) => takesOverVariant(task, pair)) ||
      this.#live.some((other) => other.job === successors.get(job) && isChosenByVariable(task, other));
    const level = missed.every((task) => isKept(task) || mayBeReplaced(task)) ? "warn" : undefined;
    return findingAt(job.pipeline, stays ? at : job.at, { rule: "check-removed", what, side: "base", level });
  }

  /** They only warn when another run does all that this one did. */
  async #changes(old: Task, task: Task, isSplit: boolean): Promise<Finding[]> {
    const { projects, survivors, retirements, quote } = this.pipelines;
    const isSame = isDeepStrictEqual(old.check, task.check);
    const flags = (isSame ? [] : await checkChanges(old, { ...task, environment: flagsAround(task) }, projects, quote))
      // A run that was split in parts narrows each part.
      .filter((change) => !(isSplit && mayBePart(change)))
      .map(({ rule, what }): [KeyPath, Weakening] => [
        [...task.at, "run"],
        { rule, what: `The check ${quote(old.text)} ${what}` },
      ]);
    const changes = [
      ...flags,
      ...placeChanges(old, task, quote),
      ...(await this.#triggerChanges(old, task)),
      ...(await this.#platformChanges(old, task)),
    ];
    const isRepeated =
      changes.some(([, { level }]) => !level) &&
      (await (await survivors()).repeat(old, await retirements(), (other) => other !== task));
    return changes.map(([at, weakening]) =>
      findingAt(task.job.pipeline, at, isRepeated ? { ...weakening, level: "warn" } : weakening),
    );
  }

  /** Tests that leave a matrix, where nothing takes their place. A whole job's matrix is judged with the job. */
  async #platformChanges(old: Task, task: Task): Promise<[KeyPath, Weakening][]> {
    const { successors, projects, quote } = this.pipelines;
    const stayed = successors.get(old.job);
    const lost = stayed === task.job ? [] : platformsLeft(old, task);
    if (lost.length === 0) return [];
    const tests = (await resolved([old], projects.base)).filter(({ check }) => check?.family === "test");
    const others = [...(stayed?.tasks ?? []), ...this.#live.filter(({ job }) => job !== task.job)];
    const isSucceeded =
      this.#live.some(({ job, check, delegates }) => job === stayed && (check?.family === "test" || delegates)) ||
      (await resolved(others, projects.head)).some(({ check }) => tests.some((one) => one.check?.tool === check?.tool));
    const what = `The check ${quote(old.text)} moved out of a matrix, and no longer runs on all of ${quote(...lost)}`;
    return tests.length === 0 || isSucceeded ? [] : [[task.at, { rule: "matrix-narrowed", what }]];
  }

  /** A check that moves to another workflow takes that one's triggers. A whole job's move is reported with the job. */
  async #triggerChanges(old: Task, task: Task): Promise<[KeyPath, Weakening][]> {
    const { successors, projects, quote } = this.pipelines;
    const [from, to] = [old.job.pipeline, task.job.pipeline];
    if (from.id === to.id || task.job.at[0] !== "jobs" || successors.get(old.job) === task.job) return [];
    const takesOver = ({ job, check, delegates }: Task): boolean =>
      job.pipeline.id === from.id && (check ? [old.check?.family, "any"].includes(check.family) : delegates);
    if (this.#live.some(takesOver)) return [];
    return triggerLosses(from, to, quote, await projects.head.change.list("head")).map(([, loss]) => [
      task.at,
      { rule: "trigger-narrowed", what: `The check ${quote(old.text)} moved to this workflow, and so ${loss}` },
    ]);
  }
}

/** The flags that reach a check from outside its own words, or that a later step applies to its results. */
function flagsAround(task: Task): string[] {
  const reports = task.job.tasks.filter((other) => other.check?.tool === "coverage report" && canBlock(other));
  // A script's commands may read any of the step's variables.
  const variables = variablesOf(task);
  const texts = [
    ...["RUSTFLAGS", ...(task.environment ? Object.keys(variables) : [])].map((name) => textOf(variables[name])),
    ...textsOf(Object.values(tableOf(task.step.with))),
    ...spellingsOf(task),
    ...reports.map(({ text }) => text),
  ];
  return [...texts.flatMap((text) => text.split(/\s+/)), ...(task.environment ?? [])];
}

function runsAfterMerge({ pipeline: { events } }: Job): boolean {
  const branches = textsOf(valueAt(events, "push", "branches"));
  return gatingEvents(events).join() === "push" && branches.length > 0 && !branches.some((name) => name.includes("*"));
}
