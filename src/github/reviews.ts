import { GateError } from "../model/errors.js";
import { OWN_MARKER, type PullReview } from "../model/forge.js";
import type { ReviewThread } from "../sdk/github.js";
import type { GitHubClient } from "./client.js";
import { accountOf, type RawActor, type RawUser, restLogin } from "./payloads.js";

interface RawReview {
  user: RawUser;
  state: string;
  body: string | null;
  commit_id: string | null;
  /** Gitea keeps the state of a dismissed review. */
  dismissed?: boolean;
}

interface Threads {
  nodes: {
    path: string;
    line: number | null;
    diffSide: string;
    isResolved: boolean;
    isOutdated: boolean;
    first: { nodes: { author: RawActor; body: string; url: string }[] };
    last: { nodes: { author: RawActor }[] };
  }[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

/** With Gitea's names for them. A review in any other state is not yet submitted. */
const STATES: Record<string, PullReview["state"]> = {
  APPROVED: "approved",
  CHANGES_REQUESTED: "changes-requested",
  REQUEST_CHANGES: "changes-requested",
  COMMENTED: "commented",
  COMMENT: "commented",
  DISMISSED: "dismissed",
};

const THREADS = `query($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) {
    reviewThreads(first: 100, after: $after) {
      nodes {
        path line diffSide isResolved isOutdated
        first: comments(first: 1) { nodes { author { __typename login } body url } }
        last: comments(last: 1) { nodes { author { __typename login } } }
      }
      pageInfo { hasNextPage endCursor }
    }
  } }
}`;

export async function reviewsOf(client: GitHubClient, number: number): Promise<PullReview[]> {
  return (await client.list<RawReview>(`pulls/${number}/reviews`)).flatMap((review) => {
    const state = review.dismissed ? "dismissed" : STATES[review.state];
    const body = review.body ?? "";
    if (state === undefined || (state === "commented" && body.startsWith(OWN_MARKER))) return [];
    return { author: accountOf(review.user), state, body, commit: review.commit_id ?? "" };
  });
}

export async function threadsOf(client: GitHubClient, number: number): Promise<ReviewThread[]> {
  if (!client.hasGraphql) {
    throw new GateError(
      "no-graphql",
      "Only GitHub's GraphQL API says which review threads are resolved, and this host has none.",
      "Set `threads: false` in the options of external:reviews.",
    );
  }
  const [owner, name] = client.options.repository.split("/");
  const threads: Threads["nodes"] = [];
  let page: Threads | undefined;
  do {
    const variables = { owner, name, number, after: page?.pageInfo.endCursor };
    const data = await client.graphql<{ repository: { pullRequest: { reviewThreads: Threads } } }>(THREADS, variables);
    page = data.repository.pullRequest.reviewThreads;
    threads.push(...page.nodes);
  } while (page.pageInfo.hasNextPage);

  return threads.flatMap(({ path, line, diffSide, isResolved, isOutdated, first, last }) => {
    const [opening] = first.nodes;
    if (opening === undefined || opening.body.startsWith(OWN_MARKER)) return [];
    return {
      path,
      line: diffSide === "RIGHT" ? (line ?? undefined) : undefined,
      resolved: isResolved,
      outdated: isOutdated,
      author: restLogin(opening.author),
      body: opening.body,
      url: opening.url,
      lastAuthor: restLogin(last.nodes[0]?.author),
    };
  });
}
