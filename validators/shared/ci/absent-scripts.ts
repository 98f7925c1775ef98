import { posix } from "node:path";
import type { Change, Side } from "../../../src/sdk/builtin.js";
import { optionalScriptOf } from "../shell/checks.js";
import type { Job } from "./pipeline.js";

/** Drops the commands that run nothing: those that ask with `--if-present` for a script that no package has. */
export async function dropAbsentScripts(jobs: readonly Job[], change: Change, side: Side): Promise<void> {
  // A reusable workflow may run other repositories' scripts.
  const asking = jobs.filter((job) => !("workflow_call" in job.pipeline.events) && job.tasks.some(optionalScriptOf));
  if (asking.length === 0) return;
  const paths = (await change.list(side)).filter((path) => posix.basename(path) === "package.json");
  const manifests = await Promise.all(paths.map((path) => change.read(side, path)));
  const isAbsent = (script = ""): boolean =>
    /^[\w:.-]+$/.test(script) && manifests.length > 0 && !manifests.some((text) => text?.includes(`"${script}"`));
  for (const job of asking) job.tasks = job.tasks.filter((task) => !isAbsent(optionalScriptOf(task)));
}
