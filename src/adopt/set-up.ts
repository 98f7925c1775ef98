import { isDeepStrictEqual } from "node:util";
import { workflowFiles, workflowPaths } from "../action/workflow-files.js";
import { openGate } from "../gate.js";
import { commitSource } from "../git/commit-source.js";
import { localRange } from "../git/range.js";
import type { Repository } from "../git/repository.js";
import type { GitHubClient } from "../github/client.js";
import { type HostedRepository, hostedAt, localClient } from "../github/local-client.js";
import type { LocalOptions } from "../local.js";
import { GateError } from "../model/errors.js";
import type { FileSource } from "../model/source.js";
import { folderSource } from "../policy/folder-source.js";
import type { Scratch } from "../process/scratch.js";
import { readCodeOwners } from "./codeowners.js";
import { POLICY_PATHS, type Rules, rulesOf, rulesWithoutPlugins } from "./rules.js";
import { decides, gateJobs } from "./workflows.js";
import { workflowsOnDisk } from "./workflows-on-disk.js";

export interface SetUpOptions extends Pick<LocalOptions, "env" | "base" | "policyFrom" | "policy" | "log"> {
  /** `owner/name`. Default: origin's. */
  repo?: string;
}

/** The gate's files in one repository, and the way to its settings on GitHub. */
export interface SetUp {
  from: "base" | "worktree";
  /** The worktree's workflows, policy or CODEOWNERS differ from the base's. */
  edited: boolean;
  source: FileSource;
  /** With the local actions that they use, by path. */
  workflows: Map<string, string>;
  /** Throws GateError. */
  rules(): Promise<Rules>;
  /** Throws GateError when there is no repository or no token. */
  client(): GitHubClient;
}

/** Reads the base, as the gate does, unless the gate is so far only in the worktree. */
export async function readSetUp(repository: Repository, options: SetUpOptions, scratch: Scratch): Promise<SetUp> {
  const { env, policyFrom } = options;
  const { root } = repository.layout;
  const trusted = await baseOf(repository, options);
  const commit = trusted === undefined ? undefined : commitSource(repository, trusted, scratch, "the base");
  const base = commit && (await filesOf(commit, await workflowFiles(commit, await workflowPaths(commit))));
  const folder = folderSource(root, scratch, "the worktree");
  const worktree = await filesOf(folder, await workflowsOnDisk(root, folder));
  const wanted = policyFrom ?? (worktree.adopted && !base?.adopted ? "worktree" : "base");
  const { source, workflows } = wanted === "base" && base ? base : worktree;
  const from = source === worktree.source ? "worktree" : "base";

  const hosted = await hostedAt(root, env, { repository: options.repo });
  const given = gateJobs(workflows).find(decides)?.inputs ?? {};
  const inputs = {
    ...options.policy,
    orgPolicy: options.policy?.orgPolicy ?? known(given["org-policy"], hosted),
    inline: options.policy?.inline ?? known(given["policy-inline"], hosted),
  };
  const rules = async (): Promise<Rules> => {
    if (from === "worktree" && policyFrom !== "worktree")
      return rulesWithoutPlugins({ source, root, env, inputs, scratch });
    const range = { base: trusted ?? "", head: trusted ?? "", trusted: trusted ?? "" };
    const gate = await openGate({
      repository,
      range,
      env,
      policy: inputs,
      policyFrom: from,
      policyOnly: true,
      log: options.log,
    });
    try {
      return await rulesOf(gate.policy, gate.plugins);
    } finally {
      await gate.close();
    }
  };
  const edited = !repository.layout.bare && !isDeepStrictEqual(base?.contents, worktree.contents);
  return { from, edited, source, workflows, rules, client: () => clientFor(hosted, env) };
}

async function baseOf(repository: Repository, { base, policyFrom }: SetUpOptions): Promise<string | undefined> {
  try {
    return (await localRange(repository, { base, head: base })).trusted;
  } catch (thrown) {
    if (thrown instanceof GateError && base === undefined && policyFrom !== "base") return undefined;
    throw thrown;
  }
}

async function filesOf(
  source: FileSource,
  workflows: Map<string, string>,
): Promise<{ source: FileSource; workflows: Map<string, string>; adopted: boolean; contents: unknown[] }> {
  const gates = gateJobs(workflows).flatMap(({ path, definedIn }) => [path, definedIn]);
  const owners = await readCodeOwners(source);
  const policies = await Promise.all(POLICY_PATHS.map((path) => source.read(path)));
  const others = await Promise.all([...gates, ...(owners ? [owners.path] : [])].map((path) => source.read(path)));
  // A checkout may have other line endings than its commit.
  const contents = [...policies, ...others].map((bytes) => bytes?.toString().replaceAll("\r", ""));
  return { source, workflows, adopted: gates.length > 0 || policies.some(Boolean), contents };
}

function known(input: string | undefined, { repository = "" }: HostedRepository): string | undefined {
  const [owner] = repository.split("/");
  const text = input?.replace(/\$\{\{\s*github\.repository_owner\s*\}\}/g, (whole) => owner || whole);
  return text && !text.includes("${{") ? text : undefined;
}

function clientFor({ repository, server }: HostedRepository, env: NodeJS.ProcessEnv): GitHubClient {
  if (repository && /^\w[\w.-]*\/(?!\.+$)[\w.-]+$/.test(repository)) return localClient(repository, server, env);
  throw new GateError(
    "bad-repository",
    repository
      ? `${JSON.stringify(repository)} is not a repository's name.`
      : "This clone has no origin that names a repository.",
    "Name it with `--repo owner/name`.",
  );
}
