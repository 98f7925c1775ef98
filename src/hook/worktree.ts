import { dirname, join, resolve } from "node:path";
import { isWithin, physicalPath, readText, stampOf, statOf } from "./disk.js";

/** Read from git's files, since starting git would cost more than all the guards together. */
export interface Worktree {
  root: string;
  gitDir: string;
  commonDir: string;
}

export function worktreeAt(folder: string): Worktree | undefined {
  for (let root = physicalPath(resolve(folder)); ; root = dirname(root)) {
    const marker = join(root, ".git");
    const linked = /^gitdir: (.+)/.exec(readText(marker) ?? "")?.[1];
    const gitDir = linked === undefined ? marker : resolve(root, linked.trim());
    if (statOf(join(gitDir, "HEAD"))) {
      const commonDir = resolve(gitDir, readText(join(gitDir, "commondir"))?.trim() ?? "");
      return { root, gitDir: physicalPath(gitDir), commonDir: physicalPath(commonDir) };
    }
    if (dirname(root) === root) return undefined;
  }
}

/** The agent's folder decides, unless it has gone into a submodule, or out of the project in which its session runs. */
export function sessionWorktree(
  cwd: string,
  projectFolder: string | undefined,
  hasSession: (worktree: Worktree) => boolean,
): Worktree | undefined {
  const here = worktreeAt(cwd);
  if (projectFolder === undefined || projectFolder === here?.root) return here;
  const project = worktreeAt(projectFolder);
  if (here === undefined || project === undefined) return here ?? project;
  if (here.commonDir === project.commonDir) return here;
  return isWithin(project.root, here.root) || hasSession(project) ? project : here;
}

function symbolicRef(file: string): string | undefined {
  return /^ref: (\S+)/.exec(readText(file) ?? "")?.[1];
}

export function currentBranch({ gitDir }: Worktree): string | undefined {
  return symbolicRef(join(gitDir, "HEAD"))?.replace("refs/heads/", "");
}

function originHead({ commonDir }: Worktree): string | undefined {
  return symbolicRef(join(commonDir, "refs/remotes/origin/HEAD"))?.replace("refs/remotes/origin/", "");
}

/** The branch that `origin/HEAD` names, else the usual two. */
export function defaultBranches(worktree: Worktree): string[] {
  const named = originHead(worktree);
  return named === undefined ? ["main", "master"] : [named];
}

/** The branch that is checked out is itself what the change is compared with. */
export function isOnLocalBase(worktree: Worktree): boolean {
  return originHead(worktree) === undefined && defaultBranches(worktree).includes(currentBranch(worktree) ?? "");
}

export function remotesStamp({ commonDir }: Worktree): string {
  return stampOf(join(commonDir, "refs/remotes"));
}

function refsStamp({ commonDir }: Worktree, refs: readonly string[]): string {
  return [...refs, "packed-refs", "reftable/tables.list"].map((ref) => stampOf(join(commonDir, ref))).join();
}

/** Changes when the commit that policy comes from may have. */
export function baseStamp(worktree: Worktree): string {
  const refs = defaultBranches(worktree).flatMap((name) => [`refs/remotes/origin/${name}`, `refs/heads/${name}`]);
  return refsStamp(worktree, refs);
}

/** Changes with each commit. */
export function headStamp(worktree: Worktree): string {
  return stampOf(join(worktree.gitDir, "HEAD")) + refsStamp(worktree, [`refs/heads/${currentBranch(worktree)}`]);
}
