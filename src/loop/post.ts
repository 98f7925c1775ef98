import { type Comment, type Forge, ForgeError } from "../model/forge.js";
import type { Session } from "./session.js";

const MAX_TRIES = 3;
const SETTLE_MS = 1000;

/**
 * Posts a comment whose first line is a marker. After a failure that may have landed, it looks for that line among
 * the comments newer than `after` before it tries again.
 */
export async function postOnce(session: Session, poster: Forge, body: string, after: number): Promise<Comment> {
  const { forge, pull, clock } = session;
  const marker = body.slice(0, body.indexOf("\n"));
  for (let tries = 1; ; tries++) {
    try {
      return await poster.postComment(pull.number, body);
    } catch (thrown) {
      if (!(thrown instanceof ForgeError && thrown.mayHaveLanded)) throw thrown;
      await clock.sleep(SETTLE_MS * tries);
      const [self, comments] = await Promise.all([poster.self(), forge.comments(pull.number)]);
      const landed = comments.find(
        ({ id, author, body: text }) => id > after && author.login === self && text.startsWith(marker),
      );
      if (landed) return landed;
      if (tries === MAX_TRIES) throw thrown;
    }
  }
}

/** Trying again later may help. */
export function isPassing(thrown: unknown): boolean {
  return thrown instanceof ForgeError && (thrown.mayHaveLanded || thrown.status === 429);
}
