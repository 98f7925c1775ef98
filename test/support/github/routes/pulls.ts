import { TestRepo } from "../../repo.js";
import { type Call, found, limit, Refusal, type Routes } from "../route.js";
import * as shape from "../shapes.js";
import type { Pull, ReviewComment, Scope } from "../state.js";

const scopes: Scope[] = ["pull-requests"];
const PULL = "/repos/{owner}/{repo}/pulls/{pull_number}";
const REVIEW_STATES = { APPROVE: "APPROVED", REQUEST_CHANGES: "CHANGES_REQUESTED", COMMENT: "COMMENTED" };

const pullOf = ({ repo, params }: Call) => found(repo.pulls.find(({ number }) => number === params.pull_number));

/** A review comment must lie within one hunk of the diff that GitHub shows, context included. */
function checkAnchor({ repo }: Call, pull: Pull, { path, line, start_line: start }: Call["body"]) {
  limit(start === undefined || start < line, "start_line must precede the end line");
  if (repo.gitFolder === undefined) return;
  const diff = new TestRepo(repo.gitFolder).git("diff", "-U3", `${pull.baseRef}...${pull.headSha}`, "--", path);
  const inHunk = [...diff.matchAll(/^@@ \S+ \+(\d+)(?:,(\d+))? @@/gm)].some(
    ([, first, count = "1"]) => (start ?? line) >= Number(first) && line < Number(first) + Number(count),
  );
  limit(inHunk, `Line could not be resolved: ${path}:${line}`);
}

const asReviewComment = ({ id, author, body, path, line, startLine, commit, replyTo, outdated }: ReviewComment) => ({
  id,
  user: shape.user(author),
  body,
  path,
  line: outdated ? undefined : line,
  original_line: line,
  start_line: startLine,
  commit_id: commit,
  in_reply_to_id: replyTo,
});

export const PULL_ROUTES: Routes = {
  "GET /repos/{owner}/{repo}/pulls": {
    scopes,
    serve({ repo, params: { state = "open", head, base, sort, direction }, page, serverUrl }) {
      const wanted = repo.pulls
        .filter((pull) => (state === "all" || pull.state === state) && pull.baseRef === (base ?? pull.baseRef))
        .filter((pull) => !head || head === `${(pull.fork ?? repo.fullName).split("/")[0]}:${pull.headRef}`);
      if (sort === "updated") wanted.sort((first, second) => first.updatedAt.localeCompare(second.updatedAt));
      if ((direction ?? (sort === "updated" ? "asc" : "desc")) === "desc") wanted.reverse();
      return page(wanted).map((pull) => {
        const { merged, commits, changed_files, comments, review_comments, ...listed } = shape.pull(
          repo,
          pull,
          serverUrl,
        );
        return listed;
      });
    },
  },
  "GET /repos/{owner}/{repo}/commits/{commit_sha}/pulls": {
    scopes,
    serve: ({ repo, params, page, serverUrl }) =>
      page(repo.pulls.filter(({ fork, commits }) => !fork && commits.some(({ sha }) => sha === params.commit_sha))).map(
        (pull) => shape.pull(repo, pull, serverUrl),
      ),
  },
  [`GET ${PULL}`]: {
    scopes: ["pull-requests", "contents"],
    serve: (call) => shape.pull(call.repo, pullOf(call), call.serverUrl),
  },
  [`GET ${PULL}/commits`]: { scopes, serve: (call) => call.page(pullOf(call).commits.slice(0, 250)).map(shape.commit) },
  [`GET ${PULL}/reviews`]: {
    scopes,
    serve: (call) => call.page(pullOf(call).reviews).map((review) => shape.review(call.repo, review)),
  },
  [`POST ${PULL}/reviews`]: {
    scopes,
    serve(call) {
      const pull = pullOf(call);
      const { event, body = "", comments = [], commit_id: commit = pull.headSha } = call.body;
      limit(event !== undefined, "A review with no event stays pending, and nobody sees it");
      for (const comment of comments) {
        limit(comment.body.length <= 65_536, "Body is too long (maximum is 65536 characters)");
        checkAnchor(call, pull, comment);
      }
      const author = call.token.login;
      for (const { path, line, start_line, body } of comments) {
        call.repo.reviewComment(pull.number, { author, body, path, line, startLine: start_line, commit });
      }
      return shape.review(call.repo, call.repo.review(pull.number, author, REVIEW_STATES[event], { body, commit }));
    },
  },
  [`GET ${PULL}/comments`]: { scopes, serve: (call) => call.page(pullOf(call).reviewComments).map(asReviewComment) },
  [`POST ${PULL}/requested_reviewers`]: {
    scopes,
    serve(call) {
      const pull = pullOf(call);
      const { reviewers = [], team_reviewers: teams = [] } = call.body;
      if (reviewers.includes(pull.author))
        throw new Refusal(422, "Review cannot be requested from pull request author.");
      if (reviewers.some((login) => !call.repo.roles.has(login))) {
        throw new Refusal(422, "Reviews may only be requested from collaborators.");
      }
      pull.requestedReviewers.push(...reviewers, ...teams);
      return shape.pull(call.repo, pull, call.serverUrl);
    },
  },
};
