import { textOf, textsOf } from "../../../validators/shared/documents/values.js";
import { isFields } from "../../model/fields.js";
import { PLACEHOLDER } from "../init/pins.js";
import { executing, isOn, type Rules } from "../rules.js";
import { decides, type GateJob, stepsOf } from "../workflows.js";
import { binding, type Diagnosis, placeOf, problem, unknown, warning } from "./diagnosis.js";

export interface WorkflowContext {
  jobs: readonly GateJob[];
  /** Undefined when the policy cannot be read. */
  rules?: Rules;
  mergeQueue?: boolean;
  /** A ruleset starts it, whatever its filters say. */
  required: boolean;
}

type Check = (gate: GateJob, context: WorkflowContext) => (Diagnosis | false)[];

const TWO_JOBS = "Use two jobs: `mode: execute` with no secrets, then `mode: judge` with `steer-token`.";
const TYPES = ["opened", "synchronize", "reopened", "edited", "labeled", "unlabeled"];

function bare(condition: unknown): string {
  return textOf(condition)
    .replace(/^\s*\$\{\{|\}\}\s*$|\s/g, "")
    .toLowerCase();
}

const placeholder: Check = (gate) => [
  textOf(gate.step.uses).startsWith(PLACEHOLDER.replace(/@.*/, "@")) &&
    problem(
      "placeholder",
      `${placeOf(gate)} uses the placeholder ${PLACEHOLDER}.`,
      "Name the repository that holds your copy of Steergate.",
    ),
];

const checkout: Check = (gate) => {
  const steps = stepsOf(gate.job);
  const before = steps.slice(0, steps.indexOf(gate.step));
  return [
    gate.definedIn === gate.path &&
      gate.step !== gate.job &&
      !before.some(({ uses, run }) => run !== undefined || /checkout/i.test(textOf(uses))) &&
      problem(
        "checkout",
        `${placeOf(gate)} does not check the repository out.`,
        "Put actions/checkout before the gate's step.",
      ),
  ];
};

const tokenBesideCode: Check = (gate, { rules }) => {
  if (!gate.inputs["steer-token"]) return [];
  const ids = gate.mode === "all" && rules ? executing(rules) : [];
  const beside = gate.mode === "execute" ? "the pull request's code" : ids.join(", ");
  return [
    beside !== "" &&
      problem(
        "token-beside-code",
        `${placeOf(gate)} has \`steer-token\` and runs ${beside}, which the gate refuses.`,
        TWO_JOBS,
      ),
  ];
};

/** A job or a step that is skipped, or allowed to fail, counts as passed. */
function skipping(gate: GateJob, { job, step }: Pick<GateJob, "job" | "step">): (Diagnosis | false)[] {
  const waits = textsOf(job.needs).length > 0;
  const [ofJob, ofStep] = [bare(job.if), step === job ? "" : bare(step.if)];
  const tolerant = [job, step].some((part) => !["", "false"].includes(bare(part["continue-on-error"])));
  const skipped = `${placeOf(gate)} is skipped when a job that it needs fails or is cancelled, and a skipped check passes.`;
  const conditional = `${placeOf(gate)} has a condition. Whenever that skips the gate, the check passes.`;
  return [
    waits && ofJob !== "always()" && binding(problem("always", skipped, "Give it `if: always()`.")),
    ((!waits && !["", "always()"].includes(ofJob)) ||
      !["", "always()", "!cancelled()", "success()"].includes(ofStep)) &&
      binding(problem("condition", conditional, "Remove the `if`. Use `paths` and `when` in the policy instead.")),
    tolerant &&
      binding(
        problem("continue-on-error", `${placeOf(gate)} may pass when the gate fails.`, "Remove `continue-on-error`."),
      ),
  ];
}

const skippable: Check = (gate) => [gate, gate.inner].flatMap((parts) => (parts ? skipping(gate, parts) : []));

