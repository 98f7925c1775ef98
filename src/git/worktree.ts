import { cpSync, existsSync, lstatSync } from "node:fs";
import { join } from "node:path";
import type { Scratch } from "../process/scratch.js";
import { splitNul } from "./command.js";
import type { Repository } from "./repository.js";

/** Settings that would let git trust a stale record, refuse a file, or write beside the user's index. */
const SETTINGS = [
  "core.fsmonitor=",
  "core.ignoreStat=false",
  "core.splitIndex=false",
  "core.sparseCheckout=false",
  "core.safecrlf=false",
  "core.checkStat=default",
  "core.trustctime=true",
  "core.compression=0",
].flatMap((setting) => ["-c", setting]);

/** A tree of what `git add -A` would commit. The user's index and objects stay untouched. */
export async function snapshotWorktree(repository: Repository, scratch: Scratch): Promise<string> {
  const { gitDir, root } = repository.layout;
  const index = join(scratch.folder("index"), "index");
  // Git compares the index's own time with each file's to catch edits within one tick.
  if (existsSync(join(gitDir, "index"))) cpSync(join(gitDir, "index"), index, { preserveTimestamps: true });
  repository.writeObjectsTo(scratch.folder("objects"));
  const git = (args: string[], paths?: string[]): Promise<Buffer> =>
    repository.git([...SETTINGS, ...args], { env: { GIT_INDEX_FILE: index }, input: paths?.join("\0") });

  const addAll = async (): Promise<unknown> =>
    git(["add", "-A"]).catch(async (error: unknown) => {
      // A nested repository with no commit is fatal to `add`, and no commit could hold it anyway.
      const untracked = splitNul(await git(["ls-files", "-z", "--others", "--exclude-standard"]));
      const nested = untracked.filter((path) => path.endsWith("/"));
      if (nested.length === 0) throw error;
      return git(["add", "-A", "--", ".", ...nested.map((path) => `:(exclude,literal)${path}`)]);
    });

  const [listing] = await Promise.all([git(["ls-files", "-z", "-v"]), addAll()]);
  const flagged = splitNul(listing).filter((row) => /^[a-zS]/.test(row));
  // A sparse checkout leaves files out on purpose: those are not deletions.
  const onDisk = (path: string): boolean => lstatSync(join(root, path), { throwIfNoEntry: false }) !== undefined;
  const hidden = flagged.filter((row) => !/^s/i.test(row) || onDisk(row.slice(2))).map((row) => row.slice(2));
  if (hidden.length > 0) {
    await git(["update-index", "--no-assume-unchanged", "-z", "--stdin"], hidden);
    await git(["update-index", "--no-skip-worktree", "-z", "--stdin"], hidden);
    await addAll();
  }
  return (await git(["write-tree"])).toString().trim();
}
