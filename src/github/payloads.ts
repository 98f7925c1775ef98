import {
  type Account,
  type Comment,
  GHOST,
  type PullRequest,
  type TimelineEvent,
  type WorkflowRun,
} from "../model/forge.js";

/** The parts of GitHub's and Gitea's replies that the loop reads. */
export type RawUser = { login: string; type?: string; id?: number } | null | undefined;

/** An account as GraphQL gives it. */
export type RawActor = { __typename: string; login: string } | null | undefined;

export interface RawPull {
  number: number;
  title: string;
  body: string | null;
  user: RawUser;
  labels: { name: string }[] | null;
  state: string;
  draft?: boolean;
  comments?: number;
  head: { sha: string; ref: string; repo: { full_name: string } | null };
  base: { ref: string; repo?: { full_name?: string; default_branch?: string } };
}

export interface RawComment {
  id: number;
  node_id?: string;
  user: RawUser;
  body?: string;
  created_at: string;
  updated_at: string;
  reactions?: { eyes: number };
}

export interface RawEvent {
  event?: string;
  actor?: RawUser;
  /** Gitea's names for the same. Its `body` is "1" when a label was added. */
  type?: string;
  user?: RawUser;
  body?: string;
  label?: { name: string } | null;
  created_at?: string;
}

export interface RawRun {
  id: number;
  path: string;
  event: string;
  status: string | null;
  conclusion: string | null;
  run_attempt?: number;
}

/** Gitea's users have no type, and its own accounts have negative ids. */
export function accountOf(user: RawUser): Account {
  const { login = GHOST, type, id = 0 } = user ?? {};
  return { login, bot: type === "Bot" || login.endsWith("[bot]") || id < 0 };
}

export function asBot(login: string): string {
  return login.endsWith("[bot]") ? login : `${login}[bot]`;
}

/** GraphQL leaves out a bot's suffix. */
export function restLogin(actor: RawActor): string {
  return actor?.__typename === "Bot" ? asBot(actor.login) : accountOf(actor).login;
}

export function pullOf(raw: RawPull): PullRequest {
  return {
    number: raw.number,
    title: raw.title ?? "",
    body: raw.body ?? "",
    author: accountOf(raw.user),
    labels: (raw.labels ?? []).map(({ name }) => name),
    open: raw.state !== "closed",
    draft: raw.draft ?? false,
    fork: raw.head.repo?.full_name !== raw.base.repo?.full_name,
    head: raw.head.sha,
    headRef: raw.head.ref ?? "",
    baseRef: raw.base.ref,
    defaultBranch: raw.base.repo?.default_branch ?? "",
    commentCount: raw.comments,
  };
}

export function commentOf(raw: RawComment): Comment {
  return {
    id: raw.id,
    nodeId: raw.node_id,
    author: accountOf(raw.user),
    body: raw.body ?? "",
    createdAt: Date.parse(raw.created_at) || 0,
    edited: raw.updated_at !== raw.created_at,
    eyes: raw.reactions?.eyes ?? 0,
  };
}

export function eventOf(raw: RawEvent): TimelineEvent {
  const giteaType = raw.type === "label" ? (raw.body === "1" ? "labeled" : "unlabeled") : raw.type;
  const actor = raw.actor ?? raw.user;
  return {
    type: raw.event ?? giteaType ?? "",
    actor: actor ? accountOf(actor) : undefined,
    label: raw.label?.name,
    at: Date.parse(raw.created_at ?? "") || 0,
  };
}

export function runOf({ id, path, status, conclusion, run_attempt = 1 }: RawRun): WorkflowRun {
  const ended = status === "completed" ? "finished" : "running";
  const state = [status, conclusion].includes("action_required") ? "awaiting-approval" : ended;
  return { id, workflow: path.replace(/@.*/, ""), state, attempt: run_attempt };
}
