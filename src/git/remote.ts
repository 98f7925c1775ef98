import { getExecOutput } from "@actions/exec";
import { GitError, type GitPlace, withSettings } from "./command.js";
import { type GitCredentials, remoteSettings } from "./credentials.js";

/** Runs a git command that talks to a remote. The token travels in the environment, never on the command line. */
export async function remoteGit(args: string[], place: GitPlace, credentials?: GitCredentials): Promise<string> {
  const env = withSettings(place.env, remoteSettings(credentials)) as Record<string, string>;
  const options = { cwd: place.cwd, env, silent: true, ignoreReturnCode: true };
  const { exitCode, stdout, stderr } = await getExecOutput("git", args, options);
  if (exitCode !== 0) throw new GitError(args, exitCode, stderr.trim());
  return stdout;
}
