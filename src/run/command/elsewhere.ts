import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { runProcess } from "../../process/run.js";
import type { RunServices } from "../services.js";
import { borrowDependencies, redirected } from "./borrow.js";
import { bothStreams, excerptOf, execute } from "./execute.js";
import type { Job } from "./job.js";
import { writeTree } from "./other-tree.js";
import { emptyOutcome, type Outcome } from "./outcome.js";
import { expand, folderOf } from "./shell-line.js";

/** Runs a job in a fresh copy of its mix, prepared by `setup` and removed afterwards. */
export async function executeElsewhere({ entry, mix, files, launch }: Job, services: RunServices): Promise<Outcome> {
  const { scratch, change, repository } = services;
  const checkout = repository.layout.root;
  const folder = scratch.folder(mix.side);
  try {
    const tree = await writeTree(folder, mix, services);
    const cwd = join(tree.root, folderOf(entry));
    if (!existsSync(cwd)) return emptyOutcome({ idle: true });
    const env = redirected(launch.env, checkout, tree);
    if (entry.setup === undefined) {
      Object.assign(env, await borrowDependencies(tree, mix.side, { checkout, change, env }));
    } else {
      const setup = expand(entry.setup, { base: change.base, folder: folderOf(entry), files });
      const output = await runProcess({ ...setup, cwd, env, signal: launch.signal });
      const { exitCode } = output;
      if (exitCode !== 0) {
        const excerpt = excerptOf(bothStreams(output), tree, services);
        return emptyOutcome({ exitCode, excerpt, broken: `Its \`setup\` exited with ${exitCode}.` });
      }
    }
    for (const path of mix.without ?? []) await rm(join(tree.root, path), { recursive: true, force: true });
    return await execute(entry, { ...launch, env }, tree, services);
  } finally {
    await rm(folder, { recursive: true, force: true }).catch(() => {});
  }
}
