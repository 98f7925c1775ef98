import {
  type Account,
  type Comment,
  type Commit,
  type Dispatch,
  type Forge,
  ForgeError,
  GHOST,
  type Issue,
  type IssueRef,
  type PullRequest,
  type PullReview,
  type TimelineEvent,
  type WorkflowRun,
} from "../model/forge.js";

export interface MemoryIssue extends Issue {
  comments: (Comment & { editor?: string })[];
  events: TimelineEvent[];
}

export interface MemoryPull extends MemoryIssue, PullRequest {
  commits: Commit[];
  reviews: PullReview[];
  reviewers: string[];
  linked: IssueRef[];
}

export function account(login: string): Account {
  return { login, bot: login.endsWith("[bot]") || login === "Copilot" };
}

function found<Value>(value: Value | undefined): Value {
  if (value === undefined) throw new ForgeError("Not found.", "Check that it exists.", 404, false);
  return value;
}

/** One repository in memory, and what people and agents do to it. It has a clock of its own. */
export class MemoryHub {
  readonly repository = "acme/shop";
  readonly writers = new Set(["maintainer"]);
  readonly issues = new Map<number, MemoryIssue>();
  readonly pulls = new Map<number, MemoryPull>();
  readonly runs: (WorkflowRun & { head: string })[] = [];
  readonly dispatches: Dispatch[] = [];
  time = Date.UTC(2030, 0, 15, 9);
  readonly clock = {
    now: (): number => this.time,
    sleep: async (ms: number): Promise<void> => {
      this.time += ms;
    },
  };
  private lastId = 0;

  /** Returns its number. */
  openIssue(title: string, labels: readonly string[] = [], labeller = "maintainer"): number {
    const number = this.issues.size + 1;
    this.issues.set(number, { title, labels: [], isPullRequest: false, comments: [], events: [] });
    for (const label of labels) this.label(number, label, labeller);
    return number;
  }

  openPull(given: Partial<Omit<PullRequest, "author">> & { author: string; head: string }): MemoryPull {
    const number = this.openIssue(given.title ?? "Do the work", given.labels);
    const pull: MemoryPull = {
      ...{ body: "", open: true, draft: false, fork: false, headRef: "work", baseRef: "main", defaultBranch: "main" },
      ...given,
      ...found(this.issues.get(number)),
      ...{ number, author: account(given.author), isPullRequest: true },
      ...{ commits: [], reviews: [], reviewers: [], linked: [] },
    };
    this.issues.set(number, pull);
    this.pulls.set(number, pull);
    this.push(pull, given.head);
    return pull;
  }

  push(pull: MemoryPull, head: string, { by = pull.author.login, message = "Change", force = false } = {}): void {
    const email = `${by}@example.invalid`;
    if (force) pull.commits.length = 0;
    pull.commits.push({ id: head, message, author: account(by), authorEmail: email, committerEmail: email });
    pull.head = head;
  }

  event(number: number, type: string, by: string, label?: string): void {
    found(this.issues.get(number)).events.push({ type, actor: account(by), label, at: ++this.time });
  }

  label(number: number, name: string, by = "maintainer"): void {
    const { labels } = found(this.issues.get(number));
    if (labels.includes(name)) return;
    labels.push(name);
    this.event(number, "labeled", by, name);
  }

  unlabel(number: number, name: string, by = "maintainer"): void {
    const issue = found(this.issues.get(number));
    issue.labels = issue.labels.filter((label) => label !== name);
    this.event(number, "unlabeled", by, name);
  }

  comment(number: number, by: string, body: string): Comment {
    const comment = { id: ++this.lastId, author: account(by), body, createdAt: ++this.time, edited: false, eyes: 0 };
    found(this.issues.get(number)).comments.push(comment);
    return comment;
  }

  editComment(id: number, by: string, body: string): void {
    Object.assign(found(this.allComments().find((comment) => comment.id === id)), { body, edited: true, editor: by });
  }

  private allComments(): MemoryIssue["comments"] {
    return [...this.issues.values()].flatMap(({ comments }) => comments);
  }

  private issueAt(ref: IssueRef): MemoryIssue | undefined {
    const [repository, number] = ref.split("#");
    return repository === this.repository ? this.issues.get(Number(number)) : undefined;
  }

  /** The repository as this account's token sees it. Replies are copies, as they are over a network. */
  forge(login = "github-actions[bot]"): Forge {
    const pullAt = (number: number): MemoryPull => found(this.pulls.get(number));
    const view = (pull: MemoryPull): PullRequest => {
      const { number, title, body, author, labels, open, draft, fork, head, headRef, baseRef, defaultBranch } = pull;
      const branches = { head, headRef, baseRef, defaultBranch };
      return {
        number,
        title,
        body,
        author,
        labels: [...labels],
        open,
        draft,
        fork,
        ...branches,
        commentCount: pull.comments.length,
      };
    };
    const copies = <Item extends object>(items: readonly Item[]): Item[] => items.map((item) => ({ ...item }));
    return {
      repository: this.repository,
      serverUrl: "https://github.example",
      self: async () => login,
      pull: async (number) => view(pullAt(number)),
      openPulls: async () => [...this.pulls.values()].filter(({ open }) => open).map(view),
      commits: async (number) => copies(pullAt(number).commits),
      reviews: async (number) => copies(pullAt(number).reviews),
      linkedIssues: async (number) => [...pullAt(number).linked],
      issue: async (ref) => {
        const issue = this.issueAt(ref);
        return issue && { title: issue.title, labels: [...issue.labels], isPullRequest: issue.isPullRequest };
      },
      timeline: async (ref) => copies(found(this.issueAt(ref)).events),
      canWrite: async (name) => this.writers.has(name),
      comments: async (number) => copies(pullAt(number).comments),
      commentsSince: async (time) => copies(this.allComments().filter(({ createdAt }) => createdAt >= time)),
      lastEdit: async ({ id }) => {
        const { editor, body } = this.allComments().find((comment) => comment.id === id) ?? { editor: GHOST, body: "" };
        return editor === undefined ? undefined : { by: editor, body };
      },
      postComment: async (number, body) => ({ ...this.comment(number, login, body) }),
      editComment: async (id, body) => this.editComment(id, login, body),
      addLabel: async (number, label) => this.label(number, label, login),
      removeLabel: async (number, label) => this.unlabel(number, label, login),
      requestReviewers: async (number, names) => void pullAt(number).reviewers.push(...names),
      dispatch: async (dispatch) => void this.dispatches.push(dispatch),
      runs: async (head) => copies(this.runs.filter((run) => run.head === head)),
      rerun: async (id) => {
        const run = found(this.runs.find((candidate) => candidate.id === id));
        if (run.state !== "finished") throw new ForgeError("The run has not finished.", "Wait for it.", 403, false);
        Object.assign(run, { state: "running", attempt: run.attempt + 1 });
      },
    };
  }
}
