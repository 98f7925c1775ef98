import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Quote } from "../documents/quote.js";
import { entriesOf, listOf, tableOf, textsOf, valueAt, without } from "../documents/values.js";
import { type Check, isChore } from "../shell/checks.js";
import { flagChanges } from "../shell/flags.js";
import { platformsOf } from "./cells.js";
import { expressionOf } from "./conditions.js";
import { type Pipeline, type Task, variablesOf } from "./pipeline.js";
import { triggerLosses } from "./triggers.js";
import { isSameVersion } from "./versions.js";

/** Flags that change what is printed or recorded, and not what is checked. */
const ONLY_REPORTS =
  / (-v+|-q|--(verbose|quiet|locked|no-fail-fast|cache|ci|run|--|colou?r(=\w+)?)|-cover|--?(cover(profile|mode)|cov-report|junit-?xml|reporter|logger|(output-|message-)?format|timeout|count)[ =](?!0)\S+)(?!\S)/g;
/** Parts of what a tool checks when it is not told to choose. */
const PART = /^--(lib|bins|doc|tests)$/;
/** What `cargo hack --feature-powerset` tries by itself. */
const FEATURES = / (--(feature-powerset|all-features|no-default-features)|(--features|-F)[ =][\w,-]+)(?!\S)/g;
const WIDENS = /^(-race|--cov(erage|=.*)?|--workspace|--all|\.|\.\/\.\.\.)$/;
/** Commands that only read, or install a tool apart from the project. */
const LEAVES_PROJECT =
  /^((go|cargo|pipx) install|go (env|version)|gofmt -[dl]|diff|git (diff|status)|which|printenv)\b/;
const GITLAB_CONDITIONS = ["rules", "only", "except", "extends"];
const IDLE_VARIABLE = /COLOR|TOKEN|BACKTRACE|^CI$/;

/** Whether one run of a tool checks all that another does. */
export function coversCheck(old: Check, check: Check, quote: Quote): boolean {
  const compiles = old.tool === "cargo check" && /^cargo (clippy|test)$/.test(check.tool);
  if (!compiles && old.tool !== check.tool) return false;
  const triesAllFeatures =
    check.args.includes("--feature-powerset") && !check.args.some((word) => /^(--features|-F)/.test(word));
  const [before = [], after = []] = [old, check].map(({ args, packages = [] }) => [
    ...(` ${args.join(" ")}`
      .replace(ONLY_REPORTS, "")
      .replace(triesAllFeatures ? FEATURES : /^$/, "")
      .replace(compiles ? / -- .*| --all-targets/g : /^$/, "")
      .match(/\S+/g) ?? []),
    ...packages,
  ]);
  const isWhole = (path: string): boolean => after.includes(path) && !/test/.test(check.tool.replace("go test", ""));
  const isPart = (word: string): boolean =>
    PART.test(word) || (/^[\w.][\w./-]*$/.test(word) && /\/|^(src|lib)$/.test(word) && [".", "./..."].some(isWhole));
  return (
    without(before, after).every(isPart) &&
    without(after, before).every((word) => WIDENS.test(word) && (before.length > 0 || word !== ".")) &&
    flagChanges(old, check, quote).length === 0
  );
}

/** Linters of interpreted languages say the same on every system and version. */
export function isPortable({ family, tool }: Check): boolean {
  return (
    (family === "lint" || family === "security" || tool === "tsc") &&
    !/^(cargo|go|staticcheck|dotnet)|golangci/.test(tool)
  );
}

/** Whether a task has the variables and services of another and, unless the check is portable, its platforms too. */
export function runsAlike(old: Task, task: Task, portable = false, platforms = platformsOf(task.job)): boolean {
  const isThere = (value: string): boolean => platforms.some(([, other]) => isSameVersion(value, other));
  if (portable) return without(settingsOf(old), settingsOf(task)).length === 0;
  return (
    platformsOf(old.job).every(([, value]) => isThere(value)) &&
    isDeepStrictEqual(surroundingsOf(old), surroundingsOf(task)) &&
    isPreparedAlike(old, task)
  );
}

/** Whether a task runs for every pull request that another ran for. */
export function runsAsOften(old: Task, { job, step }: Task, quote: Quote): boolean {
  const conditions = ["", ...[old.step, old.job.settings].map((settings) => expressionOf(settings.if))];
  const unconditional = [step, job.settings].every((settings) => conditions.includes(expressionOf(settings.if)));
  const mayBeSkipped =
    job.id !== old.job.id && job.settings.needs !== undefined && job.pipeline.jobs.some(({ settings }) => settings.if);
  const excludes = [old.job, job].map(({ settings }) => valueAt(settings, "strategy", "matrix", "exclude"));
  return (
    unconditional &&
    !mayBeSkipped &&
    GITLAB_CONDITIONS.every((key) => isDeepStrictEqual(old.job.settings[key], job.settings[key])) &&
    (excludes[1] === undefined || isDeepStrictEqual(excludes[0], excludes[1])) &&
    seesSameChanges(old.job.pipeline, job.pipeline, quote)
  );
}

function seesSameChanges(old: Pipeline, other: Pipeline, quote: Quote): boolean {
  if (old.id === other.id) return true;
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

function settingsOf(task: Task): string[] {
  const variables = entriesOf(variablesOf(task)).filter(([name]) => !IDLE_VARIABLE.test(name));
  return variables.map((variable) => variable.join("=")).sort();
}

/** What, beside its arguments, decides what a command checks. */
function surroundingsOf(task: Task): unknown {
  const { settings } = task.job;
  const checkouts = listOf(settings.steps).flatMap((other) =>
    textsOf(["ref", "repository"].map((key) => valueAt(other, "with", key))),
  );
  return [settingsOf(task), task.step.with, settings.container, settings.image, settings.services, checkouts];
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
