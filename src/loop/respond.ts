import type { Comment } from "../model/forge.js";
import { attemptOf, type History, withAttempt } from "../model/history.js";
import type { StatusView } from "../render/status-comment.js";
import { type Decision, decide, type Situation } from "../steer/decide.js";
import { describeOutcome } from "../steer/next-step.js";
import { attemptCap } from "../steer/stop.js";
import { pushedByPerson } from "../task/authorship.js";
import { type Delivered, dispatchAgain, sendSteer } from "./deliver.js";
import { handOff } from "./hand-off.js";
import type { Judgement } from "./judge.js";
import { isPassing } from "./post.js";
import type { LoopRequest } from "./request.js";
import { type Session, warn } from "./session.js";
import { readSpending } from "./spending.js";

export interface Response extends Pick<StatusView, "next" | "budget"> {
  history: History;
  steered: boolean;
}

/** Records the attempt, then steers the agent, hands over to a person or holds. Never throws. */
export async function respond(
  session: Session,
  { gate, pushedBy }: LoopRequest,
  { report, history: before, pullTask, outage }: Judgement,
  comments: readonly Comment[],
): Promise<Response> {
  const { pull, head, settings, clock } = session;
  const { automation, agents } = settings;
  const now = clock.now();
  const earlier = before.attempts.findLast((attempt) => attempt.head === head)?.byPerson;
  const byPerson =
    pullTask && (pushedBy || earlier === undefined)
      ? pushedByPerson(agents, pull, pullTask.commits, pushedBy)
      : earlier;
  let history = withAttempt(
    { ...before, owedAt: outage ? now : undefined },
    { ...attemptOf(report, head, now), byPerson },
  );
  const attempt = history.attempts.at(-1);
  const agent = pullTask?.task.agent;
  const isRefused = report.errors.some(({ code }) => code === "agent-refused");
  if (!pullTask || !attempt || agent === undefined || isRefused) return { history, steered: false };

  const profile = Object.hasOwn(agents, agent) ? agents[agent] : undefined;
  const cap = attemptCap(automation, profile);
  const owned = pullTask.steered !== undefined;
  const hasSteerToken = session.steerForge !== undefined;
  const commitCount = pullTask.commits.length;
  const situation = {
    report,
    history,
    attempt,
    pull,
    automation,
    profile,
    owned,
    hasSteerToken,
    commitCount,
    comments,
    now,
  };
  let decision = decide({ ...situation, timeline: [], spending: {} });
  let sent: Delivered | undefined;
  let failure: string | undefined;
  try {
    decision = await informed(session, situation, decision);
    if (decision.action === "hold") {
      // A commit from the middle of a session is a draft: its tests may yet be rewritten.
      const attempts = history.attempts.with(
        -1,
        decision.hold === "working" ? { ...attempt, memory: undefined } : attempt,
      );
      history = { ...history, attempts, owedAt: decision.until };
    } else if (decision.action === "hand-off") {
      history = await handOff(session, history, decision.handoff, { task: history.task, attempt });
    } else if (decision.action === "steer" || decision.steer.undelivered) {
      const send = decision.action === "steer" ? sendSteer : dispatchAgain;
      sent = await send(session, history, { ...decision, gate, report, task: pullTask.task });
      failure = sent.failure;
      history = { ...sent.history, owedAt: failure ? now : undefined };
    }
  } catch (thrown) {
    failure = warn(
      session,
      decision.action === "hand-off" ? "The hand-off was not posted" : "The steer was not sent",
      thrown,
    );
    history = { ...history, owedAt: isPassing(thrown) ? now : undefined };
  }
  return {
    history,
    steered: sent !== undefined && failure === undefined,
    next: describeOutcome({ decision, history, agent, profile, cap, failure }),
    budget: pull.fork || !owned ? undefined : { cap, cost: automation.budgets.perPullRequest?.cost },
  };
}

/** The timeline and the repository's spending cost requests, so they are read only when they could change things. */
async function informed(
  session: Session,
  situation: Omit<Situation, "timeline" | "spending">,
  first: Decision,
): Promise<Decision> {
  if (first.action === "wait" || (first.action === "hold" && first.hold !== "working")) return first;
  const { forge, pull } = session;
  const [timeline, spending] = await Promise.all([
    situation.profile?.workEvents ? forge.timeline(`${forge.repository}#${pull.number}`) : [],
    readSpending(session),
  ]);
  return decide({ ...situation, timeline, spending });
}
