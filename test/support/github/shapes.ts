import type { Comment, Commit, Issue, Pull, RepositoryState, Review } from "./state.js";

const ACCOUNT_IDS: Record<string, number> = {
  "github-actions[bot]": 41898282,
  Copilot: 198982749,
  "copilot-swe-agent[bot]": 198982749,
  "chatgpt-codex-connector[bot]": 199175422,
  "dependabot[bot]": 49699333,
};

export const isBot = (login: string) => login.endsWith("[bot]") || login === "Copilot";

export function user(login: string) {
  const id = ACCOUNT_IDS[login] ?? [...login].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 1e7, 7);
  return { login, id, type: isBot(login) ? "Bot" : "User" };
}

export const association = (repo: RepositoryState, login: string) => (repo.roles.has(login) ? "COLLABORATOR" : "NONE");

export function repository(repo: RepositoryState, fullName = repo.fullName) {
  const [owner, name] = fullName.split("/");
  return {
    id: user(fullName).id,
    name,
    full_name: fullName,
    owner: { ...user(owner), type: "Organization" },
    private: repo.private,
    fork: fullName !== repo.fullName,
    default_branch: repo.defaultBranch,
    topics: repo.topics,
  };
}

export function issue(repo: RepositoryState, item: Issue, serverUrl: string) {
  return {
    number: item.number,
    title: item.title,
    body: item.body || null,
    state: item.state,
    user: user(item.author),
    author_association: association(repo, item.author),
    labels: item.labels.map((name) => ({ name })),
    comments: item.comments.length,
    created_at: item.createdAt,
    updated_at: item.updatedAt,
    html_url: `${serverUrl}/${repo.fullName}/${"headSha" in item ? "pull" : "issues"}/${item.number}`,
  };
}

export function pull(repo: RepositoryState, item: Pull, serverUrl: string) {
  const side = (ref: string, sha: string, fullName = repo.fullName) => {
    const [owner] = fullName.split("/");
    return { ref, sha, label: `${owner}:${ref}`, user: user(owner), repo: repository(repo, fullName) };
  };
  return {
    ...issue(repo, item, serverUrl),
    draft: item.draft,
    merged: item.merged,
    merged_at: item.merged ? item.updatedAt : null,
    commits: item.commits.length,
    changed_files: item.changedFiles,
    review_comments: item.reviewComments.length,
    requested_reviewers: item.requestedReviewers.map(user),
    head: side(item.headRef, item.headSha, item.fork),
    base: side(item.baseRef, item.baseSha),
  };
}

export function comment(repo: RepositoryState, parent: Issue, item: Comment, serverUrl: string) {
  const counts: Record<string, number> = {};
  for (const { content } of item.reactions) counts[content] = (counts[content] ?? 0) + 1;
  return {
    id: item.id,
    node_id: `IC_${item.id}`,
    body: item.body,
    user: user(item.author),
    author_association: association(repo, item.author),
    created_at: item.createdAt,
    updated_at: item.updatedAt,
    html_url: `${issue(repo, parent, serverUrl).html_url}#issuecomment-${item.id}`,
    issue_url: `${serverUrl}/api/v3/repos/${repo.fullName}/issues/${parent.number}`,
    reactions: { total_count: item.reactions.length, ...counts },
  };
}

export function review(repo: RepositoryState, { id, author, state, body, commit, submittedAt }: Review) {
  const author_association = association(repo, author);
  return { id, user: user(author), state, body, commit_id: commit, submitted_at: submittedAt, author_association };
}

export function commit({ sha, author, committer, email, message, date }: Commit) {
  const person = { name: author ?? email, email, date };
  const account = (login: string | null) => (login === null ? null : user(login));
  return {
    sha,
    author: account(author),
    committer: account(committer),
    commit: { message, author: person, committer: person },
  };
}
