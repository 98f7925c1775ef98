import type { AgentProfile } from "../model/agents.js";
import { ForgeError } from "../model/forge.js";
import type { History, Steer } from "../model/history.js";
import type { Report } from "../model/report.js";
import type { Task } from "../model/task.js";
import { clip } from "../model/text.js";
import { loadSkills, skillTextFor } from "../skills/load.js";
import { composeSteer, failuresOf } from "../steer/message.js";
import { reproduceCommand } from "../steer/reproduce.js";
import { attemptCap } from "../steer/stop.js";
import { writeMarker } from "./marker.js";
import { postOnce } from "./post.js";
import type { LoopGate } from "./request.js";
import { type Session, warn } from "./session.js";
import { withRecord } from "./thread.js";

export interface Delivery {
  gate: LoopGate;
  report: Report;
  task: Task;
  steer: Steer;
  profile: AgentProfile;
}

export interface Delivered {
  history: History;
  /** Why the comment was posted and the agent's workflow was not started. */
  failure?: string;
}

/** With its marker, whatever a plugin makes of a steer still fits in a comment. */
const MAX_MESSAGE_LENGTH = 40_000;

async function skillsFor(session: Session, { gate, report }: Delivery): Promise<Record<string, string | undefined>> {
  try {
    const skills = await loadSkills(gate.policy, gate.plugins);
    return Object.fromEntries(
      failuresOf(report).map(({ id }) => [id, gate.redact(skillTextFor(id, gate.policy, skills) ?? "")]),
    );
  } catch (thrown) {
    warn(session, "The steer carries no skill text", thrown);
    return {};
  }
}

async function messageOf(session: Session, delivery: Delivery): Promise<string> {
  const { gate, report, task, steer, profile } = delivery;
  const body = composeSteer({
    report,
    attempt: steer.number,
    maxAttempts: Math.max(attemptCap(session.settings.automation, profile), steer.number),
    channel: "pull-request",
    preamble: session.redact(profile.preamble ?? ""),
    skills: await skillsFor(session, delivery),
    reproduce: reproduceCommand(report, task, session.pull.baseRef),
  });
  const draft = { agent: profile.name, attempt: steer.number, body };
  const text = await gate.plugins.through("steer.transform", draft, async (final) => final.body);
  const mention = profile.delivery === "comment" ? profile.mention : "";
  return clip(session.redact(`${mention} ${text}`.trim()), MAX_MESSAGE_LENGTH);
}

/** Posts the steer, which is the record of the attempt, and then starts the agent's workflow if it has one. */
export async function sendSteer(session: Session, history: History, delivery: Delivery): Promise<Delivered> {
  const { forge, steerForge, pull, settings } = session;
  const { steer, profile } = delivery;
  const message = await messageOf(session, delivery);
  const checkpoint = { task: history.task, attempt: history.attempts.at(-1), steer };
  const poster = profile.delivery === "comment" ? (steerForge ?? forge) : forge;
  const comment = await postOnce(
    session,
    poster,
    `${writeMarker("steer", session.name, checkpoint)}\n${message}`,
    history.seen,
  );
  const recorded = withRecord(history, { comment, checkpoint });

  if (profile.delivery === "comment" && profile.obeys !== "token" && comment.author.login === "github-actions[bot]") {
    session.warnings.push(
      `steer-token is the job's own token, whose comments wake no agent. Use ${profile.tokenAdvice}.`,
    );
  }
  const { label } = settings.automation.handoff;
  if (history.handoff && pull.labels.includes(label)) {
    await forge
      .removeLabel(pull.number, label)
      .catch((thrown) => warn(session, "The hand-off label was not removed", thrown));
  }
  return dispatch(session, recorded, delivery, message);
}

/** For a steer that is on record and whose dispatch was refused. */
export async function dispatchAgain(session: Session, history: History, delivery: Delivery): Promise<Delivered> {
  return dispatch(session, history, delivery, await messageOf(session, delivery));
}

async function dispatch(
  session: Session,
  history: History,
  { steer, profile }: Delivery,
  prompt: string,
): Promise<Delivered> {
  if (profile.delivery === "comment") return { history };
  const { forge, pull } = session;
  const marked = (undelivered: boolean): History => ({
    ...history,
    steers: history.steers.map((sent) => (sent.number === steer.number ? { ...sent, undelivered } : sent)),
  });
  const payload = {
    pull_request: String(pull.number),
    head_ref: pull.headRef,
    head_sha: steer.head,
    attempt: String(steer.number),
    prompt,
  };
  try {
    await forge.dispatch(
      profile.delivery === "repository_dispatch"
        ? { kind: profile.delivery, eventType: profile.eventType, payload }
        : { kind: profile.delivery, workflow: profile.workflow, ref: pull.defaultBranch, payload },
    );
    return { history: marked(false) };
  } catch (thrown) {
    // One that may have landed is not repeated: two sessions on one branch do more harm than a late hand-off.
    if (thrown instanceof ForgeError && thrown.mayHaveLanded) {
      warn(session, "The agent's workflow may not have started", thrown);
      return { history: marked(false) };
    }
    return { history: marked(true), failure: warn(session, "The agent's workflow was not started", thrown) };
  }
}
