import { GitHubClient } from "../github/client.js";
import { githubForge } from "../github/forge.js";
import { GateError } from "../model/errors.js";
import { parseId } from "../model/ids.js";
import { originOf, serverUrl } from "../policy/org/origin.js";
import { taskOfLabels } from "../task/labels.js";
import type { StoredTask } from "./task.js";

const ISSUE =
  /^(?:(?<server>https?:\/\/.+\/)?(?<name>[\w.-]+\/[\w.-]+)(?:#|\/(?:issues|pull)\/)|#)?(?<number>\d+)(?:[/#?].*)?$/;

/** The task that an issue's labels set. The issue is a number, `owner/repo#N` or a URL. */
export async function issueTask(typed: string, root: string, env: NodeJS.ProcessEnv): Promise<StoredTask> {
  const named = ISSUE.exec(typed.trim())?.groups;
  if (named === undefined) {
    throw new GateError(
      "bad-issue",
      `${JSON.stringify(typed)} is not an issue.`,
      "Give its number, owner/repo#N or its URL.",
    );
  }
  const origin = await originOf({ workspaceRoot: root, env });
  const repository = named.name ?? (env.GITHUB_REPOSITORY || origin.fullName);
  if (repository === undefined) {
    throw new GateError(
      "bad-issue",
      "This clone has no origin that names a repository.",
      `Write the issue as owner/repo#${named.number}.`,
    );
  }
  const id = `${repository}#${named.number}`;
  const client = new GitHubClient({
    repository,
    serverUrl: serverUrl(env),
    apiUrl: apiUrl(named.server ?? origin.server, env),
    ...token(env),
  });
  const issue = await githubForge(client).issue(id);
  if (issue === undefined) {
    throw new GateError(
      "unreadable-issue",
      `${id} does not exist, or the token cannot see it.`,
      "Check its number, and that the token can read issues.",
    );
  }
  const { validators, scope } = taskOfLabels(issue.labels);
  return {
    version: 1,
    id,
    title: issue.title,
    scope,
    validators: validators.map((text) => parseId(text, `A label of ${id}`)),
  };
}

/** The token goes only to github.com or to a server that the environment names, never to one that a URL does. */
function apiUrl(server: string | undefined, env: NodeJS.ProcessEnv): string {
  if (env.GITHUB_API_URL) return env.GITHUB_API_URL;
  if (server === undefined || /[/@](\w+\.)?github\.com[:/]/i.test(server)) return "https://api.github.com";
  throw new GateError(
    "unknown-server",
    "The issue's repository is not on github.com.",
    "Set GITHUB_API_URL to its server's API.",
  );
}

function token(env: NodeJS.ProcessEnv): { token: string; tokenName: string } {
  const tokenName = env.GH_TOKEN ? "GH_TOKEN" : "GITHUB_TOKEN";
  const value = env[tokenName];
  if (value) return { token: value, tokenName };
  throw new GateError(
    "no-token",
    "Reading an issue takes a token.",
    "Set GH_TOKEN or GITHUB_TOKEN, as in `GH_TOKEN=$(gh auth token) steergate task 12`.",
  );
}
