import { type Call, found, limit, Refusal, type Routes } from "../route.js";
import * as shape from "../shapes.js";
import type { Issue, Scope, TimelineEvent } from "../state.js";

const scopes: Scope[] = ["issues", "pull-requests"];
const ISSUE = "/repos/{owner}/{repo}/issues/{issue_number}";
const COMMENT = "/repos/{owner}/{repo}/issues/comments/{comment_id}";

/** The routes are shared, but a pull request is guarded by `pull-requests` and an issue by `issues`. */
function guarded({ token }: Call, issue: Issue, level: "read" | "write") {
  const granted = token.permissions["headSha" in issue ? "pull-requests" : "issues"];
  if (granted !== "write" && granted !== level) throw new Refusal(403, "Resource not accessible by integration");
  return issue;
}

const issueOf = (call: Call, level: "read" | "write" = "read") =>
  guarded(call, found(call.repo.issues.get(call.params.issue_number)), level);

function commentOf(call: Call, level: "read" | "write" = "read") {
  const isWanted = ({ id }) => id === call.params.comment_id;
  const parent = found([...call.repo.issues.values()].find(({ comments }) => comments.some(isWanted)));
  return { parent: guarded(call, parent, level), comment: found(parent.comments.find(isWanted)) };
}

function bodyOf({ body }: Call) {
  limit(body.body.trim() !== "", "Body cannot be blank");
  limit(body.body.length <= 65_536, "Body is too long (maximum is 65536 characters)");
  return body.body;
}

const asIssue = ({ repo, serverUrl }: Call, issue: Issue) => ({
  ...shape.issue(repo, issue, serverUrl),
  ...("headSha" in issue && { pull_request: {} }),
});

const asEvent = ({ id, event, actor, createdAt, label, commitId }: TimelineEvent) => ({
  id,
  event,
  actor: shape.user(actor),
  created_at: createdAt,
  commit_id: commitId ?? null,
  ...(label !== undefined && { label: { name: label, color: "ededed" } }),
});

const labelsOf = (issue: Issue) => issue.labels.map((name) => ({ name }));

