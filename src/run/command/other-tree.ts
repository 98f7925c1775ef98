import { copyFileSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { runGit, splitNul } from "../../git/command.js";
import { listTree } from "../../git/trees.js";
import type { Mix } from "../../sdk/suites.js";
import type { RunServices } from "../services.js";
import type { Tree } from "./job.js";

/** Settings of the user's that would leave files out, or write beside their own index. */
const WHOLE = ["core.sparseCheckout=false", "index.sparse=false", "core.splitIndex=false", "core.fsmonitor="].flatMap(
  (setting) => ["-c", setting],
);

/**
 * Writes a mix into an empty folder, as a repository of its own that borrows the user's objects.
 * Unlike `git worktree add`, this leaves no trace in the user's repository and runs none of its hooks.
 */
export async function writeTree(folder: string, mix: Mix, { repository, change }: RunServices): Promise<Tree> {
  const root = join(folder, basename(repository.layout.root) || "tree");
  const { commonDir } = repository.layout;
  const { GIT_OBJECT_DIRECTORY, GIT_ALTERNATE_OBJECT_DIRECTORIES: _, ...ownEnv } = repository.place.env;
  const objectFormat = `--object-format=${change.base.length === 64 ? "sha256" : "sha1"}`;
  await runGit(["init", "--quiet", "--template=", objectFormat, root], { cwd: folder, env: ownEnv });

  const gitDir = join(root, ".git");
  const stores = [join(commonDir, "objects"), GIT_OBJECT_DIRECTORY].filter(Boolean);
  mkdirSync(join(gitDir, "objects", "info"), { recursive: true });
  writeFileSync(join(gitDir, "objects", "info", "alternates"), `${stores.join("\n")}\n`);
  if (existsSync(join(commonDir, "shallow"))) copyFileSync(join(commonDir, "shallow"), join(gitDir, "shallow"));
  const commit = (mix.side === "head" && (await repository.commit("HEAD"))) || change.base;
  await runGit(["-c", "core.hooksPath=/dev/null", "update-ref", "--no-deref", "HEAD", commit], {
    cwd: root,
    env: ownEnv,
  });

  // The user's own configuration applies, so that filters such as Git LFS work as in the checkout.
  const env = {
    ...repository.place.env,
    GIT_DIR: repository.layout.gitDir,
    GIT_WORK_TREE: root,
    GIT_INDEX_FILE: join(gitDir, "index"),
  };
  const git = (args: string[], input?: string): Promise<Buffer> =>
    runGit([...WHOLE, "-c", "core.hooksPath=/dev/null", ...args], { cwd: root, env }, input);
  await git(["read-tree", change[mix.side]]);
  const swapped = new Set(mix.fromOtherSide);
  if (swapped.size > 0) {
    const other = await listTree(repository, mix.side === "base" ? change.head : change.base);
    const rows = [
      ...[...swapped].map((path) => `0 ${"0".repeat(change.base.length)}\t${path}\0`),
      ...other.filter(({ path }) => swapped.has(path)).map(({ mode, id, path }) => `${mode} ${id}\t${path}\0`),
    ];
    await git(["update-index", "-z", "--index-info"], rows.join(""));
  }
  await git(["checkout-index", "--all", "--force", "--index"]);
  const files = splitNul(await git(["ls-files", "-z"]));
  return { root, files: async () => files };
}
