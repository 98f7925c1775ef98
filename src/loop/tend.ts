import type { AgentProfile } from "../model/agents.js";
import type { TimelineEvent } from "../model/forge.js";
import { activeHandoff, type Handoff, type History, retryPending, steerCount } from "../model/history.js";
import { acknowledged, givenUp, unanswered, workState } from "../steer/signals.js";
import { isDependencyBot, owningAgent } from "../task/authorship.js";
import { taskOfLabels } from "../task/labels.js";
import { refusalOf } from "../task/people.js";
import { unseenCommands } from "./decisions.js";
import { handOff } from "./hand-off.js";
import { gateRuns, rerun, rerunNow, type Tending } from "./rerun.js";
import type { Session } from "./session.js";
import { readThread, type Thread } from "./thread.js";

/** How often the gate is run on one head with nobody asking. */
const MAX_RUN_ATTEMPTS = 8;

/** Does whatever is due for one gate on one open pull request, and says what that was. */
export async function tend(session: Session, thread: Thread, tending: Tending): Promise<string[]> {
  const { history, status } = thread;
  // With no status comment, nothing records that a command was seen, and each schedule would find it new.
  if ((status || tending.cause === "comment") && (await hasNewCommand(session, thread))) {
    const why = "a command was given";
    if (tending.cause === "comment") return rerunNow(session, history, tending, why);
    const runs = await gateRuns(session, history, tending);
    const idle = runs.filter(({ state, attempt }) => state === "finished" && attempt < MAX_RUN_ATTEMPTS);
    return rerun(session, idle, tending, why);
  }

  const profile = steeredProfile(session, history);
  if (!profile || history.pausedBy !== undefined || activeHandoff(history)) return [];
  const judged = history.attempts.at(-1)?.head === session.head;
  const owed = !judged || session.clock.now() >= (history.owedAt ?? Infinity);
  if (owed && tending.cause === "schedule") return catchUp(session, history, profile, tending);
  const handoff = await noAnswer(session, thread, profile);
  if (!handoff) return [];
  // A gate that is running may be about to hand over too.
  const busy = (await gateRuns(session, history, tending)).some(({ state }) => state === "running");
  return busy ? [] : hand(session, history, handoff);
}

/** Strangers' commands start no jobs. The author's do, since the status comment then says why they were refused. */
async function hasNewCommand(session: Session, thread: Thread): Promise<boolean> {
  for (const { author } of unseenCommands(thread)) {
    if ((await refusalOf(session, author, true)) === undefined) return true;
  }
  return false;
}

function steeredProfile({ pull, settings }: Session, { steers, task }: History): AgentProfile | undefined {
  if (pull.fork || isDependencyBot(pull.author)) return undefined;
  const labelled = taskOfLabels([...pull.labels, ...(task?.labels ?? []).map(({ name }) => name)]).agent;
  const name = steers.at(-1)?.agent ?? owningAgent(settings.agents, pull) ?? labelled;
  return Object.values(settings.agents).find((profile) => profile.name === name);
}

function timelineOf({ forge, pull }: Session): Promise<TimelineEvent[]> {
  return forge.timeline(`${forge.repository}#${pull.number}`);
}

async function hand(session: Session, history: History, handoff: Handoff): Promise<string[]> {
  const [{ head }, latest] = await Promise.all([session.forge.pull(session.pull.number), readThread(session)]);
  const overtaken = activeHandoff(latest.history) || steerCount(latest.history) !== steerCount(history);
  if (head !== session.head || overtaken) return [];
  await handOff(session, latest.history, handoff);
  return [`handed over to a person. ${handoff.why}`];
}

/** The gate's run on this head was cancelled, met an outage, or had to hold its steer back. */
async function catchUp(session: Session, history: History, profile: AgentProfile, tending: Tending): Promise<string[]> {
  const runs = await gateRuns(session, history, tending);
  if (runs.length === 0 || runs.some(({ state }) => state === "running")) return [];
  const now = session.clock.now();
  if (profile.workEvents && workState(profile, await timelineOf(session), now) === "working") return [];

  if (runs.some(({ state }) => state === "awaiting-approval")) {
    const last = history.steers.at(-1);
    if (!last || now - last.at < session.settings.automation.pickupTimeoutMs) return [];
    const why =
      "The agent pushed, and the gate's run waits for approval. Approve it, or let this agent's runs start without approval in the repository's settings.";
    return hand(session, history, { reason: "not-run", why });
  }
  if (runs.every(({ attempt }) => attempt < MAX_RUN_ATTEMPTS))
    return rerun(session, runs, tending, "its last run left work undone");
  const why = `The gate ran ${MAX_RUN_ATTEMPTS} times on this commit and could not reach the agent. Its run log has the cause.`;
  return hand(session, history, { reason: "not-run", why });
}

async function noAnswer(
  session: Session,
  { history, comments }: Thread,
  profile: AgentProfile,
): Promise<Handoff | undefined> {
  const { pull, clock, settings } = session;
  const steer = history.steers.at(-1);
  const { verdict } = history.attempts.at(-1) ?? {};
  if (steer?.head !== pull.head || retryPending(history) || verdict === "pass" || verdict === "review")
    return undefined;
  const gaveUp = givenUp(profile, pull, steer, comments);
  const wait = { now: clock.now(), timeoutMs: settings.automation.pickupTimeoutMs };
  if (gaveUp || !unanswered(profile, steer, { ...wait, pickedUp: false })) return gaveUp;
  const timeline = await timelineOf(session);
  if (workState(profile, timeline, wait.now) === "working") return undefined;
  return unanswered(profile, steer, { ...wait, pickedUp: acknowledged(profile, steer, comments, timeline) });
}
