import { lstatSync } from "node:fs";
import { posix } from "node:path";
import { gitEnvironment, runGit, splitNul } from "../../git/command.js";
import { statOf } from "../disk.js";
import type { Moment } from "../moment.js";
import { readTurn } from "../stop/turn.js";
import type { Write } from "../targets.js";

/** A pattern that matched nothing, or a backup that the same line makes, as `sed -i.bak` does. */
const LEFTOVER = /^\*\.[^/]+$|\.(bak|orig|tmp)$/;

/** Asks git, now that the call is about to be denied, which of these writes would leave the change inside its scope. */
export async function withoutExcused(
  suspects: readonly Write[],
  moment: Moment,
  inScope: (path: string) => boolean,
): Promise<Write[]> {
  const place = { cwd: moment.worktree.root, env: gitEnvironment(moment.env) };
  const list = (path: string, which: string): Promise<string[] | undefined> =>
    runGit(["ls-files", "-z", which, "--exclude-standard", "--", `:(literal)${path}`], place).then(
      splitNul,
      () => undefined,
    );
  const spellings = suspects.flatMap(({ inside }) => (inside ? [`./${inside}\0`, `./${inside}/\0`] : []));
  // It exits with 1 when none is ignored.
  const ignored = new Set(
    await runGit(["check-ignore", "-z", "--stdin"], place, spellings.join("")).then(splitNul, () => []),
  );
  const { tree, inherited, toUndo = [] } = readTurn(moment);
  // What turned up during the turn, such as a tool's output, is the agent's to clear away.
  const untracked = new Set(
    tree !== undefined && suspects.some(({ edit }) => edit.removes) ? await list(".", "-o") : [],
  );
  const isStray = (path: string): boolean => untracked.has(path) && !Object.hasOwn(inherited, path);

  const isExcused = async ({ inside, absolute, from, edit }: Write): Promise<boolean> => {
    if (inside === undefined) return false;
    const stats = statOf(absolute, lstatSync);
    const isFolder = edit.removes || edit.isFolder;
    if (ignored.has(`./${inside}`) || (!stats && isFolder && ignored.has(`./${inside}/`))) return true;
    if (edit.isFolder && from) {
      const copies = (await list(from, "-co"))?.map((path) => posix.join(inside, posix.relative(from, path)));
      return copies !== undefined && copies.length > 0 && copies.every(inScope);
    }
    if (!edit.removes || inside === "") return false;
    if (!stats) return LEFTOVER.test(inside);
    const files = stats.isDirectory() ? await list(inside, "-co") : [inside];
    return files?.every((path) => inScope(path) || isStray(path) || toUndo.includes(path)) ?? false;
  };
  const left: Write[] = [];
  for (const write of suspects) if (!(await isExcused(write))) left.push(write);
  return left;
}
