import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathMatcher } from "../../model/globs.js";
import { scopeMatcher } from "../../model/scope.js";
import { isWithin, physicalPath } from "../disk.js";
import type { Refusal } from "../event.js";
import type { Moment } from "../moment.js";
import { homeOf, shown, type Write } from "../targets.js";
import { worktreeAt } from "../worktree.js";

/** Where hosts have their agents keep plans and notes, from the home folder. */
const NOTE_FOLDERS = [".claude/plans", ".claude/projects", ".copilot/session-state", ".cursor/plans", ".gemini/tmp"];

export function scopeText(scopes: readonly string[][]): string {
  return scopes.map((globs) => globs.join(", ")).join("; and also inside ");
}

export function inScopeOf(moment: Moment, changed: readonly string[]): (path: string) => boolean {
  const matches = scopeMatcher(moment.snapshot.bounds, changed);
  const isJudged = pathMatcher(moment.snapshot.scope?.paths ?? ["."]);
  return (path) => matches(path) || !isJudged(path);
}

export async function scopeGuard(moment: Moment, writes: readonly Write[]): Promise<Refusal | undefined> {
  const changed = writes.flatMap(({ inside }) => inside ?? []);
  const inScope = inScopeOf(moment, changed);
  const suspects = writes
    .filter((write) => !isGitScratch(write, moment))
    .filter((write) => (write.inside === undefined ? !isScratch(write, moment) : !inScope(write.inside)));
  if (suspects.length === 0) return undefined;
  const outside = await (await import("./excuses.js")).withoutExcused(suspects, moment, inScope);
  if (outside.length === 0) return undefined;
  const paths = [...new Set(outside.map(shown))];
  const named = paths.length > 10 ? `${paths.slice(0, 10).join(", ")} and ${paths.length - 10} more` : paths.join(", ");
  return {
    guard: "scope",
    reason: `${named} ${paths.length === 1 ? "is" : "are"} outside the task's scope. Changes must stay inside ${scopeText(moment.snapshot.bounds)}. If the task cannot be done there, say so and stop. To undo a change of yours outside it, use \`git restore\`.`,
  };
}

/** A stale lock, or a message for the next commit. */
function isGitScratch({ absolute }: Write, { worktree }: Moment): boolean {
  return isWithin(worktree.commonDir, absolute) && /(\.lock|MSG)$/.test(absolute);
}

/** A temporary file that was named as one, and not reached from the repository by `..` or a link. */
function isScratch({ absolute, spelled }: Write, { worktree, incoming, session, env }: Moment): boolean {
  if (isWithin(session.folder, absolute)) return true;
  const starts = [worktree.root, ...(isWithin(worktree.root, physicalPath(incoming.cwd)) ? [incoming.cwd] : [])];
  if (starts.some((folder) => spelled.startsWith(join(folder, "/")))) return false;
  // Worktrees are often made in the temporary folder, and another of this repository is someone else's.
  if (worktreeAt(absolute)?.commonDir === worktree.commonDir) return false;
  const home = homeOf(env);
  const notes = home === undefined ? [] : NOTE_FOLDERS.map((folder) => join(home, folder));
  return ["/dev", "/tmp", "/var/tmp", tmpdir(), ...notes].some((folder) => isWithin(physicalPath(folder), absolute));
}
