import { type AgentProfile, ownsEmail, ownsLogin, sameLogin } from "../model/agents.js";
import type { Account, Commit, PullRequest } from "../model/forge.js";

type Profiles = Readonly<Record<string, AgentProfile>>;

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
export function owningAgent(
  profiles: Profiles,
  { author, headRef }: Pick<PullRequest, "author" | "headRef">,
): string | undefined {
  const all = Object.values(profiles);
  const byBranch = ({ branchPrefixes }: AgentProfile): boolean =>
    branchPrefixes.some((prefix) => headRef.toLowerCase().startsWith(prefix.toLowerCase()));
  return (all.find((profile) => ownsLogin(profile, author.login)) ?? all.find(byBranch))?.name;
}

/** The agent that a commit names as its author, committer or co-author. */
export function signingAgent(profiles: Profiles, commit: Commit): string | undefined {
  const { author, authorEmail, committerEmail, message } = commit;
  const emails = [authorEmail, committerEmail, ...[...message.matchAll(CO_AUTHOR)].map(([, email = ""]) => email)];
  const signs = (profile: AgentProfile): boolean =>
    ownsLogin(profile, author?.login ?? "") || emails.some((email) => ownsEmail(profile, email));
  return Object.values(profiles).find(signs)?.name;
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
