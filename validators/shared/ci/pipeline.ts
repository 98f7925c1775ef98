import { posix } from "node:path";
import { isFields, splitLines } from "../../../src/sdk/builtin.js";
import type { Document } from "../documents/document.js";
import { entriesOf, type KeyPath, listOf, type Table, tableOf, textOf, textsOf, valueAt } from "../documents/values.js";
import { assignmentIn } from "../shell/assignments.js";
import { type Check, type Family, familyOfName, familyOfProgram, programOfAction } from "../shell/checks.js";
import { commandsOf, doesWork, wordsIn } from "../shell/commands.js";
import { RUNS_HOOKS } from "../shell/hooks.js";
import type { Run } from "../shell/project.js";
import { stepsIn } from "../shell/scripts.js";
import { workflowShell } from "../shell/shells.js";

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
export interface Task extends Run {
  job: Job;
  at: KeyPath;
  step: Table;
  /** It runs code that is kept elsewhere, which may check anything. */
  delegates: boolean;
}

const ACTIONS: [Family, RegExp][] = [
  ["any", /steergate|alls-green/],
  ["any", RUNS_HOOKS],
  [
    "security",
    /codeql-action\/analyze|dependency-review|gitleaks|trivy|semgrep|zizmor|govulncheck|cargo-deny|audit|osv-scanner|snyk\/|anchore\/scan/,
  ],
  ["lint", /lint|ruff-action|clippy|shellcheck|psf\/black/],
  ["types", /mypy|pyright/],
  ["test", /cypress-io\/github-action/],
];
const NAMED_CHECK = /^(run (\w+ ){0,2}|(unit|integration|e2e) )?(tests?|lint|type[- ]?check)$/i;
const DELEGATE =
  /^(\.{0,2}[/\\]|\w+\/|\$)|^(make|just|task|nox|tox|rake|turbo|nx|bash|sh|pwsh|node|python3?|poe|invoke|mage|nuke|earthly|dagger|dotnet-releaser|dotnet[- ]cake|cargo (xtask|make)|(mise|pixi) run|deno task)( |$)/;
/** Actions that run a program with the arguments that they are given. */
const RUNS_PROGRAM: [action: RegExp, program: string][] = [
  [/^actions-rs\/cargo$/, "cargo"],
  [/^(gradle\/|eskatos\/gradle)/, "gradle"],
];

