import { unlessStatus } from "../../github/client.js";
import { labelNames } from "../../github/labels.js";
import { readBranch, repositoryFacts } from "../../github/settings.js";
import { GateError } from "../../model/errors.js";
import { didYouMean } from "../../model/suggest.js";
import { count } from "../../model/text.js";
import { parseLabel } from "../../task/labels.js";
import { labelKey, labelsFor, MAX_LABEL } from "../labels.js";
import type { Rules } from "../rules.js";
import type { GateJob } from "../workflows.js";
import { asking, type Diagnosis, ok, type Patient, placeOf, problem, unknown, warning } from "./diagnosis.js";
import { clientWith, isJobToken, secretExists } from "./tokens.js";

const START_PLUGINS = "Pass `--policy-from worktree` to start them.";

export async function policyLoads(patient: Patient): Promise<Diagnosis[]> {
  const id = "policy";
  const rules = await patient.rules().catch((thrown: unknown) => {
    if (thrown instanceof GateError) return thrown;
    throw thrown;
  });
  if (rules instanceof GateError)
    return [problem(/org policy/.test(rules.message) ? "org-policy" : id, rules.message, rules.fix)];
  if (rules.partial)
    return [unknown(id, "The policy loads. Its plugins are not merged, so they were not started.", START_PLUGINS)];
  const on = rules.catalog.filter(({ entry }) => entry.enabled);
  if (rules.faults.length > 0) return rules.faults.map(({ message, fix }) => problem(id, message, fix));
  return [
    on.length > 0
      ? ok(id, `The policy loads, with ${count(on.length, "validator")} on.`)
      : warning(id, "The policy turns no validator on.", "Set `preset: recommended`."),
  ];
}

/** That it loads here says little of a job, which has another token. */
export async function orgPolicy(patient: Patient, gate: GateJob | undefined): Promise<Diagnosis[]> {
  const id = "org-policy";
  const rules = await patient.rules().catch(() => undefined);
  if (gate === undefined || rules === undefined) return [];
  const { org } = rules.policy.stamp;
  if (org === undefined) {
    const message = `${placeOf(gate)} gets \`org-policy\` from elsewhere, so that policy was not read.`;
    return gate.inputs[id] ? [unknown(id, message, "Name it with `--org-policy owner/repo`.")] : [];
  }
  const name = org.commit && /^[\w.-]+\/[\w.-]+(?=@|$)/.exec(org.source)?.[0];
  const here = ok(id, `The org policy ${org.source} can be read from here.`);
  // A wrapper action brings the policy with it.
  if (!name || (gate.inputs[id] && gate.definedIn !== gate.path)) return [here];
  return [here, ...(await asking(id, "Can the job read it too?", () => jobCanRead(patient, gate, name)))];
}

async function jobCanRead(patient: Patient, gate: GateJob, name: string): Promise<Diagnosis[]> {
  const id = "org-policy";
  const value = `a token that can read the contents of ${name}`;
  const { private: isPrivate, default_branch: branch } = await repositoryFacts(patient.client(), name);
  if (!isPrivate) return [ok(id, `${name} is public, so the job can read it.`)];
  if (isJobToken(gate.inputs["org-policy-token"] || gate.inputs.token)) {
    return [
      problem(
        id,
        `${name} is private, and the job's own token cannot read it.`,
        `Pass ${value} as \`org-policy-token\`.`,
      ),
    ];
  }
  const secret = await secretExists(patient, gate, "org-policy-token", value);
  const client = clientWith(patient, "ORG_POLICY_TOKEN");
  if (client === undefined) {
    return [
      ...secret,
      unknown(
        id,
        `Can \`org-policy-token\` read ${name}? A secret cannot be read back.`,
        "Run this with its value in ORG_POLICY_TOKEN.",
      ),
    ];
  }
  const readable = await unlessStatus([401, 403, 404], readBranch(client, name, branch));
  return [
    ...secret,
    readable
      ? ok(id, `ORG_POLICY_TOKEN can read ${name}.`)
      : problem(id, `ORG_POLICY_TOKEN cannot read ${name}.`, `Replace it with ${value}.`),
  ];
}

export async function labels(patient: Patient): Promise<Diagnosis[]> {
  const id = "labels";
  const names = await labelNames(patient.client());
  const rules = await patient.rules().catch(() => undefined);
  if (rules === undefined)
    return [unknown(id, "Labels cannot be checked without the policy.", "Mend the policy first.")];
  const faults = names.flatMap((name) => labelFault(name, rules) ?? []);
  const existing = new Set(names.map(labelKey));
  const missing = labelsFor(rules, false)
    .map(({ name }) => name)
    .filter((name) => !existing.has(labelKey(name)) && !name.startsWith("agent:") && name.length <= MAX_LABEL);
  return [
    ...(faults.length > 0 ? faults : [ok(id, "No label names a validator or an agent that does not exist.")]),
    ...(missing.length > 0
      ? [warning(id, `The repository lacks ${missing.join(", ")}.`, "Run `steergate labels`.")]
      : []),
  ];
}

function labelFault(name: string, { catalog, policy, partial }: Rules): Diagnosis | undefined {
  const { kind, value = "" } = parseLabel(name) ?? {};
  const known =
    kind === "agent" ? Object.keys(policy.agents) : catalog.filter(({ problem: fault }) => !fault).map(({ id }) => id);
  if (kind === undefined || kind === "scope" || known.includes(value)) return undefined;
  const message = `The label ${JSON.stringify(name)} names no ${kind}.${didYouMean(value, known)}`;
  if (kind === "agent") return warning("labels", message, "Rename the label, or add a profile under `agents`.");
  return partial
    ? unknown("labels", `${message} Plugins that are not merged may define it.`, START_PLUGINS)
    : problem(
        "labels",
        `${message} Every pull request under it ends in an error.`,
        "Rename or delete the label. `steergate list` shows the ids.",
      );
}