const judging: Check = (gate, { jobs, rules }) => {
  if (gate.mode !== "judge") return [];
  const reached = new Set(textsOf(gate.job.needs));
  for (const key of reached) for (const next of textsOf(gate.workflow.jobs[key]?.needs)) reached.add(next);
  const missed = jobs.filter(
    ({ mode, path, key }) => mode === "execute" && path === gate.path && key !== gate.key && !reached.has(key),
  );
  return [
    missed.length > 0 &&
      problem("needs", `${placeOf(gate)} does not wait for \`${missed[0]?.key}\`.`, "Add that job to its `needs`."),
    !gate.inputs["shard-reports"] &&
      rules !== undefined &&
      executing(rules).length > 0 &&
      problem(
        "shard-reports",
        `${placeOf(gate)} gets no results for ${executing(rules).join(", ")}.`,
        "Pass it the `execute` job's report as `shard-reports`.",
      ),
  ];
};

const triggers: Check = ({ path, workflow: { events } }, { required }) => {
  const event = events.pull_request ?? events.pull_request_target;
  if (event === undefined) {
    return [binding(problem("trigger", `${path} does not run on pull requests.`, "Add `pull_request` to its `on`."))];
  }
  if (required) return [];
  const filter = ["paths", "paths-ignore"].find((key) => key in event);
  const types = event.types === undefined ? TYPES.slice(0, 3) : textsOf(event.types);
  const missing = TYPES.filter((type) => !types.includes(type));
  return [
    filter !== undefined &&
      problem(
        "path-filter",
        `${path} has \`${filter}\`, so its check never reports on some pull requests, and they cannot merge.`,
        "Remove the filter. Give validators `paths` in the policy instead.",
      ),
    missing.length > 0 &&
      (missing.includes("synchronize") ? problem : warning)(
        "types",
        `${path} does not run when a pull request is ${missing.join(", ").replace("synchronize", "pushed to")}.`,
        `Set \`types: [${[...types, ...missing].join(", ")}]\`.`,
      ),
  ];
};

const queue: Check = ({ path, workflow }, { mergeQueue }) => {
  if ("merge_group" in workflow.events || mergeQueue === false) return [];
  const fix = "Add `merge_group` to its `on`.";
  return mergeQueue
    ? [problem("merge-group", `${path} does not run in the merge queue, which waits for it until it times out.`, fix)]
    : [unknown("merge-group", `${path} would not run in a merge queue. Whether there is one could not be read.`, fix)];
};

const permissions: Check = (gate, { rules }) => {
  const granted = gate.job.permissions ?? gate.workflow.permissions;
  if (granted === "write-all" || gate.inputs.token) return [];
  const forChecks = rules && isOn(rules, "external:checks") ? ["actions", "checks", "statuses"] : [];
  const reads = ["contents", "issues", ...forChecks].map((scope) => `${scope}: read`);
  const levelOf = (scope = ""): string =>
    isFields(granted) ? textOf(granted[scope]) : granted === "read-all" ? "read" : "";
  const missing = [...reads, "pull-requests: write"].filter((wanted) => {
    const [scope, level] = wanted.split(": ");
    return ![level, "write"].includes(levelOf(scope));
  });
  if (missing.length === 0) return [];
  const fix = `Add to its \`permissions\`: ${missing.join(", ")}.`;
  return granted === undefined
    ? [unknown("permissions", `${placeOf(gate)} has the repository's default permissions, which may be too few.`, fix)]
    : [
        warning(
          "permissions",
          `${placeOf(gate)} lacks permissions, so it may fail to read the task or to comment.`,
          fix,
        ),
      ];
};

export function workflowMistakes(context: WorkflowContext): Diagnosis[] {
  const found = context.jobs.flatMap((gate) => {
    const checks = [
      placeholder,
      checkout,
      tokenBesideCode,
      ...(decides(gate) ? [skippable, judging, triggers, queue, permissions] : []),
    ];
    return checks.flatMap((check) => check(gate, context)).filter((diagnosis) => diagnosis !== false);
  });
  return [...new Map(found.map((diagnosis) => [diagnosis.message, diagnosis])).values()];
}
