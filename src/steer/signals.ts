import { type AgentProfile, ownsLogin } from "../model/agents.js";
import { type Comment, OWN_MARKER, type PullRequest, type TimelineEvent } from "../model/forge.js";
import type { Handoff, SentSteer } from "../model/history.js";
import { clip, count } from "../model/text.js";

/** Copilot ends a stuck session after an hour, and may leave no event when it does. */
export const LONGEST_SESSION_MS = 3_600_000;

const DECLARED = /^[\s*_#-]*cannot fix[*_]*\s*:/i;
const IN_OTHER_WORDS =
  /\bI(?: am|['’]m| was)? (?:cannot|can['’]?t|can not|could not|couldn['’]t|unable to|not able to|wasn['’]t able to) (?:\w+ly )?(?:fix|resolve|complete|finish|make|do|proceed|continue)\b|\b(?:cannot|can['’]t) be (?:done|fixed)\b/i;

/** `unknown` until the agent's first event. */
export function workState(
  { workEvents }: AgentProfile,
  timeline: readonly TimelineEvent[],
  now: number,
): "working" | "idle" | "unknown" {
  const last = timeline.findLast(({ type }) => workEvents !== undefined && type.startsWith(`${workEvents}_`));
  if (last === undefined) return "unknown";
  return last.type.endsWith("_started") && now - last.at < LONGEST_SESSION_MS ? "working" : "idle";
}

function after(steer: SentSteer, comments: readonly Comment[]): Comment[] {
  return comments.filter(({ id, body }) => id > steer.commentId && !body.startsWith(OWN_MARKER));
}

/** Agents quote the steer that they answer, and the steer holds the very words that are looked for. */
function ownLines(body: string): string[] {
  return body
    .replace(/^ {0,3}(```|~~~)[\s\S]*?^ {0,3}\1/gm, "")
    .split(/\r?\n/)
    .filter((line) => !/^\s*>/.test(line));
}

/**
 * The agent's word that it gives up. Looser wording counts only from its own account and when it pushed nothing,
 * since a report of finished work often says what else it could not do.
 */
export function givenUp(
  profile: AgentProfile,
  pull: PullRequest,
  steer: SentSteer,
  comments: readonly Comment[],
): Handoff | undefined {
  for (const { author, body } of after(steer, comments)) {
    const isAgent = ownsLogin(profile, author.login);
    if (!isAgent && !author.bot && author.login !== pull.author.login) continue;
    const loosely = isAgent && pull.head === steer.head;
    const said = ownLines(body).find((line) => DECLARED.test(line) || (loosely && IN_OTHER_WORDS.test(line)));
    if (said) return { reason: "cannot", why: `The agent says that it cannot do this: "${clip(said.trim(), 400)}"` };
  }
  return undefined;
}

/** Whether the agent showed that it has the steer: by a reaction, a comment or a timeline event. */
export function acknowledged(
  profile: AgentProfile,
  steer: SentSteer,
  comments: readonly Comment[],
  timeline: readonly TimelineEvent[],
): boolean {
  const isAgents = ({ type, actor }: TimelineEvent): boolean =>
    type === `${profile.workEvents}_started` ||
    // GitHub logs our own mention as an event of the account that was mentioned.
    (!["mentioned", "subscribed"].includes(type) && ownsLogin(profile, actor?.login ?? ""));
  return (
    comments.some(({ id, eyes }) => id === steer.commentId && eyes > 0) ||
    after(steer, comments).some(({ author }) => ownsLogin(profile, author.login)) ||
    timeline.some((event) => event.at > steer.at && isAgents(event))
  );
}

/** An agent that has the steer gets this many times `pickupTimeout` to push. So does one that cannot acknowledge. */
const PATIENCE = 4;

/** Why to stop waiting for a push in answer to this steer, if it is time. */
export function unanswered(
  profile: AgentProfile,
  steer: SentSteer,
  { pickedUp, now, timeoutMs }: { pickedUp: boolean; now: number; timeoutMs: number },
): Handoff | undefined {
  const waited = now - steer.at;
  if (waited < (pickedUp || profile.delivery !== "comment" ? timeoutMs * PATIENCE : timeoutMs)) return undefined;
  const what = pickedUp ? "picked up, but nothing was pushed" : "not picked up";
  const why = `Attempt ${steer.number} was ${what} in ${count(Math.round(waited / 60_000), "minute")}.`;
  return { reason: "not-picked-up", why: `${why} Likely cause: ${likelyCause(profile, steer, pickedUp)}.` };
}

function likelyCause(
  { name, delivery, workflow, eventType, tokenAdvice }: AgentProfile,
  { by }: SentSteer,
  pickedUp: boolean,
): string {
  if (pickedUp) return "its session failed or ran out of quota, or it may not push to this branch";
  if (delivery === "workflow_dispatch") return `${workflow} failed, or may not push to this branch`;
  if (delivery === "repository_dispatch") {
    return `no workflow on the default branch listens for ${eventType}, or that workflow failed`;
  }
  return `${name} does not listen to ${by}, who posted it. It needs steer-token to be ${tokenAdvice}`;
}
