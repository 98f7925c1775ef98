import type { Quote } from "../documents/quote.js";
import { type KeyPath, listOf, type Table, tableOf, textOf, textsOf, without } from "../documents/values.js";
import { commandsOf, doesWork } from "../shell/commands.js";
import { STRICT_SHELL } from "../shell/shells.js";
import { groupBy } from "../source/lists.js";
import { cellsOf, matrixOf, mayFail } from "./cells.js";
import { expressionOf, neverHolds } from "./conditions.js";
import { gatingEvent, isOff, needsDeadJob, runs, toleration } from "./gating.js";
import type { Job, Task } from "./pipeline.js";
import { isImage, unversioned } from "./versions.js";
import type { Weakening } from "./weakening.js";

const PLATFORM = /^(os|(node|python|ruby|go|java|jdk|rust|dotnet|toolchain)([-_]?version)?)$/i;
const ALWAYS = /^(|always\(\)|success\(\).*|! ?cancelled\(\))$/;
const SINGLES_OUT = /github\.(head_ref|actor|triggering_actor)|pull_request\.(user|head\.ref|number|title)/;

function singlesOut(settings: Table): boolean {
  const condition = expressionOf(settings.if);
  return SINGLES_OUT.test(condition) && !/dependabot|renovate/.test(condition);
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

/** As `canBlock`, but only a failure that is tolerated always, and that nothing reads, goes unheeded. */
export function isHeeded(task: Task): boolean {
  const isIgnored = (settings: Table): boolean =>
    /^true$/i.test(toleration(settings)) && !isOutcomeUsed(task.job, textOf(settings.id));
  return runs(task) && !needsDeadJob(task.job) && ![task.step, task.job.settings].some(isIgnored);
}

/** The runners in a job's matrix whose system its fixed `runs-on` rules out. */
function unusedSystems(job: Job): string[] {
  const runner = textsOf(job.settings["runs-on"]).join();
  if (!isImage(runner) || runner.includes("$")) return [];
  const images = cellsOf(job).flatMap((cell) => [...cell.values()].filter(isImage));
  return [...new Set(images)].filter((image) => unversioned(image) !== unversioned(runner));
}

/** The systems and versions of the matrix that a check leaves for a job with one run. */
export function platformsLeft(old: Task, { job }: Task): string[] {
  // A caller may have a matrix of its own.
  if (old.step.if || matrixOf(job) || job.at[0] !== "jobs" || "workflow_call" in job.pipeline.events) return [];
  const entries = cellsOf(old.job).flatMap((cell) => (mayFail(cell) ? [] : [...cell]));
  const axes = groupBy(
    entries.filter(([axis, value]) => PLATFORM.test(axis) || isImage(value)),
    ([axis]) => axis,
  );
  return [...axes.values()]
    .map((all) => [...new Set(all.map(([, value]) => value))])
    .filter((values) => values.length > 1)
    .flat();
}

/** How the step or job around a check came to heed it less. */
export function placeChanges(old: Task, task: Task, quote: Quote): [KeyPath, Weakening][] {
  const changes: [KeyPath, Weakening][] = [];
  const command = quote(task.text);
  if (task.masked && !old.masked) {
    changes.push([
      [...task.at, "run"],
      { rule: "failure-ignored", what: `A failure of ${command} no longer fails the step` },
    ]);
  }
  if (needsDeadJob(task.job) && !needsDeadJob(old.job)) {
    const what = `The job ${quote(task.job.id)} now needs a job that never runs`;
    changes.push([[...task.job.at, "needs"], { rule: "dead-condition", what }]);
  }

  const idle = without(unusedSystems(task.job), unusedSystems(old.job));
  if (
    idle.length > 0 &&
    JSON.stringify(old.job.settings["runs-on"] ?? "").includes("matrix.") &&
    old.job.id === task.job.id
  ) {
    const what = `The job ${quote(task.job.id)} no longer runs on ${quote(...idle)}`;
    changes.push([[...task.job.at, "runs-on"], { rule: "matrix-narrowed", what }]);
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
