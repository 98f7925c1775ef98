import { type Gate, openGate } from "../gate.js";
import type { GateRequest } from "../gate-request.js";
import { GitHubClient } from "../github/client.js";
import { githubForge } from "../github/forge.js";
import type { Forge } from "../model/forge.js";
import type { PolicyInputs } from "../policy/inputs.js";
import { cacheFolder } from "../process/cache-folder.js";
import type { Checkout } from "./checkout.js";
import type { Inputs, Tokens } from "./inputs.js";
import type { Job } from "./job.js";
import { LOG } from "./log.js";
import { isPrivileged } from "./subject.js";

/** What one run of the Action was given. */
export interface Given {
  env: NodeJS.ProcessEnv;
  job: Job;
  inputs: Inputs;
  tokens: Tokens;
  checkout: Promise<Checkout>;
}

export interface Step extends Given {
  client: GitHubClient;
  forge: Forge;
  steerForge?: Forge;
}

export function connect(given: Given): Step {
  const {
    job: { repository, serverUrl, apiUrl, graphqlUrl },
    tokens,
  } = given;
  const host = { repository, serverUrl, apiUrl, graphqlUrl };
  const client = new GitHubClient({ ...host, token: tokens.token });
  const steerer = tokens.steer
    ? new GitHubClient({ ...host, token: tokens.steer, tokenName: "steer-token" })
    : undefined;
  return { ...given, client, forge: githubForge(client), steerForge: steerer && githubForge(steerer) };
}

export function openStepGate(
  { env, job, inputs, tokens, client }: Step,
  request: Pick<GateRequest, "repository" | "range" | "policy" | "policyOnly">,
): Promise<Gate> {
  const policy: PolicyInputs = {
    ...request.policy,
    orgPolicyToken: tokens.orgPolicy || tokens.token,
    repository: {
      fullName: job.repository,
      details: async () => (await import("../github/repository-details.js")).repositoryDetails(client),
    },
  };
  // A job that ran the change's code may have written the cache, so the jobs that hold the tokens read none.
  const cacheDir =
    inputs.mode === "execute" || (inputs.mode === "all" && !tokens.steer && !isPrivileged(job))
      ? cacheFolder(env)
      : undefined;
  return openGate({ ...request, policy, env, cacheDir, secrets: Object.values(tokens), log: LOG });
}
