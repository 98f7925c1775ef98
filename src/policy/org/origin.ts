import { gitEnvironment, runGit } from "../../git/command.js";
import type { PolicyRequest } from "../inputs.js";

const REMOTE = /^((?:https?|ssh):\/\/.+\/|[\w.-]+@[\w.-]+:)([\w.-]+\/[\w.-]+?)(?:\.git)?\/?$/;

/** The checkout's `origin`, as the server's part of its URL and `owner/name`. */
export async function originOf({
  workspaceRoot,
  env,
}: Pick<PolicyRequest, "workspaceRoot" | "env">): Promise<{ server?: string; fullName?: string }> {
  if (workspaceRoot === undefined) return {};
  const place = { cwd: workspaceRoot, env: gitEnvironment(env) };
  const url = await runGit(["config", "--default=", "remote.origin.url"], place);
  const [, server, fullName] = REMOTE.exec(url.toString().trim()) ?? [];
  return { server, fullName };
}

export function serverUrl(env: NodeJS.ProcessEnv): string {
  return (env.GITHUB_SERVER_URL || "https://github.com").replace(/\/$/, "");
}

/** Outside CI, `owner/repo` is reached as `origin` is: same server, same protocol, and so the same credentials. */
export async function siblingUrl(name: string, request: PolicyRequest): Promise<string> {
  const { server } = request.env.GITHUB_SERVER_URL ? { server: undefined } : await originOf(request);
  return `${server ?? `${serverUrl(request.env)}/`}${name}.git`;
}
