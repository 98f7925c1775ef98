export type Role = "admin" | "maintain" | "write" | "triage" | "read";
export type Scope = "actions" | "checks" | "contents" | "issues" | "pull-requests" | "statuses" | "administration";
export type Permissions = Partial<Record<Scope, "read" | "write">>;

export interface Token {
  login: string;
  permissions: Permissions;
}

export interface Comment {
  id: number;
  author: string;
  body: string;
  createdAt: string;
  updatedAt: string;
  /** Who last changed the body, when anyone did. */
  editor?: string;
  reactions: { content: string; by: string; createdAt: string }[];
}

export interface TimelineEvent {
  id: number;
  event: string;
  actor: string;
  createdAt: string;
  label?: string;
  commitId?: string;
}

export interface Issue {
  number: number;
  title: string;
  body: string;
  author: string;
  state: "open" | "closed";
  labels: string[];
  comments: Comment[];
  events: TimelineEvent[];
  createdAt: string;
  updatedAt: string;
}

export interface Commit {
  sha: string;
  /** An account, or null when the address belongs to none. */
  author: string | null;
  committer: string | null;
  email: string;
  message: string;
  date: string;
}

export interface Review {
  id: number;
  author: string;
  state: "APPROVED" | "CHANGES_REQUESTED" | "COMMENTED" | "DISMISSED";
  body: string;
  commit: string;
  submittedAt: string;
}

export interface ReviewComment {
  id: number;
  author: string;
  body: string;
  path: string;
  line?: number;
  startLine?: number;
  commit?: string;
  replyTo?: number;
  resolved?: boolean;
  outdated?: boolean;
}

export interface Pull extends Issue {
  headRef: string;
  headSha: string;
  baseRef: string;
  baseSha: string;
  /** The fork's `owner/name`. */
  fork?: string;
  draft: boolean;
  merged: boolean;
  changedFiles: number;
  commits: Commit[];
  reviews: Review[];
  reviewComments: ReviewComment[];
  requestedReviewers: string[];
  /** Issues linked in the sidebar, which only GraphQL shows: a number, or `owner/name#N`. */
  linkedIssues: (number | string)[];
}

export interface CheckRun {
  id: number;
  name: string;
  sha: string;
  /** Absent while it runs. */
  conclusion?: string;
  app: string;
  title?: string;
  summary?: string;
  externalId?: string;
  annotations: Record<string, unknown>[];
  /** The rest is set on an Actions job. */
  runId?: number;
  attempt?: number;
  runner?: string;
  steps?: { name: string; conclusion?: string; startedAt?: string; completedAt?: string }[];
  log?: string;
}

export interface WorkflowRun {
  id: number;
  name: string;
  path: string;
  event: string;
  sha: string;
  branch: string;
  conclusion?: string;
  attempt: number;
  pulls: number[];
}

/** One repository's state, and the things that people and agents do to it. Tests may read and edit any field. */
export class RepositoryState {
  private = true;
  /** Whether tokens may see it at all. */
  readable = true;
  defaultBranch = "main";
  topics: string[] = [];
  properties: Record<string, string | string[] | null> = {};
  /** A real repository, which is served over git's HTTP protocol and decides what is inside a diff. */
  gitFolder?: string;
  readonly roles = new Map<string, Role>([
    ["maintainer", "admin"],
    ["writer", "write"],
    ["triager", "triage"],
  ]);
  readonly labels = new Map<string, { color: string; description?: string }>();
  readonly issues = new Map<number, Issue | Pull>();
  readonly checkRuns: CheckRun[] = [];
  readonly statuses: { sha: string; context: string; state: string; description?: string; url?: string }[] = [];
  readonly workflowRuns: WorkflowRun[] = [];
  readonly dispatches: { workflow?: string; by: string; body: Record<string, unknown> }[] = [];
  readonly reruns: { runId: number; jobId?: number; failedOnly?: boolean }[] = [];
  /** Milliseconds. Every act takes a second, so that acts are ordered. */
  clock = Date.now() - 60_000;
  #lastId = 1000;

  constructor(readonly fullName: string) {}

  nextId() {
    return ++this.#lastId;
  }

  now() {
    this.clock += 1000;
    return new Date(this.clock).toISOString().replace(/\.\d+/, "");
  }

  issue(number: number) {
    const issue = this.issues.get(number);
    if (!issue) throw new Error(`${this.fullName} has no issue ${number}`);
    return issue;
  }

  pull(number: number) {
    return this.issue(number) as Pull;
  }

  get pulls() {
    return [...this.issues.values()].filter((issue): issue is Pull => "headSha" in issue);
  }

