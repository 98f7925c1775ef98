import { githubAccess } from "../../../src/github/access.js";
import { GitHubClient } from "../../../src/github/client.js";
import { githubForge } from "../../../src/github/forge.js";
import { type GitHubStandIn, JOB_TOKEN } from "./server.js";
import type { Pull } from "./state.js";

export const OWN_RUN = 500;

/** The `ctx.github` of the job `gate` in run 500, on the runner `runner-1`. */
export function accessTo(hub: GitHubStandIn, { number, headSha, baseSha }: Pull, options = {}) {
  const { fullName: repository, apiUrl, graphqlUrl, url: serverUrl } = hub;
  const client = new GitHubClient({ token: JOB_TOKEN, repository, apiUrl, graphqlUrl, serverUrl, ...options });
  return githubAccess({
    client,
    forge: githubForge(client),
    job: { runId: OWN_RUN, key: "gate", runnerName: "runner-1", workflowName: "Steergate" },
    commits: { head: headSha, base: baseSha },
    pull: { number, head: headSha },
  });
}
