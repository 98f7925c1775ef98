import { lstatSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathMatcher } from "../../model/globs.js";
import { scopeMatcher } from "../../model/scope.js";
import { isWithin, physicalPath, statOf } from "../disk.js";
import type { Refusal } from "../event.js";
import type { Moment } from "../moment.js";
import { homeOf, shown, type Write } from "../targets.js";

/** Where hosts have their agents keep plans and notes, from the home folder. */
const NOTE_FOLDERS = [".claude/plans", ".claude/projects", ".copilot/session-state", ".cursor/plans", ".gemini/tmp"];
/** The files that a refused stop told the agent to take back. */
export const TO_UNDO = "to-undo";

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
  const suspects = writes.filter((write) =>
    write.inside === undefined ? !isScratch(write, moment) : !inScope(write.inside),
  );
  const outside = suspects.length === 0 ? [] : await withoutExcused(suspects, moment, inScope);
  if (outside.length === 0) return undefined;
  const paths = [...new Set(outside.map(shown))];
  const named = paths.length > 10 ? `${paths.slice(0, 10).join(", ")} and ${paths.length - 10} more` : paths.join(", ");
  return {
    guard: "scope",
    reason: `${named} ${paths.length === 1 ? "is" : "are"} outside the task's scope. Changes must stay inside ${scopeText(moment.snapshot.bounds)}. If the task cannot be done there, say so and stop. To undo a change of yours outside it, use \`git restore\`.`,
  };
}

/** A temporary file that was named as one, and not reached from the repository by `..` or a link. */
function isScratch({ absolute, spelled }: Write, { worktree, incoming, session, env }: Moment): boolean {
  if (isWithin(session.folder, absolute)) return true;
  const starts = [worktree.root, ...(isWithin(worktree.root, physicalPath(incoming.cwd)) ? [incoming.cwd] : [])];
  if (starts.some((folder) => spelled.startsWith(join(folder, "/")))) return false;
  const home = homeOf(env);
  const notes = home === undefined ? [] : NOTE_FOLDERS.map((folder) => join(home, folder));
  return ["/dev", "/tmp", "/var/tmp", tmpdir(), ...notes].some((folder) => isWithin(physicalPath(folder), absolute));
}

/** Asks git, now that the call is about to be denied: ignored files are no part of a change, nor is a folder itself. */
async function withoutExcused(suspects: Write[], moment: Moment, inScope: (path: string) => boolean): Promise<Write[]> {
  const { gitEnvironment, runGit, splitNul } = await import("../../git/command.js");
  const place = { cwd: moment.worktree.root, env: gitEnvironment(moment.env) };
  const paths = suspects.flatMap(({ inside, edit }) =>
    inside ? [inside, ...(edit.removes ? [`${inside}/`] : [])] : [],
  );
  const asked = runGit(["check-ignore", "-z", "--stdin"], place, paths.map((path) => `./${path}\0`).join(""));
  // It exits with 1 when none is ignored.
  const ignored = new Set(await asked.then(splitNul, () => []));
  const toUndo = new Set(moment.session.items<string[]>(TO_UNDO).at(-1));
  const left: Write[] = [];
  for (const write of suspects) {
    const { inside, absolute, edit } = write;
    const stats = statOf(absolute, lstatSync);
    if (ignored.has(`./${inside}`) || (!stats && ignored.has(`./${inside}/`))) continue;
    if (inside && edit.removes) {
      const list = ["ls-files", "-z", "-co", "--exclude-standard", "--", `:(literal)${inside}`];
      const files = stats?.isDirectory() ? await runGit(list, place).then(splitNul, () => [inside]) : [inside];
      if (files.every((path) => inScope(path) || toUndo.has(path))) continue;
    }
    left.push(write);
  }
  return left;
}
