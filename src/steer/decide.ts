import type { AgentProfile } from "../model/agents.js";
import type { Comment, PullRequest, TimelineEvent } from "../model/forge.js";
import {
  type Attempt,
  activeHandoff,
  type Handoff,
  type History,
  retryPending,
  type SentSteer,
  type Steer,
} from "../model/history.js";
import type { Report } from "../model/report.js";
import type { LoopSettings } from "../policy/sections/loop.js";
import { failuresOf } from "./message.js";
import { givenUp, LONGEST_SESSION_MS, workState } from "./signals.js";
import { nextSteer, type RepositorySpending, reasonToStop } from "./stop.js";

/** All that bears on whether to steer. */
export interface Situation {
  report: Report;
  /** With this attempt as its last. */
  history: History;
  attempt: Attempt;
  pull: PullRequest;
  automation: LoopSettings["automation"];
  /** That of the agent that wrote it, if the policy has one. */
  profile?: AgentProfile;
  /** The agent's account, its branch prefix or a label says so, and not just a commit. */
  owned: boolean;
  hasSteerToken: boolean;
  commitCount: number;
  comments: readonly Comment[];
  timeline: readonly TimelineEvent[];
  spending: RepositorySpending;
  now: number;
}

export type Hold =
  | "nothing-to-fix"
  | "co-author"
  | "no-profile"
  | "fork"
  | "closed"
  | "paused"
  | "handed-off"
  | "person-pushed"
  | "working"
  | "own-retry"
  | "no-token";

export type Decision =
  | { action: "steer"; steer: Steer; profile: AgentProfile }
  /** This head has had its steer. */
  | { action: "wait"; steer: SentSteer; profile: AgentProfile }
  | { action: "hand-off"; handoff: Handoff }
  /** `until` is set where time alone lifts the hold. */
  | { action: "hold"; hold: Hold; until?: number };

function hold(reason: Hold, until?: number): Decision {
  return { action: "hold", hold: reason, until };
}

export function decide(situation: Situation): Decision {
  const { report, history, attempt, pull, automation, owned, profile, comments, spending, now } = situation;
  if (failuresOf(report).length === 0) return hold("nothing-to-fix");
  if (pull.fork) return hold("fork");
  if (!pull.open) return hold("closed");
  if (!owned) return hold("co-author");
  if (profile === undefined) return hold("no-profile");
  if (history.pausedBy !== undefined) return hold("paused");
  if (activeHandoff(history)) return hold("handed-off");

  const steer = nextSteer(history, attempt, profile);
  const reachable = situation.hasSteerToken || profile.obeys === "token" || profile.delivery !== "comment";
  if (retryPending(history)) return reachable ? { action: "steer", steer, profile } : hold("no-token");

  const last = history.steers.at(-1);
  const gaveUp = last && givenUp(profile, pull, last, comments);
  if (gaveUp) return { action: "hand-off", handoff: gaveUp };
  if (last?.head === attempt.head) return { action: "wait", steer: last, profile };
  if (attempt.byPerson) return hold("person-pushed");
  if (isWorking(situation, profile)) return hold("working", now);
  if (!reachable) return hold("no-token");

  const handoff = reasonToStop(history, steer, automation, profile, spending);
  if (handoff) return { action: "hand-off", handoff };
  const ownTurnEnds = attempt.at + automation.pickupTimeoutMs;
  return profile.retriesItself && now < ownTurnEnds
    ? hold("own-retry", ownTurnEnds)
    : { action: "steer", steer, profile };
}

/** Copilot opens its pull request with an empty commit, before its first event. */
function isWorking({ report, attempt, commitCount, timeline, now }: Situation, profile: AgentProfile): boolean {
  const state = workState(profile, timeline, now);
  if (state !== "unknown" || profile.workEvents === undefined) return state === "working";
  return report.changedFiles === 0 && commitCount === 1 && now - attempt.at < LONGEST_SESSION_MS;
}
