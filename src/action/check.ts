import { failureReport } from "../gate-failure.js";
import type { RunRequest } from "../gate-request.js";
import { githubAccess } from "../github/access.js";
import { accountOf } from "../github/payloads.js";
import type { LoopRequest, LoopResult, PullContext } from "../loop/request.js";
import { publishReport, runLoop } from "../loop.js";
import type { Checkout } from "./checkout.js";
import { connect, withProvidedSteerToken } from "./connect.js";
import { TWO_JOBS } from "./inputs.js";
import { progress } from "./log.js";
import { markUp } from "./mark-up.js";
import { type Opened, openFor } from "./opening.js";
import { showVerdict, unsteered } from "./output.js";
import { type Rules, rulesAsGiven } from "./rules.js";
import type { Given, Step } from "./step.js";
import { isPrivileged, type Subject, subjectOf } from "./subject.js";

/** The modes `all`, `execute` and `judge`. */
export async function runCheck(given: Given): Promise<void> {
  const step = await connect(given);
  const subject = await subjectOf(step.job, step.forge);
  await showVerdict(await check(step, subject), step.env, step.job);
}

async function check(step: Step, subject: Subject): Promise<LoopResult> {
  const writes = step.inputs.mode !== "execute" && !subject.borrowed;
  let checkout: Checkout | undefined;
  let opened: Opened;
  try {
    checkout = await step.checkout;
    opened = await openFor(step, checkout, subject);
  } catch (thrown) {
    checkout?.repository.close();
    const report = failureReport(thrown, step.env, Object.values(step.tokens));
    const context = pullContext(step, subject, rulesAsGiven(step.inputs, step.job));
    return context && writes ? publishReport(context, report) : unsteered(report);
  }

  try {
    const armed = await withProvidedSteerToken(step, opened.gate);
    const context = pullContext(armed, subject, opened.rules);
    const result = await judge(armed, subject, opened, context && { ...context, readOnly: !writes });
    if (context && writes) {
      const failures = await markUp(step.client, context, { report: result.report, range: opened.range, checkout });
      result.warnings.push(...failures.map((failure) => opened.gate.redact(failure)));
    }
    return result;
  } finally {
    await opened.gate.close();
    checkout.repository.close();
  }
}

function pullContext({ job, forge, steerForge }: Step, subject: Subject, { name }: Rules): PullContext | undefined {
  const { pull, refs } = subject;
  // A merge group's own commit is in no history, and has no review.
  const head = job.event === "merge_group" && pull ? pull.head : refs.head;
  return pull && { forge, steerForge, pull, head, name, workflow: job.workflow?.path, runUrl: job.runUrl };
}

async function judge(
  step: Step,
  subject: Subject,
  { gate, range, rules }: Opened,
  context?: PullContext & Pick<LoopRequest, "readOnly">,
): Promise<LoopResult> {
  const { job, client, forge } = step;
  // First among the notices, since it explains the overrides that were ignored.
  gate.policy.notices.unshift(...rules.notices);
  const commits = { head: subject.refs.head, base: range.base };
  const github = githubAccess({
    client,
    forge,
    job,
    commits,
    pull: context && { number: context.pull.number, head: context.head },
  });
  const run = { part: await partOf(step), refuseExec: execRefusal(step), github, ...progress() };
  if (context === undefined) {
    const task = (await import("./push-task.js")).pushTask(job, gate.policy);
    return unsteered(await gate.run({ ...run, task: { ...task, ...rules.task } }));
  }
  const { action, sender, changes, pull_request } = job.payload;
  const by = accountOf(sender);
  return runLoop({
    ...context,
    gate,
    run,
    inputs: rules.task,
    pushedBy: action === "synchronize" || action === "synchronized" ? by : undefined,
    edit:
      action === "edited" && changes?.body
        ? { by, before: changes.body.from ?? "", after: pull_request?.body ?? "" }
        : undefined,
  });
}

async function partOf({ inputs: { mode, shard, shardReports }, job }: Step): Promise<RunRequest["part"]> {
  if (mode === "execute") return { mode, shard };
  if (mode !== "judge") return undefined;
  return { mode, shardReports: (await import("./shard-reports.js")).readReports(shardReports, job.workspace) };
}

function execRefusal({ job, tokens }: Step): RunRequest["refuseExec"] {
  if (isPrivileged(job)) {
    return {
      reason: `the ${job.event} event gives this job the repository's secrets and a token that can write`,
      fix: "Run the gate on `pull_request`, and publish for forks with `mode: refresh` on `workflow_run`.",
    };
  }
  return tokens.steer
    ? { reason: "this job holds `steer-token`, which that code could read", fix: TWO_JOBS }
    : undefined;
}
