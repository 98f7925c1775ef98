import { problemOf } from "../model/errors.js";
import { type History, memoryBefore } from "../model/history.js";
import { redactAll } from "../model/redact.js";
import { errorReport, type Report } from "../model/report.js";
import { approverOf } from "../task/people.js";
import { type PullTask, readTask } from "../task/read.js";
import { withDecisions } from "./decisions.js";
import { isPassing } from "./post.js";
import type { LoopRequest } from "./request.js";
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

/** Runs the gate with the pull request's task, its waivers and the memory of the attempt before. Never throws. */
export async function judge(session: Session, request: LoopRequest, thread: Thread): Promise<Judgement> {
  const { gate, edit, inputs, run } = request;
  let { history } = thread;
  try {
    history = await withDecisions(session, thread, gate.policy);
    const [pullTask, approvedBy] = await Promise.all([
      readTask({ ...session, frozen: history.task, sources: gate.plugins.taskSources, edit, inputs }),
      approverOf(session, session.head),
    ]);
    const task = { ...pullTask.task, waivers: history.waivers, approvedBy };
    const remembers = task.author === "agent" && run?.part?.mode !== "execute";
    const attempt = remembers ? { previous: memoryBefore(history, session.head) } : undefined;
    const judged = await gate.run({ ...run, task, attempt });
    const notices = redactAll([...thread.notices, ...pullTask.notices], session.redact);
    const report = notices.length > 0 ? { ...judged, notices: [...(judged.notices ?? []), ...notices] } : judged;
    return { report, history: { ...history, task: redactAll(pullTask.frozen, session.redact) }, pullTask };
  } catch (thrown) {
    return { report: failedReport(session, thrown), history, outage: isPassing(thrown) };
  }
}
