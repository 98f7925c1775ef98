import type { Comment } from "../model/forge.js";
import type { History } from "../model/history.js";
import type { Policy } from "../policy/types.js";
import { commandsIn, looksLikeCommand, withCommand, withNote } from "../task/commands.js";
import { refusalOf } from "../task/people.js";
import { isGateComment } from "./marker.js";
import type { Session } from "./session.js";
import type { Thread } from "./thread.js";

export function unseenCommands({ comments, history }: Thread): Comment[] {
  return comments.filter(({ id, body }) => id > history.seen && !isGateComment(body) && looksLikeCommand(body));
}

function flawOf({ body, edited }: Comment): string | undefined {
  // Anyone with write access, an agent too, can put words into another's comment.
  if (edited) return "an edited comment gives no command, so post a new one";
  return commandsIn(body).length === 0 ? "a command must open its comment" : undefined;
}

/** The history once the commands that it has not seen are carried out or refused. Each is looked at once. */
export async function withDecisions(session: Session, thread: Thread, { entries }: Policy): Promise<History> {
  const waivable = (id: string): boolean => entries.get(id)?.waivable ?? true;
  let { history } = thread;
  for (const comment of unseenCommands(thread)) {
    const { id, author, body } = comment;
    const refusal = flawOf(comment) ?? (await refusalOf(session, author));
    if (refusal !== undefined) {
      history = withNote(history, { by: author.login, accepted: false, text: refusal });
      continue;
    }
    for (const command of commandsIn(session.redact(body))) {
      history = withCommand(history, command, { by: author.login, commentId: id, waivable });
    }
  }
  return { ...history, seen: Math.max(history.seen, thread.comments.at(-1)?.id ?? 0) };
}
