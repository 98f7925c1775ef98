import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { GateError } from "../model/errors.js";
import { GitError } from "./command.js";
import type { Repository } from "./repository.js";

/** The commits of a run. */
export interface Range {
  /** What the change is compared with. */
  base: string;
  head: string;
  /** Judge the worktree that stands on `head`, with its uncommitted and untracked files. */
  worktree?: boolean;
  /** When `head` is a test merge: the pull request's own head, to which findings' lines are mapped. */
  pullHead?: string;
  /** Where policy comes from. */
  trusted: string;
  /** A target branch other than the default. It takes over if the trusted policy lists it in `trustedBranches`. */
  target?: { branch: string; tip: string };
}

const DEFAULT_BASES = ["refs/remotes/origin/HEAD", "refs/heads/main", "refs/heads/master"];

/** The merge base against `head` or, without one, against the worktree. */
export async function localRange(repository: Repository, refs: { base?: string; head?: string }): Promise<Range> {
  const [head, trusted] = await Promise.all([
    namedCommit(repository, "head", refs.head ?? "HEAD"),
    refs.base === undefined ? defaultBase(repository) : namedCommit(repository, "base", refs.base),
  ]);
  const worktree = refs.head === undefined && !repository.layout.bare;
  const base = await mergeBase(repository, trusted, head, worktree ? beingMerged(repository) : []);
  if (base === undefined) throw noMergeBase(refs.base ?? "The base", refs.head ?? "HEAD");
  return { base, head, trusted, worktree };
}

/** During a merge the worktree already holds these commits' work, which is not the change's own where the base has it. */
function beingMerged({ layout }: Repository): string[] {
  const file = join(layout.gitDir, "MERGE_HEAD");
  return (existsSync(file) && readFileSync(file, "utf8").match(/^[0-9a-f]{40,64}$/gm)) || [];
}

/** With `merged`, as if `second` had been merged with those commits. */
export async function mergeBase(
  repository: Repository,
  first: string,
  second: string,
  merged: readonly string[] = [],
): Promise<string | undefined> {
  // The usual cases need no process.
  if (first === second || (await repository.parents(second)).includes(first)) return first;
  try {
    return (await repository.git(["merge-base", first, second, ...merged])).toString().trim();
  } catch (error) {
    if (error instanceof GitError && error.exitCode === 1) return undefined;
    throw error;
  }
}

export function noMergeBase(base: string, head: string): GateError {
  return new GateError(
    "no-merge-base",
    `${base} and ${head} have no commit in common.`,
    "In a shallow clone, run `git fetch --unshallow`. Otherwise choose the branch that this work started from.",
  );
}

async function defaultBase(repository: Repository): Promise<string> {
  const found = (await Promise.all(DEFAULT_BASES.map((ref) => repository.commit(ref)))).find(Boolean);
  if (found !== undefined) return found;
  throw new GateError(
    "missing-base",
    "There is no base to compare with: none of origin/HEAD, main and master exists.",
    "Name the branch with --base, or run `git remote set-head origin --auto`.",
  );
}

async function namedCommit(repository: Repository, role: "base" | "head", revision: string): Promise<string> {
  const found = await repository.commit(revision);
  if (found !== undefined) return found;
  if (revision === "HEAD") {
    const fix = "Make a first commit. The gate judges what comes after it.";
    throw new GateError(`missing-${role}`, "This branch has no commit yet, so there is nothing to compare with.", fix);
  }
  throw new GateError(
    `missing-${role}`,
    `The ${role} ${JSON.stringify(revision)} is not a commit in this repository.`,
    `Check the spelling of --${role}, or get the commit with \`git fetch\`.`,
  );
}
