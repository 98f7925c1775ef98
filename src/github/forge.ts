import { type Forge, ForgeError, type IssueRef } from "../model/forge.js";
import { lazy, memoize } from "../model/memoize.js";
import { type GitHubClient, unlessStatus } from "./client.js";
import { isAssignableWriter, isGitea, type RawLabel, removeLabelById } from "./gitea.js";
import { createLabel } from "./labels.js";
import {
  accountOf,
  commentOf,
  eventOf,
  pullOf,
  type RawComment,
  type RawEvent,
  type RawPull,
  type RawRun,
  type RawUser,
  runOf,
} from "./payloads.js";
import { lastEdit, linkedIssues, loginOf } from "./queries.js";
import { reviewsOf } from "./reviews.js";

export type { Forge, PullRequest } from "../model/forge.js";

interface RawCommit {
  sha: string;
  author: RawUser;
  commit: { message: string; author: { email?: string } | null; committer: { email?: string } | null };
}

interface RawIssue {
  title: string;
  labels: (string | { name: string })[];
  pull_request?: object | null;
}

function issuePath(issue: IssueRef): string {
  return `/repos/${issue.replace("#", "/issues/")}`;
}

/** GitHub, GitHub Enterprise or Gitea. */
export function githubForge(client: GitHubClient): Forge {
  const { repository, serverUrl } = client.options;

  const readPermission = async (account: string): Promise<boolean> => {
    try {
      const found = await client.find<{ permission: string }>(
        `collaborators/${encodeURIComponent(account)}/permission`,
      );
      return ["write", "admin", "owner"].includes(found?.permission ?? "");
    } catch (thrown) {
      const refused = isGitea(client) && thrown instanceof ForgeError && thrown.status === 403;
      const assignable = refused ? await isAssignableWriter(client, account) : undefined;
      if (assignable === undefined) throw thrown;
      return assignable;
    }
  };

  return {
    repository,
    serverUrl,
    self: lazy(() => loginOf(client)),
    pull: async (number) => pullOf(await client.get<RawPull>(`pulls/${number}`)),
    openPulls: async () => (await client.list<RawPull>("pulls", { state: "open" })).map(pullOf).reverse(),
    async commits(number) {
      return (await client.list<RawCommit>(`pulls/${number}/commits`)).map(({ sha, author, commit }) => ({
        id: sha,
        message: commit.message,
        author: author?.login ? accountOf(author) : undefined,
        authorEmail: commit.author?.email ?? "",
        committerEmail: commit.committer?.email ?? "",
      }));
    },
    reviews: memoize((number: number) => reviewsOf(client, number)),
    linkedIssues: (number) => linkedIssues(client, number),
    async issue(issue) {
      const found = await client.find<RawIssue>(issuePath(issue));
      if (!found) return undefined;
      const labels = found.labels.map((label) => (typeof label === "string" ? label : label.name));
      return { title: found.title, labels, isPullRequest: Boolean(found.pull_request) };
    },
    timeline: async (issue) => (await client.list<RawEvent>(`${issuePath(issue)}/timeline`)).map(eventOf),
    canWrite: memoize(readPermission),
    comments: async (number) => (await client.list<RawComment>(`issues/${number}/comments`)).map(commentOf),
    async commentsSince(time) {
      const since = new Date(time).toISOString().replace(/\.\d+Z$/, "Z");
      const touched = await client.list<RawComment>("issues/comments", { since });
      return touched.map(commentOf).filter(({ createdAt }) => createdAt >= time);
    },
    lastEdit: (comment) => lastEdit(client, comment),
    postComment: async (number, body) => commentOf(await client.send("POST", `issues/${number}/comments`, { body })),
    editComment: (id, body) => client.send("PATCH", `issues/comments/${id}`, { body }),
    async addLabel(number, label) {
      const add = (): Promise<RawLabel[]> =>
        client.send("POST", `issues/${number}/labels`, { labels: [label] }, { repeatable: true });
      const labels = await add();
      if (!isGitea(client) || labels.some(({ name }) => name === label)) return;
      // Gitea ignores a label that does not exist, where GitHub creates it.
      await createLabel(client, { name: label, color: "d93f0b" }).then(add);
    },
    async removeLabel(number, label) {
      if (isGitea(client)) return removeLabelById(client, number, label);
      await unlessStatus([404], client.send("DELETE", `issues/${number}/labels/${encodeURIComponent(label)}`));
    },
    async requestReviewers(number, names) {
      const reviewers = names.filter((name) => !name.includes("/"));
      const teams = names.flatMap((name) => name.split("/")[1] ?? []);
      const body = { reviewers, team_reviewers: teams };
      await client.send("POST", `pulls/${number}/requested_reviewers`, body, { repeatable: true });
    },
    dispatch(dispatch) {
      if (dispatch.kind === "repository_dispatch") {
        return client.send("POST", "dispatches", { event_type: dispatch.eventType, client_payload: dispatch.payload });
      }
      const path = `actions/workflows/${encodeURIComponent(dispatch.workflow)}/dispatches`;
      return client.send("POST", path, { ref: dispatch.ref, inputs: dispatch.payload });
    },
    async runs(head) {
      const runs = await client.list<RawRun>("actions/runs", { head_sha: head }, "workflow_runs");
      return runs
        .filter(({ event }) => event.startsWith("pull_request"))
        .map(runOf)
        .sort((first, second) => first.id - second.id);
    },
    rerun: (runId) => client.send("POST", `actions/runs/${runId}/rerun`),
  };
}
