import { GateError } from "../model/errors.js";
import { originOf, serverUrl } from "../policy/org/origin.js";
import { GitHubClient } from "./client.js";

export interface HostedRepository {
  /** `owner/name`. */
  repository?: string;
  /** The server's part of its URL. */
  server?: string;
}

/** Where a clone lives. What a person named wins over the environment, and that over `origin`. */
export async function hostedAt(
  root: string,
  env: NodeJS.ProcessEnv,
  named: HostedRepository = {},
): Promise<HostedRepository> {
  const origin = await originOf({ workspaceRoot: root, env });
  return {
    repository: named.repository ?? (env.GITHUB_REPOSITORY || origin.fullName),
    server: named.server ?? origin.server,
  };
}

/** A client for a command on someone's own machine, with the token that `gh` would take from the environment. */
export function localClient(repository: string, server: string | undefined, env: NodeJS.ProcessEnv): GitHubClient {
  return new GitHubClient({ repository, serverUrl: serverUrl(env), apiUrl: apiUrl(server, env), ...token(env) });
}

/** The token goes only to github.com or to a server that the environment names, never to one that a URL does. */
function apiUrl(server: string | undefined, env: NodeJS.ProcessEnv): string {
  if (env.GITHUB_API_URL) return env.GITHUB_API_URL;
  if (server === undefined || /[/@](\w+\.)?github\.com[:/]/i.test(server)) return "https://api.github.com";
  throw new GateError(
    "unknown-server",
    "The repository is not on github.com.",
    "Set GITHUB_API_URL to its server's API.",
  );
}

function token(env: NodeJS.ProcessEnv): { token: string; tokenName: string } {
  const tokenName = env.GH_TOKEN ? "GH_TOKEN" : "GITHUB_TOKEN";
  const value = env[tokenName];
  if (value) return { token: value, tokenName };
  throw new GateError(
    "no-token",
    "Asking GitHub takes a token.",
    "Set GH_TOKEN or GITHUB_TOKEN, as in `export GH_TOKEN=$(gh auth token)`.",
  );
}
