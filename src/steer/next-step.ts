import type { AgentProfile } from "../model/agents.js";
import type { History } from "../model/history.js";
import { code, inline } from "../render/safe-markdown.js";
import { handoffLine } from "../render/status-comment.js";
import type { Decision, Hold } from "./decide.js";

export interface Outcome {
  decision: Decision;
  /** Once the decision was acted on. */
  history: History;
  agent?: string;
  profile?: AgentProfile;
  cap: number;
  /** Why it could not be acted on. Plain text. */
  failure?: string;
}

/** What people should know first, as Markdown. Undefined leaves it to the report's own advice. */
export function describeOutcome({ decision, history, agent = "", profile, cap, failure }: Outcome): string | undefined {
  if (failure !== undefined) return `**The agent has not been told.** ${inline(failure)}`;
  if (decision.action === "hand-off") return handoffLine(history);
  if (decision.action !== "hold") {
    const { number } = decision.steer;
    return `Attempt ${number} of ${Math.max(cap, number)} was sent to ${code(agent)}. The gate runs again when it pushes.`;
  }
  const unsent = "Nothing was sent to the agent:";
  const lines: Record<Hold, string | undefined> = {
    "nothing-to-fix": undefined,
    "co-author": `Fix the failing checks. ${code(agent)} only co-wrote this, so it is not steered unless the pull request gets the label ${code(`agent:${agent}`)}.`,
    fork: `${unsent} forks are never steered. The author must fix the failing checks.`,
    closed: `${unsent} the pull request is closed.`,
    "no-profile": `${unsent} no profile is named ${code(agent)}. Add one under \`agents\` in the policy, or correct the \`agent:\` label.`,
    paused: `${unsent} ${code(history.pausedBy ?? "")} paused steering. Comment \`/steergate resume\` to go on.`,
    "handed-off": handoffLine(history),
    "person-pushed": `${unsent} a person pushed this commit. Fix the failing checks, or comment \`/steergate retry\` to hand them back.`,
    working: `${unsent} ${code(agent)} is still working. It is steered if this still fails when it has finished.`,
    "own-retry": `${unsent} ${code(agent)} retries failed checks by itself. A scheduled \`refresh\` steers it if it does not.`,
    "no-token":
      `${unsent} the step has no \`steer-token\`, and comments by \`GITHUB_TOKEN\` wake no agent. ` +
      `Set it to a secret that holds ${inline(profile?.tokenAdvice ?? "")}. ` +
      "If the policy runs commands, split the workflow into `execute` and `judge` jobs, and give it to `judge` alone.",
  };
  return lines[decision.hold];
}
