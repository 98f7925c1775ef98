import { resolve } from "node:path";
import { type Gate, openGate } from "../gate.js";
import type { GateRequest } from "../gate-request.js";
import { Origin } from "../git/origin.js";
import { Repository } from "../git/repository.js";
import type { GitHubClient } from "../github/client.js";
import { githubForge } from "../github/forge.js";
import type { Forge } from "../model/forge.js";
import type { PolicyInputs } from "../policy/inputs.js";
import { cacheFolder } from "../process/cache-folder.js";
import { type Inputs, readInputs, type Tokens } from "./inputs.js";
import { clientFor, foreignSource, type Job, readJob } from "./job.js";
import { LOG } from "./log.js";
import { isPrivileged } from "./subject.js";

/** One run of the Action: what it was given, and its ways to GitHub. */
export interface Step {
  env: NodeJS.ProcessEnv;
  job: Job;
  inputs: Inputs;
  tokens: Tokens;
  client: GitHubClient;
  forge: Forge;
  steerForge?: Forge;
}

export interface Checkout {
  repository: Repository;
  origin: Origin;
}

export function readStep(env: NodeJS.ProcessEnv, tokens: Tokens): Step {
  const inputs = readInputs(tokens);
  const job = readJob(env);
  const client = clientFor(job, tokens.token);
  const steerForge = tokens.steer ? githubForge(clientFor(job, tokens.steer, "steer-token")) : undefined;
  return { env, job, inputs, tokens, client, forge: githubForge(client), steerForge };
}

export async function openCheckout({ job, inputs, tokens, env }: Step): Promise<Checkout> {
  const repository = await Repository.open(resolve(job.workspace, inputs.workingDirectory), env);
  return { repository, origin: new Origin(repository, { serverUrl: job.serverUrl, token: tokens.token }) };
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

/** Keeps apart the comments of several gates on one pull request: an organization's, and one for each folder. */
export function gateName(job: Job, checkout?: Checkout): string | undefined {
  const parts = [foreignSource(job), checkout?.repository.layout.prefix.slice(0, -1)];
  return parts.filter(Boolean).join("/") || undefined;
}
