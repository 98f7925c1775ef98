import type { RepositorySpending, Spending } from "../steer/stop.js";
import { readMarker } from "./marker.js";
import { parseCheckpoint } from "./records.js";
import type { Session } from "./session.js";
import { isOwn } from "./thread.js";

/** Adds up the steers in the whole repository. It reads nothing unless a daily or monthly budget is set. */
export async function readSpending(session: Session): Promise<RepositorySpending> {
  const { perDay, perMonth } = session.settings.automation.budgets;
  if (!perDay && !perMonth) return {};
  const day = new Date(session.clock.now()).setUTCHours(0, 0, 0, 0);
  const month = new Date(day).setUTCDate(1);
  const steers: { at: number; cost: number }[] = [];
  for (const { body, author, createdAt } of await session.forge.commentsSince(perMonth ? month : day)) {
    const marker = readMarker(body);
    if (marker?.kind !== "steer" || !(await isOwn(session, author.login))) continue;
    steers.push({ at: createdAt, cost: parseCheckpoint(marker.data())?.steer?.cost ?? 0 });
  }
  const since = (start: number): Spending => {
    const within = steers.filter(({ at }) => at >= start);
    return { attempts: within.length, cost: within.reduce((sum, { cost }) => sum + cost, 0) };
  };
  return { perDay: since(day), perMonth: perMonth && since(month) };
}
