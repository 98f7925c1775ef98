import { readFileSync } from "node:fs";
import { buildSchema, defaultFieldResolver, graphql } from "graphql";
import { Refusal } from "./route.js";
import { isBot } from "./shapes.js";
import type { Comment, Issue, Pull, RepositoryState, ReviewComment, Token } from "./state.js";

const { sdl } = JSON.parse(readFileSync(new URL("graphql.generated.json", import.meta.url), "utf8"));
const schema = buildSchema(sdl, { assumeValid: true });

const CLOSING = /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? +([\w.-]+\/[\w.-]+)?#(\d+)/gi;

const connection =
  (items: unknown[]) =>
  ({ first, last, after }) => {
    if (!((first ?? last) >= 1 && (first ?? last) <= 100)) {
      throw new Refusal(200, "You must provide a `first` or `last` value between 1 and 100", true);
    }
    const start = last ? Math.max(0, items.length - last) : Number(after ?? 0);
    const end = Math.min(items.length, start + (first ?? last));
    const pageInfo = { hasNextPage: end < items.length, hasPreviousPage: start > 0, endCursor: String(end) };
    return { totalCount: items.length, nodes: items.slice(start, end), pageInfo };
  };

/** GraphQL drops the `[bot]` that REST shows. */
const actor = (login: string) => ({
  __typename: isBot(login) ? "Bot" : "User",
  login: login === "Copilot" ? "copilot-swe-agent" : login.replace(/\[bot\]$/, ""),
});

const asComment = ({ id, author, editor, body, createdAt, updatedAt }: Comment) => ({
  ...{ __typename: "IssueComment", id: `IC_${id}`, databaseId: id, author: actor(author), body, createdAt, updatedAt },
  ...{ editor: editor ? actor(editor) : null, lastEditedAt: editor ? updatedAt : null },
});

function asIssue(repo: RepositoryState, issue: Issue) {
  const labelEvents = issue.events
    .filter(({ label }) => label !== undefined)
    .map((event) => ({
      __typename: event.event === "labeled" ? "LabeledEvent" : "UnlabeledEvent",
      actor: actor(event.actor),
      label: { name: event.label },
      createdAt: event.createdAt,
    }));
  return {
    ...{ number: issue.number, title: issue.title, body: issue.body, state: issue.state.toUpperCase() },
    author: actor(issue.author),
    repository: { nameWithOwner: repo.fullName, name: repo.fullName.split("/")[1] },
    labels: connection(issue.labels.map((name) => ({ name }))),
    comments: connection(issue.comments.map(asComment)),
    timelineItems: ({ itemTypes, ...paging }) =>
      connection(
        labelEvents.filter(
          ({ __typename }) => itemTypes?.includes(__typename.replace("Event", "_EVENT").toUpperCase()) ?? true,
        ),
      )(paging),
  };
}

function asThread(pull: Pull, first: ReviewComment) {
  const comments = pull.reviewComments.filter(({ id, replyTo }) => (replyTo ?? id) === first.id);
  return {
    path: first.path,
    line: first.outdated ? null : (first.line ?? null),
    diffSide: "RIGHT",
    isResolved: first.resolved ?? false,
    isOutdated: first.outdated ?? false,
    comments: connection(
      comments.map(({ id, author, body }) => ({ author: actor(author), body, url: `https://example.invalid/r${id}` })),
    ),
  };
}

function rootValue(home: RepositoryState, find: (fullName: string) => RepositoryState | undefined, token: Token) {
  const need = (scope: "issues" | "pull-requests") => {
    if (!token.permissions[scope]) throw new Refusal(200, "Resource not accessible by integration");
  };
  const closedBy = (repo: RepositoryState, pull: Pull) => {
    const named = pull.baseRef === repo.defaultBranch ? [...pull.body.matchAll(CLOSING)] : [];
    const references = [...named.map(([, name = "", number]) => `${name}#${number}`), ...pull.linkedIssues];
    const issues = references.flatMap((reference) => {
      const [name, number] = typeof reference === "number" ? ["", reference] : reference.split("#");
      const owner = find(name || repo.fullName);
      const issue = owner?.issues.get(Number(number));
      return owner && issue && !("headSha" in issue) ? [[issue, asIssue(owner, issue)] as const] : [];
    });
    return [...new Map(issues).values()].map((issue) => (token.permissions.issues ? issue : null));
  };
  const asPull = (repo: RepositoryState, pull: Pull) => ({
    ...asIssue(repo, pull),
    ...{ isDraft: pull.draft, headRefOid: pull.headSha, headRefName: pull.headRef, baseRefName: pull.baseRef },
    closingIssuesReferences: connection(closedBy(repo, pull)),
    reviewThreads: connection(
      pull.reviewComments.filter(({ replyTo }) => !replyTo).map((first) => asThread(pull, first)),
    ),
  });
  return {
    viewer: { login: token.login },
    node: ({ id }) =>
      [...home.issues.values()].flatMap(({ comments }) => comments.map(asComment)).find((comment) => comment.id === id),
    repository({ owner, name }) {
      const repo = find(`${owner}/${name}`);
      if (!repo) throw new Refusal(200, `Could not resolve to a Repository with the name '${owner}/${name}'.`);
      const numbered = (number: number) => {
        if (!repo.issues.has(number)) throw new Refusal(200, `Could not resolve the number ${number}.`);
        return repo.pull(number);
      };
      return {
        nameWithOwner: repo.fullName,
        issue: ({ number }) => need("issues") ?? asIssue(repo, numbered(number)),
        pullRequest: ({ number }) => need("pull-requests") ?? asPull(repo, numbered(number)),
      };
    },
  };
}

/** Runs the query against GitHub's own schema. As on GitHub, errors come with status 200. */
export async function runQuery(
  home: RepositoryState,
  find: Parameters<typeof rootValue>[1],
  token: Token,
  { query, variables },
) {
  const result = await graphql({
    schema,
    source: query,
    variableValues: variables,
    rootValue: rootValue(home, find, token),
    fieldResolver(source, args, context, info) {
      if (!(info.fieldName in source)) throw new Error(`The stand-in lacks ${info.parentType}.${info.fieldName}`);
      return defaultFieldResolver(source, args, context, info);
    },
  });
  const violations = (result.errors ?? [])
    .filter(({ originalError }) => !(originalError instanceof Refusal) || originalError.violation)
    .map(({ message }) => message);
  return { result, violations };
}
