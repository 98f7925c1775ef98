import { gateFaults } from "../../action/workflow-steps.js";
import { protectionOf, repositoryFacts, secretNames } from "../../github/settings.js";
import { GateError } from "../../model/errors.js";
import { lazy } from "../../model/memoize.js";
import type { SetUp } from "../set-up.js";
import { decides, type GateJob, gateJobs } from "../workflows.js";
import { asking, binding, type Diagnosis, ok, type Patient, placeOf, problem, unknown, warning } from "./diagnosis.js";
import { enforcement } from "./enforcement.js";
import { labels, orgPolicy, policyLoads } from "./policy.js";
import { jobsThroughWrappers, rulesetJobs } from "./remote-workflows.js";
import { copilotApproval, steerToken } from "./tokens.js";
import { workflowMistakes } from "./workflow.js";

export interface Examination {
  version: 1;
  gate: "binding" | "advisory" | "unknown";
  /** Whose workflows, policy and CODEOWNERS were read. */
  from: SetUp["from"];
  checks: Diagnosis[];
}

export async function examine(setUp: SetUp, env: NodeJS.ProcessEnv): Promise<Examination> {
  const patient = await admit(setUp, env);
  const byRuleset = await orElse(patient.rulesetJobs(), undefined);
  const gates = [...(byRuleset ?? []), ...patient.jobs].filter(decides);
  const parts = await Promise.all([
    workflows(patient, byRuleset),
    enforcement(patient, byRuleset ?? []),
    policyLoads(patient),
    orgPolicy(patient, gates[0]),
    steerToken(patient, gates),
    asking("copilot-approval", "Do Copilot's pushes wait for approval?", () => copilotApproval(patient)),
    asking("labels", "Do the labels name real validators?", () => labels(patient)),
  ]);
  const checks = parts.flat();
  const has = (wanted: Diagnosis["status"]): boolean => checks.some(({ binds, status }) => binds && status === wanted);
  return {
    version: 1,
    gate: has("problem") ? "advisory" : has("unknown") ? "unknown" : "binding",
    from: setUp.from,
    checks,
  };
}

/** For what another check reports when it is missing. */
function orElse<Value, Fallback>(answer: Promise<Value>, fallback: Fallback): Promise<Value | Fallback> {
  return answer.catch((thrown: unknown) => {
    if (thrown instanceof GateError) return fallback;
    throw thrown;
  });
}

async function admit(setUp: SetUp, env: NodeJS.ProcessEnv): Promise<Patient> {
  const { client } = setUp;
  const facts = lazy(async () => repositoryFacts(client()));
  const protection = lazy(async () => protectionOf(client(), (await facts()).default_branch));
  const wrapped = facts().then(() => jobsThroughWrappers(client(), setUp.workflows));
  return {
    setUp,
    env,
    client,
    facts,
    protection,
    jobs: await orElse(wrapped, gateJobs(setUp.workflows)),
    rules: lazy(setUp.rules),
    rulesetJobs: lazy(async () => rulesetJobs(client(), await facts(), (await protection()).workflows)),
    secrets: lazy(async () => secretNames(client(), await facts())),
  };
}

async function workflows(patient: Patient, byRuleset: GateJob[] | undefined): Promise<Diagnosis[]> {
  const id = "workflow";
  const { jobs, setUp } = patient;
  const ruled = byRuleset?.some(decides) === true;
  const broken = gateFaults(setUp.workflows).map((fault) => problem(id, fault, "Mend it: until then it runs nothing."));
  const rules = await orElse(patient.rules(), undefined);
  const mergeQueue = (await orElse(patient.protection(), undefined))?.mergeQueue;
  // The repository's own files bind nothing where a ruleset does.
  const own = [...merged(setUp), ...workflowMistakes({ jobs, rules, mergeQueue, required: false })];
  const found = [
    ...(ruled ? own.map(({ binds: _, ...diagnosis }) => diagnosis) : own),
    ...workflowMistakes({ jobs: byRuleset ?? [], rules, mergeQueue, required: true }),
  ];
  const gates = [...(byRuleset ?? []), ...jobs].filter(decides);
  if (gates.length > 0) return [...broken, ...gates.map((gate) => ok(id, `${placeOf(gate)} runs the gate.`)), ...found];

  if (broken.length > 0) return [...broken.map(binding), ...found];

  const [message, fix] = jobs.some(({ mode }) => mode === "execute")
    ? ["The gate runs only with `mode: execute`, which gives no verdict.", "Add a job with `mode: judge`."]
    : ["No workflow here runs the gate.", "Run `steergate init`."];
  const absent = byRuleset
    ? problem(id, message, fix)
    : unknown(
        id,
        `${message} A ruleset or another repository's action may, and they could not be read.`,
        `${fix} Or set GH_TOKEN to a token that can read them.`,
      );
  return [binding(absent), ...found];
}

function merged({ from, edited }: SetUp): Diagnosis[] {
  const message = "The gate's files in the worktree differ from the base's";
  if (!edited) return [];
  return from === "worktree"
    ? [
        binding(
          problem(
            "merged",
            `${message}, so what follows is not in force yet.`,
            "Merge them to the default branch, and fetch it.",
          ),
        ),
      ]
    : [warning("merged", `${message}, which were examined.`, "To examine yours, pass `--policy-from worktree`.")];
}
