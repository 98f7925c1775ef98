import { cpSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { GitError, gitEnvironment, runGit } from "../../git/command.js";
import { commitSource } from "../../git/commit-source.js";
import { Repository } from "../../git/repository.js";
import type { GateError } from "../../model/errors.js";
import { cacheFolder } from "../../process/cache-folder.js";
import { type Place, policyError } from "../errors.js";
import { folderSource } from "../folder-source.js";
import type { Home } from "../home.js";
import type { PolicyRequest } from "../inputs.js";
import { serverUrl } from "./origin.js";

export interface Remote {
  url: string;
  /** For reports, so it holds no credentials. */
  name: string;
  ref?: string;
}

const COMMIT = /^[0-9a-f]{40}$/i;

/** Resolves the ref to one commit, and gives that commit's files. */
export async function fetchOrg(remote: Remote, place: Place, request: PolicyRequest): Promise<Home> {
  const { inputs, env, scratch } = request;
  const unreadable = (cause: string, fix: string): GateError =>
    policyError(place, `The org policy ${remote.name} cannot be read: ${cause}`, fix, "unreadable-policy");
  // An empty folder, so that nothing in the checkout's own git configuration applies.
  const git = { cwd: scratch.folder("org"), env: gitEnvironment(env) };
  const ask = async (args: string[]): Promise<string> => {
    const { remoteGit } = await import("../../git/remote.js");
    const credentials = inputs.orgPolicyToken ? { serverUrl: serverUrl(env), token: inputs.orgPolicyToken } : undefined;
    return remoteGit(args, git, credentials).catch((error: unknown) => {
      if (!(error instanceof GitError)) throw error;
      const access = inputs.local
        ? "that `git ls-remote` can reach it from here. For a folder, write ./path"
        : "for a private repository, pass an `org-policy-token` that can read its contents";
      throw unreadable(error.stderr.replaceAll(remote.url, remote.name), `Check its name, and ${access}.`);
    });
  };

  const { ref } = remote;
  const names = ref === undefined ? ["HEAD"] : [`refs/heads/${ref}`, `refs/tags/${ref}^{}`, `refs/tags/${ref}`, ref];
  const commit = COMMIT.test(ref ?? "")
    ? ref?.toLowerCase()
    : firstOf(names, await ask(["ls-remote", "--end-of-options", remote.url, ...names]));
  if (commit === undefined) {
    const fix = "After the @, name a branch, a tag or a commit's full id.";
    throw unreadable(ref === undefined ? "it has no default branch." : `it has no branch or tag ${ref}.`, fix);
  }

  const download = async (): Promise<string> => {
    await runGit(["init", "--quiet", "--bare", "--template="], git);
    await ask(["--git-dir=.", "fetch", "--quiet", "--no-tags", "--depth=1", "--end-of-options", remote.url, commit]);
    const repository = await Repository.open(git.cwd, { ...env, GIT_CONFIG_PARAMETERS: "'safe.bareRepository=all'" });
    return commitSource(repository, commit, scratch, remote.name)
      .unpack([""])
      .finally(() => repository.close());
  };
  // A runner's cache could have been written by another change's code.
  const folder = inputs.local
    ? await cached(join(request.cacheDir ?? cacheFolder(env), "org-policy-v1", commit), download)
    : await download();
  return {
    source: folderSource(folder, scratch, `${remote.name}@${commit.slice(0, 7)}`),
    folder: "",
    commit,
    name: remote.name,
  };
}

/** A branch wins over a tag of the same name, since more people can push a tag. */
function firstOf(names: readonly string[], listing: string): string | undefined {
  const commits = new Map(listing.split("\n").map((row) => row.trim().split("\t").reverse() as [string, string]));
  return names.map((name) => commits.get(name)).find(Boolean);
}

async function cached(folder: string, download: () => Promise<string>): Promise<string> {
  if (existsSync(folder)) return folder;
  const fresh = await download();
  let partial: string | undefined;
  try {
    mkdirSync(dirname(folder), { recursive: true });
    partial = mkdtempSync(`${folder}-`);
    cpSync(fresh, partial, { recursive: true });
    renameSync(partial, folder);
  } catch {
    // Another run got there first, or the cache is read-only. Either way this run has its own copy.
    if (partial) rmSync(partial, { recursive: true, force: true });
  }
  return fresh;
}
