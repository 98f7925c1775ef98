import { GateError } from "../model/errors.js";
import { type Inputs, RULE_INPUTS, type RuleInputs, ruleInputs } from "./inputs.js";
import { givesVerdict, modeOfStep, runsTheGate, stepsIn, type WorkflowStep } from "./workflow-steps.js";

export interface TrustedInputs {
  rules: RuleInputs;
  /** The inputs whose trusted value is an expression that cannot be worked out from here. */
  unknown: string[];
}

/** Contexts whose values the workflow's own text decides. */
const EDITABLE_CONTEXT = /\$\{\{[^}]*(?<![\w.])(env|steps|needs|matrix|inputs)\s*[.[)]/i;

/** What the trusted copy of a workflow passes to this step, given that the running copy differs from it. */
export function trustedInputs(
  live: Pick<Inputs, "mode" | "rules">,
  job: string,
  files: Record<"running" | "trusted", ReadonlyMap<string, string>>,
): TrustedInputs {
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
