import { tableOf, textOf } from "../../validators/shared/documents/values.js";
import { faultIn, readWorkflow } from "./workflow-yaml.js";

/** A step of a workflow or a composite action that uses an action. */
export interface WorkflowStep {
  path: string;
  job: string;
  /** Less its version. */
  action: string;
  /** By lower-case name, with the `env.NAME` of the same file filled in. */
  inputs: Record<string, string>;
}

/** The inputs cover a fork, a mirror or a local copy under another name. */
const OWN_INPUTS = ["steer-token", "org-policy", "policy-inline", "shard-reports", "validators"];

/** Of a broken file, those that can still be made out. A job that calls a reusable workflow counts as one. */
export function stepsIn(files: ReadonlyMap<string, string>): WorkflowStep[] {
  return [...files].flatMap(([path, text]) => {
    const { root } = readWorkflow(text);
    return Object.entries({ "": root.runs, ...tableOf(root.jobs) }).flatMap(([job, value]) => {
      const { steps, env } = tableOf(value);
      return (Array.isArray(steps) ? steps : [value]).map(tableOf).flatMap((step) => {
        if (typeof step.uses !== "string") return [];
        const variables = { ...tableOf(root.env), ...tableOf(env), ...tableOf(step.env) };
        const filled = (given: unknown): string =>
          textOf(given).replace(/\$\{\{\s*env\.([\w-]+)\s*\}\}/g, (whole, name) => textOf(variables[name] ?? whole));
        const inputs = Object.entries(tableOf(step.with)).map(([name, given]) => [
          name.toLowerCase(),
          filled(given).trim(),
        ]);
        return { path, job, action: step.uses.replace(/@.*/, "").toLowerCase(), inputs: Object.fromEntries(inputs) };
      });
    });
  });
}

export function runsTheGate({ action, inputs }: WorkflowStep): boolean {
  return /^[^.].*steergate/.test(action) || OWN_INPUTS.some((name) => name in inputs);
}

/** For a file whose steps cannot all be read. */
export function mayRunTheGate(text: string): boolean {
  return /steergate/i.test(text) || OWN_INPUTS.some((name) => text.includes(`${name}:`));
}

/** What is wrong with each of the gate's own files that is not valid YAML. Other broken files are not its business. */
export function gateFaults(files: ReadonlyMap<string, string>): string[] {
  return [...files].flatMap(([path, text]) => (mayRunTheGate(text) && faultIn(path, text)) || []);
}

export function modeOfStep({ inputs }: WorkflowStep): string {
  return inputs.mode?.toLowerCase() || "all";
}

/** Whether the step's exit code can be the whole verdict. */
export function givesVerdict(step: WorkflowStep): boolean {
  return runsTheGate(step) && !["execute", "refresh"].includes(modeOfStep(step));
}
