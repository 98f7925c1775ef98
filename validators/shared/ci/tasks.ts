import type { Finding } from "../../../src/sdk/builtin.js";
import type { Quote } from "../documents/quote.js";
import { type KeyPath, listOf, type Table, tableOf, textOf, textsOf, valueAt } from "../documents/values.js";
import { isChore } from "../shell/checks.js";
import { commandsOf, doesWork } from "../shell/commands.js";
import { flagChanges } from "../shell/flags.js";
import { STRICT_SHELL } from "../shell/shells.js";
import { pairUp } from "../shell/succession.js";
import { groupBy } from "../source/lists.js";
import { expressionOf, neverHolds } from "./conditions.js";
import { matrixSize } from "./matrix.js";
import { gatingEvents, type Job, type Task } from "./pipeline.js";
import { isRepeated } from "./repeats.js";
import { findingAt, type Weakening } from "./weakening.js";

const COMPILES = /\bcargo (\+\S+ )?(test|nextest|clippy|build|hack)\b/;
const ALWAYS = /^(|always\(\)|success\(\).*|! ?cancelled\(\))$/;
const SINGLES_OUT = /github\.(head_ref|actor|triggering_actor)|pull_request\.(user|head\.ref|number|title)/;

/** What became of each check, across all the changed pipelines. `successors` gives each job of the base in the head. */
export async function taskFindings(
  base: Job[],
  head: Job[],
  successors: ReadonlyMap<Job, Job>,
  untouched: () => Promise<Job[]>,
  files: readonly string[],
  quote: Quote,
): Promise<Finding[]> {
  const jobKeys = new Map(head.map((job, index) => [job, index]));
  const jobOf = ({ job }: Task): number | undefined => jobKeys.get(successors.get(job) ?? job);
  const { pairs, gone, added } = pairUp(
    base.flatMap((job) => job.tasks),
    head.flatMap((job) => job.tasks),
    [
      (task) => `${jobOf(task)} ${task.text} ${textOf(task.step.name)}`,
      (task) => `${jobOf(task)} ${task.text}`,
      (task) => (task.check ? `${jobOf(task)} ${task.check.tool}` : ""),
      (task) => (task.check && task.job.pipeline.gates ? task.text : ""),
      (task) => (task.check ? `${jobOf(task)} ${task.check.family}` : ""),
      (task) => (task.check && task.job.pipeline.gates ? task.check.tool : ""),
    ],
  );
  const live = added.filter(
    (task) => task.job.pipeline.gates && !task.masked && !isOff(task.step) && !isOff(task.job.settings),
  );
  const newFamilies = new Set(live.map((task) => task.check?.family));
  const newInJob = groupBy(live, (task) => `${jobOf(task)}`);
  // A newly called workflow that is not among the changed ones may hold any of the checks.
  const inSight = new Set(head.map(({ pipeline }) => `./${pipeline.path}`));
  const delegated = live.some(
    ({ step, text }) => step.uses !== undefined && /\.ya?ml$/.test(text) && !inSight.has(text),
  );
  const kept = groupBy(
    pairs.map(([, task]) => task),
    (task) => task.text,
  );
  const grown = new Set(
    [...successors].filter(([old, job]) => matrixSize(job) > matrixSize(old)).map(([, job]) => job),
  );

  const rewritten = new Set(
    pairs.filter(([old, task]) => old.text !== task.text).map(([, task]) => `${jobOf(task)} ${task.check?.tool}`),
  );

  const isReplaced = (task: Task): boolean =>
    delegated ||
    rewritten.has(`${jobOf(task)} ${task.check?.tool}`) ||
    newFamilies.has(task.check?.family) ||
    newFamilies.has("any") ||
    (task.check?.tool === "cargo check" && live.some(({ text }) => COMPILES.test(text))) ||
    (task.check?.family === "any" && live.some((other) => other.check)) ||
    (newInJob.get(`${jobOf(task)}`) ?? []).some(
      (other) =>
        !other.check &&
        !isChore(other.text) &&
        (other.delegates || (task.step.name !== undefined && other.step.name === task.step.name)),
    ) ||
    (kept.get(task.text) ?? []).some((other) => grown.has(other.job) || jobOf(other) === jobOf(task));

  const lost = gone.filter((task) => counts(task) && !task.masked && !isReplaced(task));
  const others = lost.length === 0 ? [] : await untouched();
  const survivors = groupBy(
    [...successors, ...others.map((job) => [job, job] as const)].flatMap(([former, job]) =>
      job.tasks.filter(canBlock).map((task) => ({ task, former })),
    ),
    ({ task }) => `${task.check?.tool}`,
  );
  const isOnlyRun = (task: Task): boolean =>
    !survivors.get(`${task.check?.tool}`)?.some((survivor) => isRepeated(task, survivor, quote));
  const removals = [...groupBy(lost, ({ job }) => `${job.pipeline.id} ${job.id}`).values()].flatMap((all) => {
    const onlyRuns = all.filter(isOnlyRun);
    const tasks = onlyRuns.length > 0 ? onlyRuns : all;
    const [{ job, at }] = tasks as [Task];
    const checks = quote(...new Set(tasks.map((task) => task.text)));
    const stays = successors.has(job);
    const what = `The job ${quote(job.id)}${stays ? ` no longer runs ${checks}` : `, which ran ${checks}, is gone`}`;
    const repeats = ({ text }: Task): boolean =>
      stays
        ? kept.has(text)
        : runsAfterMerge(job) && (kept.get(text) ?? []).some((other) => canBlock(other) && gatingEvent(other.job));
    const level = onlyRuns.every(repeats) ? "warn" : undefined;
    return findingAt(job.pipeline, stays ? at : job.at, { rule: "check-removed", what, side: "base", level });
  });

  const changes = pairs.flatMap(([old, task]) => {
    if (!counts(old)) return [];
    // A run that was split in parts narrows each part.
    const split = newFamilies.has(old.check?.family);
    return taskChanges(old, task, files, quote)
      .filter(([, { rule }]) => !(split && rule === "selection-narrowed"))
      .map(([at, weakening]) => findingAt(task.job.pipeline, at, weakening));
  });
  return [...removals, ...changes];
}