export function pipelineOf(path: string, id: string, document: Document): Pipeline {
  const root = tableOf(document.value);
  const events = isFields(root.on) ? root.on : Object.fromEntries(textsOf(root.on).map((event) => [event, null]));
  const gitlab = !/^\.(github|gitea|forgejo)\//.test(path);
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
      ? [
          [
            [...at, "script"],
            { run: textsOf([settings.before_script, settings.script].flat(3)).join("\n"), shell: "bash" },
          ],
        ]
      : listOf(settings.steps).map((step, index) => [[...at, "steps", index], tableOf(step)]);
    if (settings.uses) steps.push([[...at, "uses"], { uses: settings.uses, with: settings.with }]);
    const handedOn: Record<string, string> = {};
    job.tasks = steps.flatMap(([place, step]) => {
      const tasks = tasksOf(job, place, step, handedOn);
      Object.assign(handedOn, Object.fromEntries(handedOnBy(step)));
      return tasks;
    });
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

/** What a step takes from the nearest place that gives it: itself, its job or its workflow. */
export function variablesOf({ job, step }: Pick<Task, "job" | "step">): Table {
  const owners = [job.pipeline.document.value, job.settings, step];
  return Object.fromEntries(owners.flatMap((owner) => entriesOf(valueAt(owner, "env") ?? valueAt(owner, "variables"))));
}

function defaultOf({ settings, pipeline }: Job, step: Table, key: string): string | undefined {
  const defaults = [settings, pipeline.document.value].map((owner) => valueAt(owner, "defaults", "run", key));
  return textsOf(step.uses ? [valueAt(step, "with", key)] : [step[key], ...defaults])[0];
}

/** The variables that a step sets for the later ones. */
function handedOnBy({ run }: Table): [string, string][] {
  const lines = splitLines(textOf(run)).filter((line) => />> *"?\$\{?(env:)?GITHUB_ENV/.test(line));
  return lines.flatMap((line) => wordsIn(line)).flatMap(assignmentIn);
}

function tasksOf(job: Job, at: KeyPath, step: Table, handedOn: Table): Task[] {
  const given = entriesOf({ ...variablesOf({ job, step }), ...handedOn, ...tableOf(step.env) });
  const variables = Object.fromEntries(given.map(([name, value]) => [name, textOf(value)]));
  const place = { job, at, step };
  const action = textOf(step.uses).replace(/@.*/, "");
  const isWindows = textsOf(job.settings["runs-on"]).some((label) => /^windows/i.test(label));
  // Empty for the default of Linux and macOS.
  const shell = defaultOf(job, step, "shell") ?? (isWindows ? "pwsh" : "");
  // A "shell" such as `cat {0}` never runs the script.
  const script = shell === "" || doesWork({ words: shell.split(" ") }) ? scriptOf(step, action) : "";

  let folder = posix.join(defaultOf(job, step, "working-directory") ?? ".", ".");
  const tasks = commandsOf(withFlags(script, variables), workflowShell(shell), job.pipeline.document.text).flatMap(
    (command) => {
      if (command.words[0] === "cd") folder = posix.join(folder, command.words[1] ?? "", ".");
      const steps = stepsIn({ ...command, variables: { ...variables, ...command.variables } });
      return steps.map((one): Task => ({ ...place, ...one, folder, delegates: DELEGATE.test(one.text) }));
    },
  );
  const last = tasks.at(-1);
  const named = NAMED_CHECK.test(textOf(step.name)) ? familyOfName(textOf(step.name)) : undefined;
  // A step that is called "Run tests" checks, whatever program it uses.
  if (last && named && !tasks.some((task) => task.check)) last.check = { family: named, tool: last.text, args: [] };
  if (action === "") return tasks;
  const delegates = action.startsWith("./") || /\.ya?ml$/.test(action);
  const check = checkOfAction(action, delegates, tableOf(step.with));
  return [...tasks, { ...place, words: [], text: action, folder, check, variables, masked: false, delegates }];
}

/** A script with the variables that hold flags written out. */
function withFlags(script: string, variables: Table): string {
  return script.replace(/\$\{\{ *env\.(\w+) *\}\}|\$\{(\w+)\}|\$(\w+)/g, (whole, ...names: string[]) => {
    const value = textOf(variables[names.slice(0, 3).join("")]);
    return /^-[^|;&\n]{0,200}$/.test(value) ? value : whole;
  });
}

/** Actions that retry or wrap a command take it as an input. */
function scriptOf(step: Table, action: string): string {
  const inputs = tableOf(step.with);
  const program = RUNS_PROGRAM.find(([name]) => name.test(action))?.[1];
  if (program) return textsOf([program, inputs.command, inputs.args, inputs.arguments]).join(" ");
  const script = action.endsWith("emulator-runner") ? inputs.script : undefined;
  return textOf(step.run ?? inputs.command ?? inputs.run ?? script);
}

function checkOfAction(action: string, delegates: boolean, inputs: Table): Check | undefined {
  const listed = ACTIONS.find(([, name]) => name.test(action.toLowerCase()))?.[0];
  const known = /setup|install/.test(action) ? undefined : (listed ?? familyOfProgram(programOfAction(action)));
  const family = delegates ? familyOfName(action.replace(/^.*\/|\.ya?ml$/g, "")) : known;
  const onlyNew = textOf(inputs["only-new-issues"]) === "true" ? ["--only-new-issues"] : [];
  const args = RUNS_HOOKS.test(action) ? (inputs.extra_args ?? inputs["extra-args"] ?? "--all-files") : inputs.args;
  return family && { family, tool: action, args: [...wordsIn(textOf(args)), ...onlyNew] };
}
