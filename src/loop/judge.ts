import type { RunRequest } from "../gate-request.js";
import { GateError, problemOf } from "../model/errors.js";
import { type History, memoryBefore } from "../model/history.js";
import { redactAll } from "../model/redact.js";
import { errorReport, type Report } from "../model/report.js";
import type { Waiver } from "../model/task.js";
import { approverOf } from "../task/people.js";
import { type PullTask, readTask } from "../task/read.js";
import { permitted, withDecisions } from "./decisions.js";
import { isPassing } from "./post.js";
import type { LoopGate, LoopRequest } from "./request.js";
import type { Session } from "./session.js";
import type { Thread } from "./thread.js";

export interface Judgement {
  report: Report;
  /** With the commands carried out and the task frozen. */
  history: History;
  /** Absent when it could not be read. */
  pullTask?: PullTask;
  /** It is an `error` only because GitHub was failing. */
  outage?: boolean;
}

export function failedReport({ redact, head }: Session, thrown: unknown): Report {
  return errorReport([redactAll(problemOf(thrown), redact)], "", head);
}

/** What an approval accepts is known only after a run. If a plugin denies any of it, the gate runs again with the rest. */
async function runApproved(gate: LoopGate, request: RunRequest): Promise<Report> {
  const report = await gate.run(request);
  const { approvedBy: by, waivers = [] } = request.task;
  if (by === undefined) return report;
  const given = new Set(waivers.flatMap(({ fingerprints }) => fingerprints));
  const approved = report.results.flatMap(({ id, waived = [] }): Waiver[] => {
    const accepted = waived.filter(({ fingerprint }) => !given.has(fingerprint));
    return accepted[0]
      ? [{ id, by, reason: accepted[0].reason, fingerprints: accepted.map(({ fingerprint }) => fingerprint) }]
      : [];
  });
  const answers = await Promise.all(
    approved.map(({ id, reason }) => permitted(gate, { user: by, id, reason, allowed: true })),
  );
  if (answers.every(Boolean)) return report;
  const kept = [...waivers, ...approved.filter((_, index) => answers[index])];
  return gate.run({ ...request, task: { ...request.task, approvedBy: undefined, waivers: kept } });
}

/** An old head, run again after an evasion: the memory that could convict it has since been replaced. */
function isOutlived({ head, pull }: Session, { attempts }: History): boolean {
  return head !== pull.head && head !== attempts.at(-1)?.head && attempts.some(({ evaded }) => evaded > 0);
}

function superseded(): GateError {
  return new GateError(
    "superseded",
    "This commit is no longer the pull request's head, so the gate cannot tell whether it evaded an earlier failure.",
    "See the run for the latest commit.",
  );
}

/** Where a plugin's source fails, the task without any, since the change may be that plugin's repair. */
async function taskOf(request: Parameters<typeof readTask>[0]): Promise<{ pullTask: PullTask; taskFault?: GateError }> {
  try {
    return { pullTask: await readTask(request) };
  } catch (thrown) {
    if (!(thrown instanceof GateError && thrown.plugins)) throw thrown;
    return { pullTask: await readTask({ ...request, sources: [] }), taskFault: thrown };
  }
}

/** Runs the gate with the pull request's task, its waivers and the memory of the attempt before. Never throws. */
export async function judge(session: Session, request: LoopRequest, thread: Thread): Promise<Judgement> {
  const { gate, edit, inputs, run } = request;
  let { history } = thread;
  try {
    history = await withDecisions(session, thread, gate);
    const [{ pullTask, taskFault }, approvedBy] = await Promise.all([
      taskOf({ ...session, frozen: history.task, sources: gate.plugins.taskSources, edit, inputs }),
      approverOf(session, session.head),
    ]);
    const task = { ...pullTask.task, waivers: history.waivers, approvedBy };
    const remembers = task.author === "agent" && run?.part?.mode !== "execute";
    const attempt = remembers ? { previous: memoryBefore(history, session.head) } : undefined;
    const judged = await runApproved(gate, { ...run, task, attempt, taskFault });
    if (taskFault && judged.verdict === "error") throw taskFault;
    if (judged.verdict === "pass" && isOutlived(session, history)) throw superseded();
    const notices = redactAll([...thread.notices, ...pullTask.notices], session.redact);
    const report = notices.length > 0 ? { ...judged, notices: [...(judged.notices ?? []), ...notices] } : judged;
    const frozen = taskFault ? history.task : redactAll(pullTask.frozen, session.redact);
    return { report, history: { ...history, task: frozen }, pullTask };
  } catch (thrown) {
    return { report: failedReport(session, thrown), history, outage: isPassing(thrown) };
  }
}
