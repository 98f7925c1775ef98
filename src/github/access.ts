import { GateError } from "../model/errors.js";
import type { Forge } from "../model/forge.js";
import { lazy } from "../model/memoize.js";
import type { GitHubAccess } from "../sdk/github.js";
import type { OwnJob } from "./checks.js";
import type { GitHubClient } from "./client.js";
import { threadsOf } from "./reviews.js";

export interface AccessRequest {
  client: GitHubClient;
  forge: Forge;
  job: OwnJob;
  commits: Record<"head" | "base", string>;
  pull?: { number: number; head: string };
}

/** What validators that require `github` are handed. It makes no request until one asks. */
export function githubAccess({ client, forge, job, commits, pull }: AccessRequest): GitHubAccess {
  const checks = lazy(async () => new (await import("./checks.js")).CheckReader(client, job));
  return {
    checks: async (commit) => (await checks()).on(commits[commit]),
    rerun: async (check) => (await checks()).rerun(check),
    failureOf: async (check) => (await import("./check-failure.js")).failureOf(client, check),
    async reviews() {
      return (pull === undefined ? [] : await forge.reviews(pull.number)).map(({ author, state, body, commit }) => ({
        author: author.login,
        state,
        body,
        current: commit === pull?.head,
      }));
    },
    reviewThreads: async () => (pull === undefined ? [] : threadsOf(client, pull.number)),
    canWrite: (login) => forge.canWrite(login),
    async get(path) {
      const root = "https://host.invalid/repository/";
      const { href } = new URL(path.replace(/^\/+/, ""), root);
      if (href.startsWith(root)) return client.find(href.slice(root.length).replace(/^\/+/, ""));
      throw new GateError("bad-path", `${path} is outside this repository.`, "Give a path such as `releases/latest`.");
    },
  };
}
