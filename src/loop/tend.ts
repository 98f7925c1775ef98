import type { AgentProfile } from "../model/agents.js";
import type { TimelineEvent, WorkflowRun } from "../model/forge.js";
import { activeHandoff, type Handoff, type History, retryPending } from "../model/history.js";
import { acknowledged, givenUp, unanswered, workState } from "../steer/signals.js";
import { isDependencyBot, owningAgent } from "../task/authorship.js";
import { taskOfLabels } from "../task/labels.js";
import { refusalOf } from "../task/people.js";
import { unseenCommands } from "./decisions.js";
import { handOff } from "./hand-off.js";
import type { Session } from "./session.js";
import type { Thread } from "./thread.js";

export interface Tending {
  workflows?: readonly string[];
  /** Someone is waiting for this, so a gate that is running is waited for. A schedule just comes back. */
  patient: boolean;
  /** Why the gate must run again, when the caller knows. */
  because?: string;
}

/** How often the gate is re-run on one head with nobody asking. */
const MAX_RUN_ATTEMPTS = 8;
const POLL_MS = 15_000;
const MAX_POLLS = 20;

/** Does for one open pull request whatever is due, and says what that was. */
export async function tend(session: Session, thread: Thread, tending: Tending): Promise<string[]> {
  const { history } = thread;
  const asked = tending.because ?? ((await hasNewCommand(session, thread)) ? "a command was given" : undefined);
  if (asked) {
    const runs = await finishedRuns(session, history, tending);
    if (runs.length === 0) session.warnings.push(`No finished run of the gate was found to re-run, though ${asked}.`);
    return rerun(session, runs, asked);
  }

  const profile = steeredProfile(session, history);
  if (!profile || history.pausedBy !== undefined || activeHandoff(history)) return [];
  const judged = history.attempts.at(-1)?.head === session.head;
  const owed = !judged || session.clock.now() >= (history.owedAt ?? Infinity);
  if (owed && !tending.patient) return catchUp(session, history, profile, tending);
  const handoff = await noAnswer(session, thread, profile);
  return handoff ? hand(session, history, handoff) : [];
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

/** The latest run of each workflow that holds the gate, on this head. */
async function gateRuns(
  { forge, head }: Session,
  { workflow }: History,
  { workflows = [] }: Tending,
): Promise<WorkflowRun[]> {
  const paths = workflow === undefined ? workflows : [workflow];
  const runs = paths.length > 0 ? await forge.runs(head) : [];
  return paths.flatMap((path) => runs.findLast((run) => run.workflow === path) ?? []);
}

async function finishedRuns(session: Session, history: History, tending: Tending): Promise<WorkflowRun[]> {
  let runs = await gateRuns(session, history, tending);
  for (let polls = 0; tending.patient && polls < MAX_POLLS && runs.some(({ state }) => state === "running"); polls++) {
    await session.clock.sleep(POLL_MS);
    runs = await gateRuns(session, history, tending);
  }
  return runs.filter(({ state }) => state === "finished");
}

async function rerun({ forge }: Session, runs: readonly WorkflowRun[], why: string): Promise<string[]> {
  for (const { id } of runs) await forge.rerun(id);
  return runs.map(({ workflow }) => `re-ran ${workflow}, because ${why}.`);
}

async function hand(session: Session, history: History, handoff: Handoff): Promise<string[]> {
  if ((await session.forge.pull(session.pull.number)).head !== session.head) return [];
  await handOff(session, history, handoff);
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
    return rerun(session, runs, "its last run left work undone");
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