export const ISSUE_ROUTES: Routes = {
  "GET /repos/{owner}/{repo}/issues": {
    scopes,
    serve(call) {
      const { state = "open", labels, since = "" } = call.params;
      const wanted = [...call.repo.issues.values()]
        .filter((issue) => (state === "all" || issue.state === state) && issue.updatedAt >= since)
        .filter((issue) => (labels?.split(",") ?? []).every((label) => issue.labels.includes(label)));
      return call.page(wanted.reverse()).map((issue) => asIssue(call, issue));
    },
  },
  [`GET ${ISSUE}`]: { scopes, serve: (call) => asIssue(call, issueOf(call)) },
  [`GET ${ISSUE}/comments`]: {
    scopes,
    serve(call) {
      const issue = issueOf(call);
      const comments = issue.comments.filter(({ updatedAt }) => updatedAt >= (call.params.since ?? ""));
      return call.page(comments).map((comment) => shape.comment(call.repo, issue, comment, call.serverUrl));
    },
  },
  "GET /repos/{owner}/{repo}/issues/comments": {
    scopes,
    serve({ repo, params, page, serverUrl }) {
      const all = [...repo.issues.values()]
        .flatMap((issue) => issue.comments.map((comment) => ({ issue, comment })))
        .filter(({ comment }) => Date.parse(comment.updatedAt) >= Date.parse(params.since ?? "1970"))
        .sort((first, second) => first.comment.id - second.comment.id);
      if (params.sort && params.direction === "desc") all.reverse();
      return page(all).map(({ issue, comment }) => shape.comment(repo, issue, comment, serverUrl));
    },
  },
  [`POST ${ISSUE}/comments`]: {
    scopes,
    serve(call) {
      const issue = issueOf(call, "write");
      const comment = call.repo.comment(issue.number, call.token.login, bodyOf(call));
      return shape.comment(call.repo, issue, comment, call.serverUrl);
    },
  },
  [`GET ${COMMENT}`]: {
    scopes,
    serve(call) {
      const { parent, comment } = commentOf(call);
      return shape.comment(call.repo, parent, comment, call.serverUrl);
    },
  },
  [`PATCH ${COMMENT}`]: {
    scopes,
    serve(call) {
      const { parent, comment } = commentOf(call, "write");
      call.repo.editComment(comment, bodyOf(call), call.token.login);
      return shape.comment(call.repo, parent, comment, call.serverUrl);
    },
  },
  [`DELETE ${COMMENT}`]: {
    scopes,
    serve(call) {
      const { parent, comment } = commentOf(call, "write");
      parent.comments.splice(parent.comments.indexOf(comment), 1);
    },
  },
  [`GET ${COMMENT}/reactions`]: {
    scopes,
    serve: (call) =>
      call
        .page(commentOf(call).comment.reactions.filter(({ content }) => content === (call.params.content ?? content)))
        .map(({ content, by, createdAt }) => ({ content, user: shape.user(by), created_at: createdAt })),
  },
  [`POST ${COMMENT}/reactions`]: {
    scopes,
    serve(call) {
      call.repo.react(commentOf(call, "write").comment, call.token.login, call.body.content);
      return { content: call.body.content, user: shape.user(call.token.login) };
    },
  },
  [`GET ${ISSUE}/labels`]: { scopes, serve: (call) => call.page(labelsOf(issueOf(call))) },
  [`POST ${ISSUE}/labels`]: {
    scopes,
    serve(call) {
      const issue = issueOf(call, "write");
      for (const label of call.body.labels ?? call.body) {
        limit((label.name ?? label).length <= 50, "name is too long (maximum is 50 characters)");
        call.repo.label(issue.number, label.name ?? label, call.token.login);
      }
      return labelsOf(issue);
    },
  },
  [`DELETE ${ISSUE}/labels/{name}`]: {
    scopes,
    serve(call) {
      const issue = issueOf(call, "write");
      call.repo.unlabel(issue.number, found(issue.labels.find((name) => name === call.params.name)), call.token.login);
      return labelsOf(issue);
    },
  },
  [`GET ${ISSUE}/events`]: { scopes, serve: (call) => call.page(issueOf(call).events).map(asEvent) },
  [`GET ${ISSUE}/timeline`]: {
    scopes,
    serve(call) {
      const issue = issueOf(call);
      const { commits = [], reviews = [] } = call.repo.pull(issue.number);
      const entries = [
        ...issue.events.map((event) => ({ at: event.createdAt, item: asEvent(event) })),
        ...issue.comments.map((comment) => {
          const item = shape.comment(call.repo, issue, comment, call.serverUrl);
          return { at: comment.createdAt, item: { ...item, event: "commented", actor: item.user } };
        }),
        ...commits.map(({ sha, message, author, email, date }) => {
          const person = { name: author ?? email, email, date };
          return { at: date, item: { event: "committed", sha, message, author: person, committer: person } };
        }),
        ...reviews.map((review) => ({
          at: review.submittedAt,
          item: { ...shape.review(call.repo, review), event: "reviewed", state: review.state.toLowerCase() },
        })),
      ];
      return call.page(entries.sort((first, second) => first.at.localeCompare(second.at))).map(({ item }) => item);
    },
  },
  "GET /repos/{owner}/{repo}/labels": {
    scopes,
    serve: ({ repo, page }) => page([...repo.labels]).map(([name, label]) => ({ name, ...label })),
  },
  "POST /repos/{owner}/{repo}/labels": {
    scopes,
    serve({ repo, body: { name, color = "ededed", description } }) {
      limit(name.length <= 50, "name is too long (maximum is 50 characters)");
      limit((description ?? "").length <= 100, "description is too long (maximum is 100 characters)");
      if ([...repo.labels.keys()].some((known) => known.toLowerCase() === name.toLowerCase())) {
        throw new Refusal(422, "Validation Failed: already_exists");
      }
      repo.labels.set(name, { color, description });
      return { name, color, description };
    },
  },
};
