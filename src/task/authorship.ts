import { type AgentProfile, ownsEmail, ownsLogin, sameLogin } from "../model/agents.js";
import type { Account, Commit, PullRequest } from "../model/forge.js";

type Profiles = Readonly<Record<string, AgentProfile>>;
type Origin = Pick<PullRequest, "author" | "headRef">;

const DEPENDENCY_BOT =
  /^(dependabot|renovate|depfu|snyk|pyup|greenkeeper|pre-commit-ci|scala-steward)(-[\w-]+)?(\[bot\])?$/i;
const CO_AUTHOR = /^co-authored-by:[^<\n]*<([^>\n]+)>/gim;

export function isDependencyBot({ login, bot }: Account): boolean {
  return DEPENDENCY_BOT.test(login) && (bot || /-bot$|^scala-steward$/i.test(login));
}

export function isAgentAccount(profiles: Profiles, { login }: Account): boolean {
  return Object.values(profiles).some((profile) => ownsLogin(profile, login));
}

/** The agent whose own account or branch prefix this pull request has. */
export function owningAgent(profiles: Profiles, pull: Origin): string | undefined {
  return ownersOf(profiles, pull)[0];
}

/** The agent that a commit names as its author, committer or co-author. */
export function signingAgent(profiles: Profiles, commit: Commit): string | undefined {
  return signersOf(profiles, commit)[0];
}

/** Every agent that the account, the branch or a commit shows, so that none can hide behind another. */
export function agentsShown(profiles: Profiles, pull: Origin, commits: readonly Commit[]): string[] {
  return [...new Set([...ownersOf(profiles, pull), ...commits.flatMap((commit) => signersOf(profiles, commit))])];
}

function ownersOf(profiles: Profiles, { author, headRef }: Origin): string[] {
  return firstToFit(profiles, [
    (profile) => ownsLogin(profile, author.login),
    ({ branchPrefixes }) => branchPrefixes.some((prefix) => headRef.toLowerCase().startsWith(prefix.toLowerCase())),
  ]);
}

function signersOf(profiles: Profiles, { author, authorEmail, committerEmail, message }: Commit): string[] {
  const emails = [authorEmail, committerEmail, ...[...message.matchAll(CO_AUTHOR)].map(([, email = ""]) => email)];
  return firstToFit(profiles, [
    (profile) => ownsLogin(profile, author?.login ?? ""),
    ...emails.map((email) => (profile: AgentProfile) => ownsEmail(profile, email)),
  ]);
}

/** Each sign belongs to one agent. */
function firstToFit(profiles: Profiles, signs: readonly ((profile: AgentProfile) => boolean)[]): string[] {
  return signs.flatMap((fits) => Object.values(profiles).find(fits)?.name ?? []);
}

/**
 * Whether the head is a person's work. Some agents push with the token and the name of whoever opened the pull
 * request, so that account's push is a person's only if it breaks a run of commits that the agent signed.
 */
export function pushedByPerson(
  profiles: Profiles,
  pull: PullRequest,
  commits: readonly Commit[],
  pusher: Account | undefined,
): boolean {
  const head = commits.find(({ id }) => id === pull.head);
  if (pusher && (pusher.bot || isAgentAccount(profiles, pusher))) return false;
  if (pusher && !sameLogin(pusher.login, pull.author.login)) {
    return !Object.values(profiles).some((profile) => ownsEmail(profile, head?.committerEmail ?? ""));
  }
  if (head === undefined || head.author?.bot || signingAgent(profiles, head)) return false;
  // Only `synchronize` names the pusher. An agent with its own account may commit in its user's name.
  const byAnother = !pusher && !pull.author.bot && head.author && !sameLogin(head.author.login, pull.author.login);
  return byAnother || commits.some((commit) => signingAgent(profiles, commit));
}
