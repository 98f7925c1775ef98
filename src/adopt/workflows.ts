import { posix } from "node:path";
import { entriesOf, listOf, type Table, tableOf, textOf, textsOf } from "../../validators/shared/documents/values.js";
import { modeOfStep, runsTheGate, stepsIn, type WorkflowStep } from "../action/workflow-steps.js";
import { readWorkflow } from "../action/workflow-yaml.js";
import { isFields } from "../model/fields.js";

/** Every value is text, as written. */
export interface Workflow {
  events: Record<string, Table>;
  jobs: Record<string, Table>;
  name: string;
  permissions?: unknown;
  /** In an action's file: what stands for its job. */
  runs: Table;
}

/** A job that runs the gate, by itself or through an action or a workflow that it uses. */
export interface GateJob {
  path: string;
  key: string;
  /** Of its check. */
  name: string;
  workflow: Workflow;
  job: Table;
  /** The job's step that leads to the gate, or the job itself when it calls a workflow. */
  step: Table;
  /** The gate's own step and its job, when they are in another file. */
  inner?: { job: Table; step: Table };
  mode: string;
  inputs: Record<string, string>;
  /** The file with the gate's own step. */
  definedIn: string;
}

/** A file that is not valid YAML runs nothing, so it reads as empty. */
export function parseWorkflow(text: string): Workflow {
  const read = readWorkflow(text);
  const root = read.fault ? {} : read.root;
  const events = isFields(root.on) ? entriesOf(root.on) : textsOf(root.on).map((name): [string, unknown] => [name, {}]);
  const tables = (entries: [string, unknown][]): Record<string, Table> =>
    Object.fromEntries(entries.map(([key, value]) => [key, tableOf(value)]));
  return {
    events: tables(events),
    jobs: tables(entriesOf(root.jobs)),
    name: textOf(root.name),
    permissions: root.permissions,
    runs: tableOf(root.runs),
  };
}

/** Where a `uses` may lead, as keys of a map of files: a path, or `owner/repo/path` for another repository's. */
export function filesUsedBy(uses: string): string[] {
  const path = posix.normalize(uses.replace(/@.*/, ""));
  return /\.ya?ml$/.test(path) ? [path] : ["action.yml", "action.yaml"].map((name) => posix.join(path, name));
}

export function stepsOf(job: Table): Table[] {
  return job.steps === undefined ? [job] : listOf(job.steps).map(tableOf);
}

export function checkName(key: string, job: Table): string {
  return textOf(job.name) || key;
}

/** `files` holds workflows and what they use, by path. One in a subfolder, or only ever called, starts no job. */
export function gateJobs(files: ReadonlyMap<string, string>): GateJob[] {
  const all = stepsIn(new Map([...files].filter(([, text]) => !readWorkflow(text).fault)));
  const gatesIn = (uses: string): WorkflowStep[] =>
    all.filter((step) => filesUsedBy(uses).includes(step.path) && runsTheGate(step));

  return [...files].flatMap(([path, text]) => {
    const workflow = parseWorkflow(text);
    if (!/workflows\/[^/]+$/.test(path) || Object.keys(workflow.events).join() === "workflow_call") return [];
    return Object.entries(workflow.jobs).flatMap(([key, job]) => {
      const own = all.filter((step) => step.path === path && step.job === key);
      const using = stepsOf(job).filter(({ uses }) => typeof uses === "string");
      return using.flatMap((step, index) => {
        const outer = own[index];
        if (outer === undefined) return [];
        const wrapped = gatesIn(textOf(step.uses));
        return (wrapped.length > 0 ? wrapped : [outer].filter(runsTheGate)).map((gate): GateJob => {
          const inputs = gate === outer ? gate.inputs : passedOn(gate.inputs, outer.inputs);
          const inner = gate === outer ? undefined : partsOf(gate, files);
          const name = checkName(key, job) + (inner && gate.job ? ` / ${checkName(gate.job, inner.job)}` : "");
          const mode = modeOfStep({ ...gate, inputs });
          return { path, key, name, workflow, job, step, inner, inputs, mode, definedIn: gate.path };
        });
      });
    });
  });
}

function partsOf({ path, job: key, action }: WorkflowStep, files: ReadonlyMap<string, string>): GateJob["inner"] {
  const { jobs, runs } = parseWorkflow(files.get(path) ?? "");
  const job = jobs[key] ?? runs;
  return { job, step: stepsOf(job).find(({ uses }) => textOf(uses).toLowerCase().startsWith(action)) ?? {} };
}

function passedOn(inputs: Record<string, string>, given: Record<string, string>): Record<string, string> {
  const filled = (text: string): string =>
    text.replace(/\$\{\{\s*inputs\.([\w-]+)\s*\}\}/g, (_whole, name: string) => given[name.toLowerCase()] ?? "");
  return Object.fromEntries(Object.entries(inputs).map(([name, text]) => [name, filled(text)]));
}

export function decides({ mode }: GateJob): boolean {
  return mode !== "execute" && mode !== "refresh";
}
