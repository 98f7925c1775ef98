import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Quote } from "../documents/quote.js";
import { entriesOf, listOf, tableOf, textOf, textsOf, valueAt, without } from "../documents/values.js";
import { isChore } from "../shell/checks.js";
import { flagChanges } from "../shell/flags.js";
import { expressionOf } from "./conditions.js";
import { matrixValues } from "./matrix.js";
import type { Job, Pipeline, Task } from "./pipeline.js";
import { triggerLosses } from "./triggers.js";

const ONLY_TALKS = /^(-v+|-q|--(verbose|quiet|colou?r(=\w+)?))$/;
/** Commands that only read, or install a tool apart from the project. */
const LEAVES_PROJECT =
  /^((go|cargo|pipx) install|go (env|version)|gofmt -[dl]|diff|git (diff|status)|which|printenv)\b/;
const IDLE_VARIABLE = /COLOR|TOKEN|BACKTRACE|^CI$/;

/** A check of the head that can fail a run, with its job as the base had it. */
export interface Survivor {
  task: Task;
  former: Job;
}

/** Whether a removed check still runs in another job, for the same pull requests and on the same platforms. */
export function isRepeated(old: Task, { task, former }: Survivor, quote: Quote): boolean {
  if (!old.check || old.check.tool !== task.check?.tool) return false;
  if (!runsAsOften(old, task, quote) || !isDeepStrictEqual(surroundingsOf(old), surroundingsOf(task))) return false;
  const platforms = platformsOf(old.job);
  if (without(platforms, platformsOf(task.job)).length > 0 || !isPreparedAlike(old, task)) return false;
  const [before, after] = [old.check, task.check].map(({ args }) => args.filter((word) => !ONLY_TALKS.test(word)));
  if (isDeepStrictEqual(former.settings, task.job.settings)) return isDeepStrictEqual(before, after);
  // An edited job counts when it took in the version that the removed one was there for.
  const tookIn = without(platforms, platformsOf(former)).length > 0;
  const operands = without(before ?? [], after ?? []).filter((word) => !/^-[^=]*$/.test(word));
  return tookIn && operands.length === 0 && flagChanges(old.check, task.check, quote).length === 0;
}

function runsAsOften(old: Task, { job, step }: Task, quote: Quote): boolean {
  const conditions = ["", ...[old.step, old.job.settings].map((settings) => expressionOf(settings.if))];
  const unconditional = [step, job.settings].every((settings) => conditions.includes(expressionOf(settings.if)));
  const mayBeSkipped = job.settings.needs !== undefined && job.pipeline.jobs.some(({ settings }) => settings.if);
  const excludes = [old.job, job].map(({ settings }) => valueAt(settings, "strategy", "matrix", "exclude"));
  return (
    unconditional &&
    !mayBeSkipped &&
    (excludes[1] === undefined || isDeepStrictEqual(excludes[0], excludes[1])) &&
    seesSameChanges(old.job.pipeline, job.pipeline, quote)
  );
}

function seesSameChanges(old: Pipeline, other: Pipeline, quote: Quote): boolean {
  // The callers of a reusable workflow are out of sight.
  if ("workflow_call" in old.events || posix.dirname(old.path) !== posix.dirname(other.path)) return false;
  const event = ["pull_request", "pull_request_target"].find((name) => name in old.events) ?? "push";
  const [before, after] = [tableOf(old.events[event]), tableOf(other.events.pull_request)];
  const admits = (key: string): boolean =>
    !(key in after) ||
    (key in before &&
      without(textsOf(before[key]), textsOf(after[key])).length === 0 &&
      !without(textsOf(after[key]), textsOf(before[key])).some((pattern) => pattern.startsWith("!")));
  const asPullRequests = { ...old, events: { ...old.events, pull_request: before } };
  return (
    "pull_request" in other.events &&
    ["paths", "branches"].every(admits) &&
    triggerLosses(asPullRequests, other, quote).length === 0
  );
}

/** What, beside its arguments, decides what a command checks. */
function surroundingsOf({ job: { settings, pipeline }, step }: Task): unknown {
  const owners = [pipeline.document.value, settings];
  const variables = [...owners, step].flatMap((owner) => entriesOf(valueAt(owner, "env")));
  const folders = owners.map((owner) => valueAt(owner, "defaults", "run", "working-directory"));
  const checkouts = listOf(settings.steps).flatMap((other) =>
    textsOf(["ref", "repository"].map((key) => valueAt(other, "with", key))),
  );
  return [
    Object.fromEntries(variables.filter(([name]) => !IDLE_VARIABLE.test(name))),
    textsOf([...folders, step["working-directory"]]).at(-1),
    [step.with, settings.with, settings.container, settings.services, checkouts],
  ];
}

/** The runners, matrix values and tool versions of a job. */
function platformsOf(job: Job): string[] {
  const versions = listOf(job.settings.steps).flatMap((step) => [
    ...entriesOf(valueAt(step, "with")).flatMap(([key, value]) => (/version|toolchain/.test(key) ? textOf(value) : [])),
    ...(/toolchain@(?!master|v\d)(.{1,20})$/.exec(textOf(valueAt(step, "uses")))?.slice(1) ?? []),
  ]);
  return [...matrixValues(job), ...textsOf(job.settings["runs-on"]), ...versions]
    .filter((value) => !/^\$\{\{ *matrix\./.test(value))
    .map((value) => value.replace(/\.x$/, ""));
}

/** A job that first installs other versions, or edits files, checks something else with the same command. */
function isPreparedAlike(old: Task, task: Task): boolean {
  const preparations = (check: Task): string[] =>
    check.job.tasks
      .slice(0, check.job.tasks.indexOf(check))
      .filter(
        (other) =>
          !other.check && !LEAVES_PROJECT.test(other.text) && (other.step.run !== undefined || other.delegates),
      )
      .map(({ text }) => text);
  return without(preparations(old), preparations(task)).every((text) => isChore(text) && !/[=<@[]|\.txt/.test(text));
}
