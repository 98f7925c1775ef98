import { type Gate, openGate } from "../gate.js";
import type { GateRequest } from "../gate-request.js";
import { GitHubClient } from "../github/client.js";
import { GateError } from "../model/errors.js";
import type { Forge } from "../model/forge.js";
import { bootIfLikely } from "../plugins/look-ahead.js";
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

export function clientFor(
  { repository, serverUrl, apiUrl, graphqlUrl }: Job,
  token: string,
  tokenName = "token",
): GitHubClient {
  if (token !== "") return new GitHubClient({ repository, serverUrl, apiUrl, graphqlUrl, token, tokenName });
  throw new GateError(
    "bad-input",
    "The input `token` is empty, and no plugin provided one.",
    "Leave `token` out to use the job's own.",
  );
}

export async function openStepGate(
  { env, job, inputs, tokens }: Given,
  request: Pick<GateRequest, "repository" | "range" | "policy" | "policyOnly">,
): Promise<Gate> {
  const policy: PolicyInputs = {
    ...request.policy,
    orgPolicyToken: tokens.orgPolicy || tokens.token,
    repository: {
      fullName: job.repository,
      details: async () =>
        (await import("../github/repository-details.js")).repositoryDetails(clientFor(job, tokens.token)),
    },
  };
  // An edited workflow could name a cache that the change brings, or make up its jobs' results.
  const trustedEnv = policy.tightenOnly ? { ...env, STEERGATE_NEEDS: undefined } : env;
  // A job that ran the change's code may have written the cache, so the jobs that hold the tokens read none.
  const mayExecute = inputs.mode === "execute" || (inputs.mode === "all" && !tokens.steer && !isPrivileged(job));
  const cacheDir = mayExecute && !policy.tightenOnly ? cacheFolder(env) : undefined;
  const workerBooted = await bootIfLikely(request.repository.layout.root);
  const secrets = Object.values(tokens);
  return openGate({ ...request, policy, env: trustedEnv, cacheDir, workerBooted, secrets, log: LOG });
}
