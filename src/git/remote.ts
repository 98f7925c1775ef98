import { getExecOutput } from "@actions/exec";
import { GitError, type GitPlace } from "./command.js";

/** A token, and the only server to which it may be sent. */
export interface GitCredentials {
  serverUrl: string;
  token: string;
}

/** Runs a git command that talks to a remote. The token travels in the environment, never on the command line. */
export async function remoteGit(args: string[], place: GitPlace, credentials?: GitCredentials): Promise<string> {
  // @actions/exec has no time-out, so git itself gives up on a stalled transfer.
  const config: [string, string][] = [
    ["http.lowSpeedLimit", "1"],
    ["http.lowSpeedTime", "60"],
  ];
  if (credentials?.token) {
    const key = `http.${new URL(credentials.serverUrl).origin}/.extraheader`;
    const basic = Buffer.from(`x-access-token:${credentials.token}`).toString("base64");
    // The empty value drops a header that the checkout persisted: servers refuse two.
    config.push([key, ""], [key, `AUTHORIZATION: basic ${basic}`]);
  }
  const env = { ...place.env } as Record<string, string>;
  let index = Number(env.GIT_CONFIG_COUNT ?? 0);
  for (const [key, value] of config) {
    env[`GIT_CONFIG_KEY_${index}`] = key;
    env[`GIT_CONFIG_VALUE_${index}`] = value;
    env.GIT_CONFIG_COUNT = String(++index);
  }
  const options = { cwd: place.cwd, env, silent: true, ignoreReturnCode: true };
  const { exitCode, stdout, stderr } = await getExecOutput("git", args, options);
  if (exitCode !== 0) throw new GitError(args, exitCode, stderr.trim());
  return stdout;
}
