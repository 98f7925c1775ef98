import type { GitHubClient } from "./client.js";

/** Gitea and Forgejo have no check runs and no suggested changes. GitHub Enterprise's API is at /api/v3. */
export function isGitea({ options }: GitHubClient): boolean {
  return /\/api\/v1\/?$/.test(options.apiUrl);
}
