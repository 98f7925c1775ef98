import { sameLogin } from "../model/agents.js";
import { type GitHubClient, unlessStatus } from "./client.js";

/** Gitea and Forgejo have no check runs and no suggested changes. GitHub Enterprise's API is at /api/v3. */
export function isGitea({ options }: GitHubClient): boolean {
  return /\/api\/v1\/?$/.test(options.apiUrl);
}

export interface RawLabel {
  id: number;
  name: string;
}

/**
 * Gitea tells only admins what another account may do. In a user's repository, those who can be assigned are exactly
 * the writers. In an organisation's, teams that only read can be too, so there this is undefined.
 */
export async function isAssignableWriter(client: GitHubClient, login: string): Promise<boolean | undefined> {
  const NO_ORGANISATION = 405;
  if ((await unlessStatus([NO_ORGANISATION], client.get("teams"))) !== undefined) return undefined;
  return (await client.list<{ login: string }>("assignees")).some((assignee) => sameLogin(assignee.login, login));
}

/** Gitea takes a label off by its id. */
export async function removeLabelById(client: GitHubClient, number: number, name: string): Promise<void> {
  const label = (await client.list<RawLabel>(`issues/${number}/labels`)).find((each) => each.name === name);
  if (label) await client.send("DELETE", `issues/${number}/labels/${label.id}`);
}
