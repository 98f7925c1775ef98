import type { Comment } from "../model/forge.js";
import type { History } from "../model/history.js";
import { entryFor } from "../policy/entry.js";
import type { MiddlewareInput } from "../sdk/middleware.js";
import { commandsIn, looksLikeCommand, withCommand, withNote } from "../task/commands.js";
import { isPerson, refusalOf } from "../task/people.js";
import { isGateComment } from "./marker.js";
import type { LoopGate } from "./request.js";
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

type Rules = Pick<LoopGate, "policy" | "plugins">;

/** Lets plugins overrule the gate's own answer on who may accept a validator's findings. */
export function permitted({ policy, plugins }: Rules, question: MiddlewareInput<"permission.ask">): Promise<boolean> {
  return plugins.through("permission.ask", question, async ({ allowed }) => allowed, entryFor(policy, question.id));
}

/** The history once the commands that it has not seen are carried out or refused. Each is looked at once. */
export async function withDecisions(session: Session, thread: Thread, rules: Rules): Promise<History> {
  let { history } = thread;
  for (const comment of unseenCommands(thread)) {
    const { author, body } = comment;
    const by = author.login;
    const flaw = flawOf(comment);
    const refusal = flaw ?? (await refusalOf(session, author));
    // No plugin can let an agent decide.
    if (refusal !== undefined && (flaw !== undefined || !isPerson(session.settings, author))) {
      history = withNote(history, { by, accepted: false, text: refusal });
      continue;
    }
    const waiverRefusal = async (id: string, reason: string): Promise<string | undefined> => {
      if (!entryFor(rules.policy, id).waivable) return `the policy does not let ${id} be waived`;
      if (await permitted(rules, { user: by, id, reason, allowed: refusal === undefined })) return undefined;
      return refusal ?? `a plugin denied this waiver of ${id}`;
    };
    for (const command of commandsIn(session.redact(body))) {
      history = await withCommand(history, command, { by, commentId: comment.id, refusal, waiverRefusal });
    }
  }
  return { ...history, seen: Math.max(history.seen, thread.comments.at(-1)?.id ?? 0) };
}
