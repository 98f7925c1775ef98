import { GateError } from "../model/errors.js";
import { type Comment, type Edit, ForgeError, GHOST, type IssueRef } from "../model/forge.js";
import { type GitHubClient, unlessStatus } from "./client.js";
import { asBot, type RawActor, restLogin } from "./payloads.js";

const CLOSING_ISSUES = `query($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) {
    closingIssuesReferences(first: 100, after: $after) {
      nodes { number repository { nameWithOwner } }
      pageInfo { hasNextPage endCursor }
    }
  } }
}`;

interface ClosingIssues {
  nodes: ({ number: number; repository: { nameWithOwner: string } } | null)[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

export async function linkedIssues(client: GitHubClient, number: number): Promise<IssueRef[]> {
  if (!client.hasGraphql) return [];
  const [owner, name] = client.options.repository.split("/");
  const issues: IssueRef[] = [];
  let page: ClosingIssues | undefined;
  do {
    const data = await client.graphql<{ repository: { pullRequest: { closingIssuesReferences: ClosingIssues } } }>(
      CLOSING_ISSUES,
      { owner, name, number, after: page?.pageInfo.endCursor },
    );
    page = data.repository.pullRequest.closingIssuesReferences;
    for (const node of page.nodes) {
      if (node === null) {
        const fix = "Give `token` the permission `issues: read` on that issue's repository, or unlink the issue.";
        throw new GateError("unreadable-issue", "The pull request closes an issue that `token` cannot see.", fix);
      }
      issues.push(`${node.repository.nameWithOwner}#${node.number}`);
    }
  } while (page.pageInfo.hasNextPage);
  return issues;
}

/** REST refuses to say who an installation token is, and GraphQL tells. */
export async function loginOf(client: GitHubClient): Promise<string> {
  const installation = client.options.token.startsWith("ghs_");
  const user = installation ? undefined : await unlessStatus([403, 404], client.get<{ login: string }>("/user"));
  if (user) return user.login;
  const asked = client.hasGraphql ? client.graphql<{ viewer?: { login: string } }>("{ viewer { login } }") : undefined;
  const answer = asked && (await unlessStatus([200], asked));
  return asBot(answer?.viewer?.login ?? "github-actions");
}

const LAST_EDIT = "query($id: ID!) { node(id: $id) { ... on IssueComment { body editor { __typename login } } } }";

export async function lastEdit(client: GitHubClient, { nodeId }: Comment): Promise<Edit | undefined> {
  if (!client.hasGraphql || nodeId === undefined) return undefined;
  type Answer = { node: { body: string; editor: RawActor } | null };
  const deleted = { by: GHOST, body: "" };
  try {
    const { node } = await client.graphql<Answer>(LAST_EDIT, { id: nodeId });
    if (node === null) return deleted;
    return node?.editor ? { by: restLogin(node.editor), body: node.body } : undefined;
  } catch (thrown) {
    if (!(thrown instanceof ForgeError) || thrown.status !== 200) throw thrown;
    return /could not resolve/i.test(thrown.message) ? deleted : undefined;
  }
}
