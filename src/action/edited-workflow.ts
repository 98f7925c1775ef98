import { GateError } from "../model/errors.js";
import { type Inputs, RULE_INPUTS, type RuleInputs, ruleInputs } from "./inputs.js";
import { givesVerdict, mayRunTheGate, modeOfStep, runsTheGate, stepsIn, type WorkflowStep } from "./workflow-steps.js";
import { faultIn } from "./workflow-yaml.js";

export interface TrustedInputs {
  rules: RuleInputs;
  /** The inputs whose trusted value is an expression that cannot be worked out from here. */
  unknown: string[];
}

type Copies = Record<"running" | "trusted", ReadonlyMap<string, string>>;

/** Contexts whose values the workflow's own text decides. */
const EDITABLE_CONTEXT = /\$\{\{[^}]*(?<![\w.])(env|steps|needs|matrix|inputs)\s*[.[)]/i;

/** What the trusted copy of a workflow passes to this step, given that the running copy differs from it. */
export function trustedInputs(live: Pick<Inputs, "mode" | "rules">, job: string, files: Copies): TrustedInputs {
  refuseUnreadable(files);
  const [running, trusted] = [stepsIn(files.running), stepsIn(files.trusted)];
  if (live.mode === "execute" && trusted.some(givesVerdict) && !running.some(givesVerdict)) {
    throw new GateError(
      "loosened-workflow",
      "This change leaves the workflow with `mode: execute` alone, which runs only part of the gate.",
      "Add a job with `mode: judge` to the same workflow, or remove `mode`.",
    );
  }
  const likeness = (step: WorkflowStep): number =>
    Number(runsTheGate(step)) * 100 +
    Number(step.job === job) * 20 +
    Number(modeOfStep(step) === live.mode) * 10 +
    RULE_INPUTS.filter((name) => (step.inputs[name] ?? "") === live.rules[name]).length;
  const closest = (steps: WorkflowStep[]): WorkflowStep | undefined =>
    steps.filter(runsTheGate).sort((first, second) => likeness(second) - likeness(first))[0];
  const [now, before] = [closest(running), closest(trusted)];
  // An action or a reusable workflow of another repository may pass inputs that neither copy shows.
  const sameWrapper = files.trusted.size > 0 && now?.action === before?.action;

  const unknown: string[] = [];
  const rules = ruleInputs((name) => {
    const written = before?.inputs[name] ?? "";
    const unchanged = written === (now?.inputs[name] ?? "");
    if (written === "") return unchanged && sameWrapper ? live.rules[name] : "";
    if (!written.includes("${{")) return written;
    if (unchanged && !EDITABLE_CONTEXT.test(written)) return live.rules[name];
    unknown.push(name);
    return "";
  });
  return { rules, unknown };
}

/** What cannot be read could hide an input. A change that mends the trusted copy goes on if its inputs can be made out. */
function refuseUnreadable({ running, trusted }: Copies): void {
  for (const [path, text] of running) {
    const fault = text !== trusted.get(path) && faultIn(path, text);
    if (fault) throw new GateError("unreadable-workflow", fault, "Mend it, so that the gate can compare its inputs.");
  }
  for (const [path, text] of trusted) {
    const fault = mayRunTheGate(text) && faultIn(path, text);
    if (!fault) continue;
    const steps = stepsIn(new Map([[path, text]]));
    const written = (name: string): number =>
      text.match(new RegExp(`^[^#\\n]*?\\b${name}["']? *:`, "gim"))?.length ?? 0;
    const lost = RULE_INPUTS.find((name) => written(name) > steps.filter(({ inputs }) => inputs[name]).length);
    if (lost === undefined) continue;
    throw new GateError(
      "unreadable-workflow",
      `On the trusted branch, ${fault} So the \`${lost}\` that it sets cannot be kept in force.`,
      "A maintainer must mend that file on that branch.",
    );
  }
}