  /** Its labels are applied by `labelledBy`, by default a maintainer. */
  openIssue({ labels = [], labelledBy = "maintainer", ...given }: Partial<Issue> & { labelledBy?: string } = {}) {
    const createdAt = this.now();
    const issue: Issue = {
      number: Math.max(0, ...this.issues.keys()) + 1,
      title: "Do the work",
      body: "",
      author: "maintainer",
      state: "open",
      labels: [],
      comments: [],
      events: [],
      createdAt,
      updatedAt: createdAt,
      ...given,
    };
    this.issues.set(issue.number, issue);
    for (const label of labels) this.label(issue.number, label, labelledBy);
    return issue;
  }

  openPull(given: Partial<Pull> & { labelledBy?: string } = {}) {
    const defaults = { author: "writer", headRef: "work", headSha: "a".repeat(40), baseSha: "b".repeat(40) };
    const lists = { commits: [], reviews: [], reviewComments: [], requestedReviewers: [], linkedIssues: [] };
    const facts = { baseRef: this.defaultBranch, draft: false, merged: false, changedFiles: 1 };
    const pull = this.openIssue({ ...defaults, ...lists, ...facts, ...given }) as Pull;
    if (pull.commits.length === 0) this.push(pull.number, pull.headSha);
    return pull;
  }

  /** Moves the head. The commit is the pull request author's unless `by` says otherwise. */
  push(number: number, sha: string, given: Partial<Commit> & { by?: string; force?: boolean } = {}) {
    const pull = this.pull(number);
    const { by = pull.author, force, ...commit } = given;
    if (force) {
      pull.commits.length = 0;
      this.event(number, "head_ref_force_pushed", by, { commitId: sha });
    }
    const email = `${by}@example.invalid`;
    pull.updatedAt = this.now();
    pull.commits.push({ sha, author: by, committer: by, email, message: "Change", date: pull.updatedAt, ...commit });
    pull.headSha = sha;
  }

  event(number: number, event: string, actor: string, more: Partial<TimelineEvent> = {}) {
    this.issue(number).events.push({ id: this.nextId(), event, actor, createdAt: this.now(), ...more });
  }

  label(number: number, label: string, by = "maintainer") {
    const { labels } = this.issue(number);
    if (labels.some((name) => name.toLowerCase() === label.toLowerCase())) return;
    if (!this.labels.has(label)) this.labels.set(label, { color: "ededed" });
    labels.push(label);
    this.event(number, "labeled", by, { label });
  }

  unlabel(number: number, label: string, by = "maintainer") {
    const issue = this.issue(number);
    issue.labels = issue.labels.filter((name) => name !== label);
    this.event(number, "unlabeled", by, { label });
  }

  comment(number: number, author: string, body: string) {
    const createdAt = this.now();
    const comment: Comment = { id: this.nextId(), author, body, createdAt, updatedAt: createdAt, reactions: [] };
    this.issue(number).comments.push(comment);
    this.issue(number).updatedAt = createdAt;
    return comment;
  }

  editComment(comment: Comment, body: string, editor: string) {
    return Object.assign(comment, { body, editor, updatedAt: this.now() });
  }

  react(comment: Comment, by: string, content = "eyes") {
    comment.reactions.push({ content, by, createdAt: this.now() });
  }

  review(number: number, author: string, state: Review["state"], given: Partial<Review> = {}) {
    const pull = this.pull(number);
    const review = { id: this.nextId(), author, state, body: "", commit: pull.headSha, submittedAt: this.now() };
    pull.reviews.push(Object.assign(review, given));
    return review;
  }

  reviewComment(number: number, given: Omit<ReviewComment, "id">) {
    const comment = { id: this.nextId(), ...given };
    this.pull(number).reviewComments.push(comment);
    return comment;
  }

  addCheck(given: Pick<CheckRun, "name" | "sha"> & Partial<CheckRun>) {
    const check: CheckRun = { id: this.nextId(), app: "github-actions", annotations: [], ...given };
    if (check.runId !== undefined) check.attempt ??= this.workflowRuns.find(({ id }) => id === check.runId)?.attempt;
    this.checkRuns.push(check);
    return check;
  }

  addWorkflowRun(given: Pick<WorkflowRun, "sha"> & Partial<WorkflowRun>) {
    const defaults = { name: "CI", path: ".github/workflows/ci.yml", event: "pull_request", branch: "work" };
    const run: WorkflowRun = { id: this.nextId(), ...defaults, attempt: 1, pulls: [], ...given };
    this.workflowRuns.push(run);
    return run;
  }
}
