import { posix } from "node:path";
import type { Change } from "../../../src/sdk/builtin.js";
import { parseDocument } from "../documents/document.js";
import { runs } from "./gating.js";
import { isPipeline } from "./paths.js";
import { gatingEvents, type Pipeline, pipelineOf } from "./pipeline.js";

export function isCallable({ events, jobs }: Pipeline): boolean {
  return "workflow_call" in events || jobs.some(({ at }) => at[0] === "runs");
}

/** A workflow or an action that the change makes callable gates nothing in that way until a gating step calls it. */
export async function dropUncalled(callable: readonly Pipeline[], change: Change): Promise<void> {
  if (callable.length === 0) return;
  const paths = (await change.list("head")).filter(isPipeline);
  const texts = await Promise.all(paths.map(async (path) => [path, (await change.read("head", path)) ?? ""] as const));
  for (const pipeline of callable) {
    const name = "workflow_call" in pipeline.events ? pipeline.path : posix.dirname(pipeline.path);
    const callers = texts
      .filter(([path, text]) => path !== pipeline.path && text.includes(name))
      .map(async ([path, text]) => pipelineOf(path, path, await parseDocument(path, text)).jobs);
    const tasks = (await Promise.all(callers)).flat().flatMap((job) => job.tasks);
    if (tasks.some((task) => task.step.uses && `${task.text}/`.includes(`/${name}/`) && runs(task))) continue;
    pipeline.events = Object.fromEntries(
      Object.entries(pipeline.events).filter(([event]) => event !== "workflow_call"),
    );
    pipeline.gates = gatingEvents(pipeline.events).length > 0;
  }
}
