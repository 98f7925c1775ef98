import { GitHubClient, unlessStatus } from "../../github/client.js";
import { githubForge } from "../../github/forge.js";
import { copilotNeedsApproval, repositoryFacts } from "../../github/settings.js";
import type { AgentProfile } from "../../model/agents.js";
import type { GateJob } from "../workflows.js";
import { asking, type Diagnosis, ok, type Patient, placeOf, problem, unknown, warning } from "./diagnosis.js";

const PERSONAL = "a personal access token of someone with write access, with `Pull requests: write`";
const JOB_TOKEN = /^\$\{\{\s*(github\.token|secrets\.github_token)\s*\}\}$/i;

export function isJobToken(input: string | undefined): boolean {
  return !input || JOB_TOKEN.test(input);
}

/** A secret cannot be read back, so its value is tried only when the person hands it over under this name. */
export function clientWith(patient: Patient, tokenName: string): GitHubClient | undefined {
  const token = patient.env[tokenName];
  return token ? new GitHubClient({ ...patient.client().options, token, tokenName }) : undefined;
}

/** Nothing when the input is not a plain secret. An environment or a called workflow has secrets of its own. */
export async function secretExists(
  patient: Patient,
  gate: GateJob,
  input: string,
  value: string,
): Promise<Diagnosis[]> {
  const name = /^\$\{\{\s*secrets\.(\w+)\s*\}\}$/i.exec(gate.inputs[input] ?? "")?.[1]?.toUpperCase();
  if (name === undefined || gate.job.environment || gate.job.uses) return [];
  return asking(input, `Is the secret ${name} set?`, async () => [
    (await patient.secrets()).includes(name)
      ? ok(input, `The secret ${name} is set.`)
      : problem(input, `The secret ${name} is not set.`, `Run \`gh secret set ${name}\`, and give it ${value}.`),
  ]);
}

export async function steerToken(patient: Patient, gates: readonly GateJob[]): Promise<Diagnosis[]> {
  const id = "steer-token";
  const gate = gates.find(({ inputs }) => inputs[id]) ?? gates[0];
  if (gate === undefined) return [];
  const fix = `Pass \`steer-token: \${{ secrets.STEER_TOKEN }}\`, and store ${PERSONAL} there.`;
  if (!gate.inputs[id])
    return [warning(id, `${placeOf(gate)} has no \`steer-token\`, so no comment of its wakes an agent.`, fix)];
  if (isJobToken(gate.inputs[id]))
    return [problem(id, `${placeOf(gate)} steers with the job's own token, whose comments wake no agent.`, fix)];
  const secret = await secretExists(patient, gate, id, PERSONAL);
  if (secret.some(({ status }) => status === "problem")) return secret;
  return [...secret, ...(await asking(id, "Can the steer token wake an agent?", () => steerAccount(patient)))];
}

async function steerAccount(patient: Patient): Promise<Diagnosis[]> {
  const id = "steer-token";
  const client = clientWith(patient, "STEER_TOKEN");
  if (client === undefined) {
    return [
      unknown(
        id,
        "Can the steer token wake an agent? A secret cannot be read back.",
        "Run this with its value in STEER_TOKEN.",
      ),
    ];
  }
  const replace = `Replace it with ${PERSONAL}.`;
  if (!(await unlessStatus([401, 404], repositoryFacts(client)))) {
    return [problem(id, "The steer token has expired, or cannot see this repository.", replace)];
  }
  const login = await githubForge(client).self();
  if (login.endsWith("[bot]")) {
    return [
      warning(
        id,
        "The steer token is an App's. Copilot, Codex, Cursor and Jules ignore those, and Claude and Devin must be set to allow it.",
        replace,
      ),
    ];
  }
  if (!(await githubForge(patient.client()).canWrite(login))) {
    return [problem(id, `The steer token belongs to ${login}, who has no write access, so agents ignore it.`, replace)];
  }
  const profiles: AgentProfile[] = await patient.rules().then(
    ({ policy }) => Object.values(policy.agents),
    () => [],
  );
  const advice = profiles
    .filter(({ delivery, obeys }) => delivery === "comment" && obeys === id)
    .map(({ name, tokenAdvice }) => `\n${name}: ${tokenAdvice}`);
  return [
    ok(id, `The steer token belongs to ${login}, who has write access.`),
    unknown(
      "agent-account",
      `GitHub does not show whether the token may comment, or whether your agent knows ${login}.`,
      `Check that it has \`Pull requests: write\`, and is what your agent obeys.${advice.join("")}`,
    ),
  ];
}

export async function copilotApproval(patient: Patient): Promise<Diagnosis[]> {
  const id = "copilot-approval";
  const fix =
    'If you use Copilot, turn off "Require approval for workflow runs": Settings > Copilot > Cloud agent. Its pushes then run all your workflows unasked.';
  const waits = await unlessStatus([403, 404], copilotNeedsApproval(patient.client()));
  if (waits === undefined)
    return [
      unknown(
        id,
        "Do Copilot's pushes wait for approval? They do by default, and the token cannot read the setting.",
        fix,
      ),
    ];
  return [
    waits
      ? warning(id, "After each push by Copilot, the gate waits until someone approves the run.", fix)
      : ok(id, "Copilot's pushes start workflows without approval."),
  ];
}
