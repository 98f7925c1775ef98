import type { GateRequest } from "./gate-request.js";
import { commitSource } from "./git/commit-source.js";
import type { Change } from "./model/change.js";
import { pathsOf } from "./model/change.js";
import { branchMatcher, pathMatcher } from "./model/globs.js";
import { GATE_PATHS } from "./model/protected.js";
import type { FileSource } from "./model/source.js";
import { RepositoryPolicyError } from "./policy/errors.js";
import { loadPolicy } from "./policy/load.js";
import type { Policy } from "./policy/types.js";
import type { Scratch } from "./process/scratch.js";

export interface TrustedPolicy {
  policy: Policy;
  /** The repository's own policy is broken and the change only repairs it, so it is judged under the other layers. */
  repairs?: RepositoryPolicyError;
}

const NO_FILES: FileSource = {
  label: "no repository policy",
  list: async () => [],
  read: async () => undefined,
  isObstructed: async () => false,
  unpack: () => Promise.reject(new Error("There are no files to unpack.")),
};

export function policyFrom(
  source: FileSource,
  { policy: inputs, env, cacheDir, repository }: GateRequest,
  scratch: Scratch,
): Promise<Policy> {
  const workspaceRoot = repository.layout.bare ? undefined : repository.layout.root;
  return loadPolicy({ repository: source, inputs, env, scratch, cacheDir, workspaceRoot });
}

export function policyAt(commit: string, request: GateRequest, scratch: Scratch): Promise<Policy> {
  return policyFrom(commitSource(request.repository, commit, scratch, commit.slice(0, 7)), request, scratch);
}

/** The policy that judges the change. It never comes from the change, unless a local run asks to try one out. */
export async function trustedPolicy(
  request: GateRequest,
  scratch: Scratch,
  change: () => Promise<Change>,
): Promise<TrustedPolicy> {
  const { range, repository } = request;
  if (request.policyFrom === "worktree") {
    const { folderSource } = await import("./policy/folder-source.js");
    return {
      policy: await policyFrom(folderSource(repository.layout.root, scratch, "the worktree"), request, scratch),
    };
  }
  const stamped = async (commit: string): Promise<Policy> => {
    const policy = await policyAt(commit, request, scratch);
    return { ...policy, stamp: { ...policy.stamp, trustedCommit: commit } };
  };
  try {
    const policy = await stamped(range.trusted);
    const { target } = range;
    const trustsTarget = target !== undefined && branchMatcher(policy.trustedBranches)(target.branch);
    return { policy: trustsTarget ? await stamped(target.tip) : policy };
  } catch (thrown) {
    if (!(thrown instanceof RepositoryPolicyError) || !touchesOnly(await change(), [thrown.path])) throw thrown;
    return { policy: await policyFrom(NO_FILES, request, scratch), repairs: thrown };
  }
}

/** Whether the change is nothing but edits to the gate's own files and these. */
export function touchesOnly({ files }: Change, ownPaths: readonly string[]): boolean {
  return files.length > 0 && files.flatMap(pathsOf).every(pathMatcher([...GATE_PATHS, ...ownPaths]));
}
