import { GateError } from "./errors.js";

export interface Account {
  login: string;
  bot: boolean;
}

/** GitHub's name for an account that can no longer be told. */
export const GHOST = "ghost";

/** How each of the gate's comments and reviews begins. Anyone can type it. */
export const OWN_MARKER = "<!-- steergate:";

export interface PullRequest {
  number: number;
  title: string;
  body: string;
  author: Account;
  labels: string[];
  open: boolean;
  draft: boolean;
  /** Its branch lives in another repository. */
  fork: boolean;
  head: string;
  headRef: string;
  baseRef: string;
  defaultBranch: string;
  commentCount?: number;
}

/** Times are milliseconds since the epoch. Ids grow with time. */
export interface Comment {
  id: number;
  nodeId?: string;
  author: Account;
  body: string;
  createdAt: number;
  edited: boolean;
  /** How many "eyes" reactions it has, which is how agents acknowledge. */
  eyes: number;
}

export interface Edit {
  by: string;
  body: string;
}

export interface Commit {
  id: string;
  message: string;
  /** The account that its author's address belongs to. */
  author?: Account;
  authorEmail: string;
  committerEmail: string;
}

export interface PullReview {
  author: Account;
  state: "approved" | "changes-requested" | "commented" | "dismissed";
  body: string;
  commit: string;
}

export interface TimelineEvent {
  /** GitHub's name for it, such as `labeled`, `unlabeled` or `copilot_work_started`. */
  type: string;
  actor?: Account;
  label?: string;
  at: number;
}

/** An issue or a pull request, as `owner/repo#N`. */
export type IssueRef = string;

export interface Issue {
  title: string;
  labels: string[];
  isPullRequest: boolean;
}

export interface WorkflowRun {
  id: number;
  /** The path of its workflow file. */
  workflow: string;
  state: "running" | "awaiting-approval" | "finished";
  attempt: number;
}

export type Dispatch =
  | { kind: "repository_dispatch"; eventType: string; payload: Record<string, string> }
  | { kind: "workflow_dispatch"; workflow: string; ref: string; payload: Record<string, string> };

/** A failed call. After one that `mayHaveLanded`, look before sending it again. */
export class ForgeError extends GateError {
  constructor(
    message: string,
    fix: string,
    readonly status: number | undefined,
    readonly mayHaveLanded: boolean,
  ) {
    super("github", message, fix);
  }
}

/** What the loop needs of one repository, under one token. Lists are complete and oldest first, or the call throws. */
export interface Forge {
  /** `owner/name`. */
  readonly repository: string;
  /** Such as `https://github.com`. */
  readonly serverUrl: string;
  /** The login that this token's comments appear under. */
  self(): Promise<string>;
  pull(number: number): Promise<PullRequest>;
  openPulls(): Promise<PullRequest[]>;
  commits(number: number): Promise<Commit[]>;
  /** Those that were submitted, less the gate's own. Read once, so the gate and its validators see the same. */
  reviews(number: number): Promise<PullReview[]>;
  /** The issues that the forge itself says this pull request closes. */
  linkedIssues(number: number): Promise<IssueRef[]>;
  /** Undefined when it is gone or hidden. */
  issue(issue: IssueRef): Promise<Issue | undefined>;
  timeline(issue: IssueRef): Promise<TimelineEvent[]>;
  canWrite(login: string): Promise<boolean>;
  comments(number: number): Promise<Comment[]>;
  /** In the whole repository. */
  commentsSince(time: number): Promise<Comment[]>;
  /** Who edited it last, where the forge tells, and the text that they left. `GHOST` if it has been deleted. */
  lastEdit(comment: Comment): Promise<Edit | undefined>;
  postComment(number: number, body: string): Promise<Comment>;
  editComment(id: number, body: string): Promise<void>;
  addLabel(number: number, label: string): Promise<void>;
  removeLabel(number: number, label: string): Promise<void>;
  requestReviewers(number: number, reviewers: readonly string[]): Promise<void>;
  dispatch(dispatch: Dispatch): Promise<void>;
  /** The runs that pull request events started on this commit. */
  runs(head: string): Promise<WorkflowRun[]>;
  rerun(runId: number): Promise<void>;
}
