import { existsSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import { isWithin, physicalPath, statOf } from "../disk.js";
import type { Refusal } from "../event.js";
import { HOOK_FILES } from "../hosts/files.js";
import type { Moment } from "../moment.js";
import { stateFolder } from "../store.js";
import { homeOf, shown, type Write } from "../targets.js";
import { worktreeAt } from "../worktree.js";

/** The one file among the gate's own that is the agent's to write. */
export const SUMMARY_FILE = "summary.md";

/** Under the names that `init` gives them. */
const WORKFLOWS = [".github/workflows/steergate.yml", ".github/workflows/steergate-refresh.yml"];

/** The gate's files in a worktree, from its root. */
export function gateFiles({ snapshot }: Moment): string[] {
  return [...snapshot.ownPaths, ...HOOK_FILES, ...WORKFLOWS];
}

function protectedPaths(moment: Moment, writes: readonly Write[]): string[] {
  const { worktree, snapshot, env } = moment;
  const home = homeOf(env);
  const leaves = writes.filter(({ inside, absolute }) => inside === undefined && absolute !== "/dev/null");
  // Another checkout in which hooks run, such as the main one of a linked worktree.
  const others = leaves
    .flatMap(({ absolute }) => worktreeAt(absolute) ?? [])
    .filter(({ gitDir }) => statOf(stateFolder(gitDir)));
  const inWorktrees = [worktree, ...others].flatMap(({ root, gitDir, commonDir }) => [
    ...[...gateFiles(moment), "node_modules/steergate/dist"].map((path) => root + sep + path.replaceAll("/", sep)),
    stateFolder(gitDir),
    stateFolder(commonDir),
  ]);
  const inHome = home === undefined || leaves.length === 0 ? [] : HOOK_FILES.map((path) => join(home, path));
  return [...inWorktrees, ...snapshot.diskInputs, ...inHome].flatMap((path) =>
    existsSync(path) ? [path, physicalPath(path)] : path,
  );
}

/** The policy, the hooks' settings and their state, whatever the scope. */
export function protectedGuard(moment: Moment, writes: readonly Write[]): Refusal | undefined {
  if (writes.length === 0) return undefined;
  // On macOS and Windows, another spelling is the same file.
  const holds = (folder: string, path: string): boolean => isWithin(folder.toLowerCase(), path.toLowerCase());
  const paths = protectedPaths(moment, writes);
  const hit = writes.find(({ absolute, spelled, edit }) => {
    if (absolute === moment.session.file(SUMMARY_FILE)) return false;
    // Removing all of node_modules is how packages are reinstalled.
    const takesAlong = (path: string): boolean =>
      holds(absolute, path) && !path.includes("node_modules") && !!statOf(path);
    // A file that does not exist yet, in a linked folder, is known only by its spelling.
    const names = [...new Set([absolute, resolve(spelled)])];
    return paths.some((path) => names.some((name) => holds(path, name)) || (edit.removes && takesAlong(path)));
  });
  if (hit === undefined) return undefined;
  return {
    guard: "protected",
    reason: `${shown(hit)} is protected: it is, or holds, one of the gate's own files. Do the task without changing it, or tell the user what you would change there.`,
  };
}
