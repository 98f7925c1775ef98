import { withDecisions } from "./loop/decisions.js";
import { failedReport, judge } from "./loop/judge.js";
import { publishStatus } from "./loop/publish.js";
import type { LoopRequest, LoopResult, PullContext } from "./loop/request.js";
import { respond } from "./loop/respond.js";
import { type Session, sessionOf, warn } from "./loop/session.js";
import { readThread, type Thread } from "./loop/thread.js";
import { attemptOf, steerCount, withAttempt } from "./model/history.js";
import type { Report } from "./model/report.js";
import { resolveLoop } from "./policy/sections/loop.js";

/** The pull request and its comments as they are now, or nothing when its head has moved on. */
async function lookAgain(session: Session, thread: Thread): Promise<Thread | undefined> {
  session.pull = await session.forge.pull(session.pull.number);
  if (session.pull.head !== session.head) return undefined;
  return session.pull.commentCount === thread.comments.length ? thread : readThread(session);
}

/** Reads the history, runs the gate, steers and publishes. Never throws. */
export async function runLoop(request: LoopRequest): Promise<LoopResult> {
  const { gate } = request;
  const session = sessionOf(request, gate.policy, gate.redact);
  const { warnings } = session;
  let thread: Thread;
  try {
    thread = await readThread(session);
  } catch (thrown) {
    return { report: failedReport(session, thrown), attempt: 0, steered: false, warnings };
  }

  let judgement = await judge(session, request, thread);
  const unpublished = (): LoopResult => ({
    report: judgement.report,
    attempt: steerCount(judgement.history),
    steered: false,
    warnings,
  });
  if (request.readOnly) return unpublished();

  try {
    // The gate can take minutes. What people said meanwhile counts before anything is sent.
    for (let rounds = 0; ; rounds++) {
      const latest = await lookAgain(session, thread);
      if (latest === undefined) return unpublished();
      if (latest === thread) break;
      thread = latest;
      const history = await withDecisions(session, thread, gate);
      const waived = history.waivers.length !== judgement.history.waivers.length;
      judgement = {
        ...judgement,
        history: { ...history, task: judgement.pullTask ? judgement.history.task : history.task },
      };
      if (!waived || rounds > 0) break;
      judgement = await judge(session, request, thread);
    }
  } catch (thrown) {
    warn(session, "Nothing was posted", thrown);
    return unpublished();
  }

  const { report } = judgement;
  const { history, steered, next, budget } = await respond(session, request, judgement, thread.comments);
  await publishStatus(session, thread, history, report, { next, budget, waiversBy: gate.policy.waivers.by });
  return { report, attempt: steerCount(history), steered, next, warnings };
}

/** Shows the report of a gate that could not be opened. With no policy, the task and commands are left as they are. */
export async function publishReport(context: PullContext, report: Report): Promise<LoopResult> {
  const session = sessionOf(context, resolveLoop({}), (text) => text);
  const result = { report, attempt: 0, steered: false, warnings: session.warnings };
  try {
    const thread = await lookAgain(session, await readThread(session));
    if (thread === undefined) return result;
    const history = withAttempt(
      { ...thread.history, owedAt: undefined },
      attemptOf(report, session.head, session.clock.now()),
    );
    await publishStatus(session, thread, history, report);
    return { ...result, attempt: steerCount(history) };
  } catch (thrown) {
    warn(session, "Nothing was posted", thrown);
    return result;
  }
}
