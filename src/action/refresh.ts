import { refresh } from "../loop/refresh.js";
import type { RefreshCause, RefreshResult } from "../loop/request.js";
import { GateError } from "../model/errors.js";
import { connect, withProvidedSteerToken } from "./connect.js";
import { withDefaultBranchGate } from "./default-branch.js";
import { fromEvent } from "./job.js";
import { showRefresh } from "./output.js";
import { rulesAsGiven } from "./rules.js";
import type { Given, Step } from "./step.js";
import { isGateEvent } from "./subject.js";
import { workflowFiles, workflowPaths } from "./workflow-files.js";
import { gateFaults, givesVerdict, stepsIn } from "./workflow-steps.js";

/** The mode `refresh`. It reads the default branch's policy and judges nothing. */
export async function runRefresh(given: Given): Promise<void> {
  const step = await connect(given);
  const cause = await causeOf(step);
  await showRefresh(cause ? await refreshFor(step, cause) : { done: [], warnings: [] }, step.env);
}

function refreshFor(step: Step, cause: RefreshCause): Promise<RefreshResult> {
  return withDefaultBranchGate(step, async (gate, files) => {
    const paths = await workflowPaths(files);
    const texts = await Promise.all(paths.map((path) => workflowFiles(files, [path])));
    const steps = texts.map(stepsIn);
    const workflows = paths.filter((_, index) => steps[index]?.some(givesVerdict));
    const { forge, steerForge } = await withProvidedSteerToken(step, gate);
    const { name } = rulesAsGiven(step.inputs, step.job);
    const result = await refresh({ gate, forge, steerForge, cause, workflows, name });
    const faults = new Set(texts.flatMap(gateFaults).map((fault) => gate.redact(fault)));
    return { ...result, warnings: [...faults, ...result.warnings] };
  });
}

/** Undefined for an event that no gate's verdict depends on. */
async function causeOf({ job, inputs }: Step): Promise<RefreshCause | undefined> {
  const { issue, label, workflow_run } = job.payload;
  if (isGateEvent(job)) {
    throw new GateError(
      "unsupported-event",
      `\`mode: refresh\` judges nothing, so on the ${job.event} event its job would pass for any change.`,
      "Remove `mode` here. Run `refresh` on `issue_comment`, `issues`, `schedule` and `workflow_run`.",
    );
  }
  if (job.event === "issue_comment") return issue?.pull_request ? { kind: "comment", pull: issue.number } : undefined;
  if (job.event === "issues") return issue && label && { kind: "issue-label", issue: issue.number, label: label.name };
  if (job.event !== "workflow_run") return { kind: "schedule" };
  const run = fromEvent(job, "workflow_run", workflow_run);
  const reports = (await import("./shard-reports.js")).readReports(inputs.shardReports, job.workspace);
  const report = reports.find(({ shard }) => shard === undefined);
  return {
    kind: "workflow-run",
    head: run.head_sha,
    workflow: run.path.replace(/@.*/, ""),
    runUrl: run.html_url,
    report,
  };
}
