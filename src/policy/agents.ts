import { placeText } from "./errors.js";
import { matchesName } from "./names.js";
import type { Policy } from "./types.js";

/** Why this agent may not write changes here, if it may not. One that has no name passes no allow list. */
export function agentRefusal(policy: Pick<Policy, "restrictions">, agentName: string | undefined): string | undefined {
  const who = agentName ? `The agent ${agentName}` : "An agent that is not named";
  for (const { key, patterns, place } of policy.restrictions) {
    const listed = matchesName(patterns, agentName || "unknown");
    if (key === "blockedAgents" && listed) return `${who} is blocked by ${placeText(place)}.`;
    if (key === "allowedAgents" && !listed) {
      return `${who} is not among those that ${placeText(place)} allows (${patterns.join(", ") || "none"}).`;
    }
  }
  return undefined;
}