function counts(task: Task): boolean {
  const { step, job } = task;
  const runs = [step, job.settings].every((settings) => !isOff(settings) && !neverHolds(settings.if, gatingEvent(job)));
  return task.check !== undefined && job.pipeline.gates && runs;
}

/** Whether it is a check that runs, and whose failure fails the run. */
export function canBlock(task: Task): boolean {
  return counts(task) && !task.masked && ![task.step, task.job.settings].some(toleration);
}

function runsAfterMerge({ pipeline: { events } }: Job): boolean {
  const branches = textsOf(valueAt(events, "push", "branches"));
  return gatingEvents(events).join() === "push" && branches.length > 0 && !branches.some((name) => name.includes("*"));
}

function gatingEvent({ pipeline }: Job): string | undefined {
  return "pull_request" in pipeline.events ? "pull_request" : undefined;
}

function isOff(settings: Table): boolean {
  const rules = listOf(settings.rules);
  const byHand = (when: unknown): boolean => when === "manual" || when === "never";
  const firstRuleDecides = rules.length > 0 && Object.keys(rules[0] ?? {}).length === 1;
  return neverHolds(settings.if) || byHand(settings.when) || (firstRuleDecides && byHand(valueAt(rules, 0, "when")));
}

function singlesOut(settings: Table): boolean {
  const condition = expressionOf(settings.if);
  return SINGLES_OUT.test(condition) && !/dependabot|renovate/.test(condition);
}

function toleration(settings: Table): string {
  return expressionOf(settings["continue-on-error"] ?? settings.allow_failure).replace(/^false$/i, "");
}

/** Whether anything but a message depends on how a step that may fail has ended. */
function isOutcomeUsed({ settings }: Job, id: string): boolean {
  const reads = (value: unknown): boolean => JSON.stringify(value ?? "").includes(`steps.${id}.outcome`);
  const onlyTells = ({ run }: Table): boolean =>
    run !== undefined &&
    commandsOf(textOf(run), STRICT_SHELL).every((command) => !doesWork(command)) &&
    !/\bexit\b/.test(textOf(run));
  return reads(settings.outputs) || listOf(settings.steps).some((step) => reads(step) && !onlyTells(tableOf(step)));
}

/** A job is skipped with the ones that it needs, unless its own condition says otherwise. */
function needsDeadJob({ settings, pipeline }: Job): boolean {
  const needs = textsOf(settings.needs);
  return !settings.if && pipeline.jobs.some((job) => needs.includes(job.id) && neverHolds(job.settings.if));
}

function taskChanges(old: Task, task: Task, files: readonly string[], quote: Quote): [KeyPath, Weakening][] {
  const changes: [KeyPath, Weakening][] = [];
  const command = quote(task.text);
  if (task.masked && !old.masked) {
    changes.push([
      [...task.at, "run"],
      { rule: "failure-ignored", what: `A failure of ${command} no longer fails the step` },
    ]);
  }
  for (const { rule, what } of old.check && task.check ? flagChanges(old.check, task.check, quote, files) : []) {
    changes.push([[...task.at, "run"], { rule, what: `The check ${quote(old.text)} ${what}` }]);
  }

  if (needsDeadJob(task.job) && !needsDeadJob(old.job)) {
    const what = `The job ${quote(task.job.id)} now needs a job that never runs`;
    changes.push([[...task.job.at, "needs"], { rule: "dead-condition", what }]);
  }

  const before = [old.step, old.job.settings];
  const event = gatingEvent(old.job);
  const places: [KeyPath, Table, string][] = [
    [task.at, task.step, `The step that runs ${command}`],
    [task.job.at, task.job.settings, `The job ${quote(task.job.id)}`],
  ];
  for (const [at, settings, subject] of places) {
    const tolerated = toleration(settings);
    const widened = /^true$/i.test(tolerated)
      ? !before.some((other) => /^true$/i.test(toleration(other)))
      : !before.some(toleration);
    if (tolerated !== "" && widened && !isOutcomeUsed(task.job, textOf(settings.id))) {
      // A matrix often lets only its new, experimental entries fail.
      const level = tolerated.includes("matrix.") ? "warn" : undefined;
      const key = "allow_failure" in settings ? "allow_failure" : "continue-on-error";
      changes.push([
        [...at, key],
        { rule: "failure-ignored", level, what: `${subject} may now fail without failing the run` },
      ]);
    }
    const condition = expressionOf(settings.if);

    if (isOff(settings) || neverHolds(settings.if, event)) {
      const what = `${subject} no longer runs${isOff(settings) ? "" : " on pull requests"}`;
      changes.push([[...at, "if"], { rule: "dead-condition", what }]);
    } else if (
      singlesOut(settings) ? !before.some(singlesOut) : !ALWAYS.test(condition) && before.every((other) => !other.if)
    ) {
      const level = singlesOut(settings) ? undefined : "warn";
      changes.push([
        [...at, "if"],
        { rule: "condition-added", level, what: `${subject} now runs only if ${quote(condition)}` },
      ]);
    }
  }
  return changes;
}
