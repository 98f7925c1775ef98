import { parseDocument } from "yaml";

/** A step of a workflow or a composite action that uses an action. */
export interface WorkflowStep {
  path: string;
  job: string;
  /** Less its version. */
  action: string;
  /** By lower-case name, with the `env.NAME` of the same file filled in. */
  inputs: Record<string, string>;
}

type Mapping = Record<string, unknown>;

/** The inputs cover a fork, a mirror or a local copy under another name. */
const OWN_INPUTS = ["steer-token", "org-policy", "policy-inline", "shard-reports", "validators"];

function mapping(value: unknown): Mapping {
  return typeof value === "object" && value !== null ? (value as Mapping) : {};
}

/** A file that does not parse runs no step. A job that calls a reusable workflow counts as one. */
export function stepsIn(files: ReadonlyMap<string, string>): WorkflowStep[] {
  return [...files].flatMap(([path, text]) => {
    const document = parseDocument(text.replace(/\r\n?/g, "\n"), { schema: "failsafe", logLevel: "silent" });
    const root = mapping(document.errors.length > 0 ? {} : document.toJS());
    return Object.entries({ "": root.runs, ...mapping(root.jobs) }).flatMap(([job, value]) => {
      const { steps, env } = mapping(value);
      return (Array.isArray(steps) ? steps : [value]).map(mapping).flatMap((step) => {
        if (typeof step.uses !== "string") return [];
        const variables = { ...mapping(root.env), ...mapping(env), ...mapping(step.env) };
        const filled = (given: unknown): string =>
          String(given).replace(/\$\{\{\s*env\.([\w-]+)\s*\}\}/g, (whole, name) => String(variables[name] ?? whole));
        const inputs = Object.entries(mapping(step.with)).map(([name, given]) => [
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

export function modeOfStep({ inputs }: WorkflowStep): string {
  return inputs.mode?.toLowerCase() || "all";
}

/** Whether the step's exit code can be the whole verdict. */
export function givesVerdict(step: WorkflowStep): boolean {
  return runsTheGate(step) && !["execute", "refresh"].includes(modeOfStep(step));
}
