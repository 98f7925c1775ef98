import { setSecret } from "@actions/core";
import type { Gate } from "../gate.js";
import { githubForge } from "../github/forge.js";
import { withDefaultBranchGate } from "./default-branch.js";
import { clientFor, type Given, type Step } from "./step.js";

/** A job that runs the change's code is given no token beyond its own. */
async function provided({ job, inputs }: Given, gate: Gate, purpose: "github" | "steer"): Promise<string> {
  if (inputs.mode === "execute") return "";
  const question = { purpose, repository: job.repository };
  const token = await gate.plugins.through("auth.provide", question, async () => undefined);
  if (token) setSecret(token);
  return token ?? "";
}

/** Asks the default branch's plugins for `token` when the workflow left it empty. */
export async function connect(given: Given): Promise<Step> {
  const token = given.tokens.token || (await withDefaultBranchGate(given, (gate) => provided(given, gate, "github")));
  const client = clientFor(given.job, token);
  return withSteerToken(
    { ...given, tokens: { ...given.tokens, token }, client, forge: githubForge(client) },
    given.tokens.steer,
  );
}

/** Asks the plugins for `steer-token` when the workflow gave none. One that they provide is guarded like the input. */
export async function withProvidedSteerToken(step: Step, gate: Gate): Promise<Step> {
  return step.tokens.steer ? step : withSteerToken(step, await provided(step, gate, "steer"));
}

function withSteerToken(step: Step, steer: string): Step {
  if (steer === "") return step;
  return {
    ...step,
    tokens: { ...step.tokens, steer },
    steerForge: githubForge(clientFor(step.job, steer, "steer-token")),
  };
}
