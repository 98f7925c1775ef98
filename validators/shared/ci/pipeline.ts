import { isFields } from "../../../src/sdk/builtin.js";
import type { Document } from "../documents/document.js";
import { entriesOf, type KeyPath, listOf, type Table, tableOf, textOf, textsOf, valueAt } from "../documents/values.js";
import { type Check, checksOf, type Family, familyOfName } from "../shell/checks.js";
import { commandsOf, doesWork } from "../shell/commands.js";
import { PLAIN_SHELL, workflowShell } from "../shell/shells.js";

/** A workflow, a composite action or a GitLab pipeline, on one side of the change. */
export interface Pipeline {
  path: string;
  /** The same on both sides of a rename. */
  id: string;
  document: Document;
  events: Table;
  /** It runs on pull requests or pushes, or for a workflow that may. */
  gates: boolean;
  jobs: Job[];
}

export interface Job {
  pipeline: Pipeline;
  id: string;
  at: KeyPath;
  settings: Table;
  tasks: Task[];
}

/** One command of a step, or the action that it uses. */
export interface Task {
  job: Job;
  at: KeyPath;
  step: Table;
  text: string;
  check?: Check;
  masked: boolean;
  /** It runs code that is kept elsewhere, which may check anything. */
  delegates: boolean;
}

const ACTIONS: [Family, RegExp][] = [
  ["any", /steergate|pre-commit\/action|prek-action|alls-green/],
  ["security", /codeql-action\/analyze|dependency-review|gitleaks|trivy|semgrep|zizmor|govulncheck|cargo-deny|audit/],
  ["lint", /lint|ruff-action|clippy|shellcheck|psf\/black/],
  ["types", /mypy|pyright/],
  ["test", /cypress-io\/github-action/],
];
const FLAG_VARIABLES: [RegExp, string][] = [
  [/^py\.?test$/, "PYTEST_ADDOPTS"],
  [/^go test$/, "GOFLAGS"],
  [/^mvn$/, "MAVEN_ARGS"],
];
const NAMED_CHECK = /^(run (\w+ ){0,2}|(unit|integration|e2e) )?(tests?|lint|type[- ]?check)$/i;
const DELEGATE = /^(\.{0,2}\/|\w+\/)|^(make|just|task|nox|tox|rake|turbo|nx|bash|sh|node|python3?|\$.*)$/;

export function pipelineOf(path: string, id: string, document: Document): Pipeline {
  const root = tableOf(document.value);
  const events = isFields(root.on) ? root.on : Object.fromEntries(textsOf(root.on).map((event) => [event, null]));
  const gitlab = path.includes(".gitlab-ci");
  const gates = gitlab || "runs" in root || gatingEvents(events).length > 0;
  const pipeline: Pipeline = { path, id, document, events, gates, jobs: [] };
  const places = gitlab
    ? Object.keys(root).map((name) => [name])
    : [["runs"], ...entriesOf(root.jobs).map(([name]) => ["jobs", name])];
  for (const at of places) {
    const settings = valueAt(root, ...at);
    if (!isFields(settings)) continue;
    const job: Job = { pipeline, id: at.at(-1) ?? "", at, settings, tasks: [] };
    const steps: [KeyPath, Table][] = gitlab
      ? [[[...at, "script"], { run: textsOf(listOf(settings.script).flat()).join("\n"), shell: "bash" }]]
      : listOf(settings.steps).map((step, index) => [[...at, "steps", index], tableOf(step)]);
    if (settings.uses) steps.push([[...at, "uses"], { uses: settings.uses }]);
    job.tasks = steps.flatMap(([place, step]) => tasksOf(job, place, step));
    pipeline.jobs.push(job);
  }
  return pipeline;
}

export function gatingEvents(events: Table): string[] {
  const push = tableOf(events.push);
  const onlyTags = "tags" in push && !("branches" in push || "branches-ignore" in push);
  return ["pull_request", "pull_request_target", "merge_group", "workflow_call", ...(onlyTags ? [] : ["push"])].filter(
    (event) => event in events,
  );
}

/** Empty for the default of Linux and macOS. */
function shellOf({ settings, pipeline }: Job, step: Table): string {
  const defaults = [settings, pipeline.document.value].map((owner) => valueAt(owner, "defaults", "run", "shell"));
  const [given] = step.uses ? [] : textsOf([step.shell, ...defaults]);
  return given ?? (textsOf(settings["runs-on"]).some((label) => /^windows/i.test(label)) ? "pwsh" : "");
}

/** Some tools take further flags from a variable. */
function withEnvironment(check: Check, { settings, pipeline }: Job, step: Table): Check {
  const name = FLAG_VARIABLES.find(([tools]) => tools.test(check.tool))?.[1] ?? "";
  const [flags = ""] = textsOf([step, settings, pipeline.document.value].map((owner) => valueAt(owner, "env", name)));
  const words = commandsOf(`: ${flags}`, PLAIN_SHELL)[0]?.words.slice(1) ?? [];
  return { ...check, args: [...check.args, ...words] };
}

function tasksOf(job: Job, at: KeyPath, step: Table): Task[] {
  const place = { job, at, step };
  const action = textOf(step.uses).replace(/@.*/, "");
  // Actions that retry or wrap a command take it as an input.
  const script = textOf(step.run ?? valueAt(step, "with", "command") ?? valueAt(step, "with", "run"));
  const shell = shellOf(job, step);
  // A "shell" such as `cat {0}` never runs the script.
  const run = shell === "" || doesWork({ words: shell.split(" ") }) ? script : "";
  const tasks = commandsOf(
    action === "actions-rs/cargo" ? `cargo ${run}` : run,
    workflowShell(shell),
    job.pipeline.document.text,
  )
    .filter(doesWork)
    .flatMap(({ words, masked }): Task[] => {
      const task = { ...place, text: words.join(" "), masked, delegates: DELEGATE.test(words[0] ?? "") };
      const checks = checksOf({ words });
      return checks.length === 0
        ? [task]
        : checks.map((check) => ({ ...task, check: withEnvironment(check, job, step) }));
    });
  const last = tasks.at(-1);
  const named = NAMED_CHECK.test(textOf(step.name)) ? familyOfName(textOf(step.name)) : undefined;
  // A step that is called "Run tests" checks, whatever program it uses.
  if (last && named && !tasks.some((task) => task.check)) last.check = { family: named, tool: last.text, args: [] };
  if (action === "") return tasks;
  const delegates = action.startsWith("./") || /\.ya?ml$/.test(action);
  const family = delegates
    ? familyOfName(action.replace(/^.*\/|\.ya?ml$/g, ""))
    : ACTIONS.find(([, name]) => name.test(action.toLowerCase()) && !/setup|install/.test(action))?.[0];
  const onlyNew = textOf(valueAt(step, "with", "only-new-issues")) === "true" ? ["--only-new-issues"] : [];
  const check = family && {
    family,
    tool: action,
    args: [...textOf(valueAt(step, "with", "args")).split(/\s+/), ...onlyNew],
  };
  return [...tasks, { ...place, text: action, check, masked: false, delegates }];
}
