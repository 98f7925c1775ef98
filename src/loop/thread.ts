import { sameLogin } from "../model/agents.js";
import { type Comment, ForgeError } from "../model/forge.js";
import { emptyHistory, type History, withAttempt } from "../model/history.js";
import type { Notice } from "../model/report.js";
import { isAgentAccount } from "../task/authorship.js";
import { type MarkerKind, readMarker } from "./marker.js";
import { type Checkpoint, parseCheckpoint, parseHistory } from "./records.js";
import type { Session } from "./session.js";

/** A pull request's comments, and what the gate's own among them remember. */
export interface Thread {
  comments: Comment[];
  status?: Comment;
  history: History;
  notices: Notice[];
}

export interface Recorded {
  comment: Comment;
  checkpoint: Checkpoint;
}

type Identities = Pick<Session, "forge" | "steerForge" | "settings">;

/** Whether the gate posts as this account. `known` are those that its steers have come from. */
export async function isOwn(session: Identities, login: string, known: readonly string[] = []): Promise<boolean> {
  const listed = [...session.settings.automation.identities, ...known].map((own) => own.toLowerCase());
  if (listed.includes(login.toLowerCase()) || login === (await session.forge.self())) return true;
  try {
    return login === (await session.steerForge?.self());
  } catch (thrown) {
    // An expired steer-token must not change the verdict. Sending a steer reports it.
    if (thrown instanceof ForgeError && thrown.status === 401) return false;
    throw thrown;
  }
}

export async function readThread(session: Session): Promise<Thread> {
  return threadOf(session, await session.forge.comments(session.pull.number));
}

/** One thread for each gate that has a status comment, or else for the session's own. */
export async function readThreads(session: Session): Promise<{ name: string; thread: Thread }[]> {
  const comments = await session.forge.comments(session.pull.number);
  const names = new Set<string>();
  for (const { body, author } of comments) {
    const marker = readMarker(body);
    if (marker?.kind === "status" && (await isOwn(session, author.login))) names.add(marker.gate);
  }
  if (names.size === 0) names.add(session.name);
  return Promise.all(
    [...names].map(async (name) => ({ name, thread: await threadOf({ ...session, name }, comments) })),
  );
}

async function threadOf(session: Session, comments: Comment[]): Promise<Thread> {
  const marked = async (kinds: MarkerKind[], known?: string[]): Promise<Comment[]> => {
    const found = [];
    for (const comment of comments) {
      const marker = readMarker(comment.body);
      if (marker?.gate !== session.name || !kinds.includes(marker.kind)) continue;
      if (await isOwn(session, comment.author.login, known)) found.push(comment);
    }
    return found;
  };

  const [status] = await marked(["status"]);
  const { body = "", stranger } = status ? await vetted(session, status) : {};
  const stored = stranger ? undefined : parseHistory(readMarker(body)?.data());
  const steerers = stored?.steers.map(({ by }) => by);
  let history = stored ?? emptyHistory();
  if (status && history.waivers.length > 0 && !(await mayHoldWaivers(session, status))) {
    history = { ...history, waivers: [] };
  }
  for (const comment of await marked(["steer", "handoff"], steerers)) {
    const checkpoint = parseCheckpoint(readMarker(comment.body)?.data());
    if (!checkpoint) continue;
    // One that someone edited still counts, and is believed no further.
    const spoiled = comment.id > history.seen && (await vetted(session, comment)).stranger;
    const { steer, handoff } = checkpoint;
    history = withRecord(history, { comment, checkpoint: spoiled ? { steer, handoff } : checkpoint });
  }

  const message = `The status comment was edited by ${stranger}, so its waivers were dropped and its history rebuilt.`;
  return { comments, status, history, notices: stranger ? [{ code: "status-edited", message }] : [] };
}

/** `steer-token` or `automation.identities` may name an account that could otherwise write itself a waiver. */
async function mayHoldWaivers({ forge, pull, settings }: Session, { author }: Comment): Promise<boolean> {
  const isBarred =
    isAgentAccount(settings.agents, author) ||
    (settings.waivers.by === "non-author" && sameLogin(author.login, pull.author.login));
  return !isBarred || author.login === (await forge.self());
}

/**
 * Anyone with write access, an agent too, can edit a comment. The text is the one that came with the editor's name,
 * since the comment may have changed again after it was listed.
 */
async function vetted({ forge }: Session, comment: Comment): Promise<{ body: string; stranger?: string }> {
  const edit = comment.edited ? await forge.lastEdit(comment) : undefined;
  return edit ? { body: edit.body, stranger: edit.by === comment.author.login ? undefined : edit.by } : comment;
}

/** Takes in a steer or a hand-off that the history does not have yet. */
export function withRecord(history: History, { comment, checkpoint }: Recorded): History {
  const { task, attempt, steer, handoff } = checkpoint;
  const posted = { commentId: comment.id, at: comment.createdAt, by: comment.author.login };
  const isNews = comment.id > history.seen;
  let next = isNews && attempt ? withAttempt(history, attempt) : history;
  if (isNews && task) next = { ...next, task };
  if (handoff && comment.id > (next.handoff?.commentId ?? 0)) next = { ...next, handoff: { ...handoff, ...posted } };
  // Two runs that raced outside a concurrency group may both have posted one attempt.
  if (steer && !next.steers.some(({ number, head }) => number === steer.number && head === steer.head)) {
    const steers = [...next.steers, { ...steer, ...posted }];
    next = { ...next, steers: steers.sort((first, second) => first.commentId - second.commentId) };
  }
  return next;
}
