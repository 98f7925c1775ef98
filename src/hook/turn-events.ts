import { shellWord } from "../model/text.js";
import { GIVEN } from "./context/delivery.js";
import { countPrompt } from "./context/reminders.js";
import { giveTier2 } from "./context/tier2.js";
import type { Reply } from "./event.js";
import { openSession, pluginHooks } from "./handle.js";
import { log, trip } from "./logs.js";
import { type Moment, tellUser } from "./moment.js";
import { append } from "./session.js";
import { noteFreshRun } from "./stop/duties.js";
import { beginTurn, isOwnFollowUp } from "./stop/turn.js";

/** The events that are not about a tool. */
export async function onTurnEvent(moment: Moment): Promise<Reply> {
  const { event } = moment.incoming;
  if (event === "stop") return (await import("./stop/stop.js")).onStop(moment);
  if (event === "prompt") return onPrompt(moment);
  if (moment.snapshot.hooks.guards["audit-trail"]) log(moment, "audit.jsonl", {});
  const { refusal, env } = await pluginHooks(moment);
  // Neither a start nor an end can be refused.
  if (refusal) tellUser(moment, trip(moment, refusal));
  if (event === "session-end") return {};
  await onStart(moment);
  if (env) exportToClaude(moment, env);
  return { env };
}

async function onStart(moment: Moment): Promise<void> {
  const { session, incoming } = moment;
  session.prune();
  if (incoming.forgot) session.forget(GIVEN);
  await openSession(moment);
  // Compaction comes in the middle of a turn, when what is uncommitted is the agent's own work.
  if (incoming.forgot || !session.once("started")) return;
  noteFreshRun(moment);
  await beginTurn(moment, { unlessBegun: true });
}

async function onPrompt(moment: Moment): Promise<Reply> {
  const { prompt = "" } = moment.incoming;
  if (isOwnFollowUp(moment, prompt)) return {};
  const { refusal } = await pluginHooks(moment);
  if (refusal) return { deny: trip(moment, refusal) };
  await openSession(moment);
  await beginTurn(moment);
  countPrompt(moment);
  giveTier2(moment, [prompt]);
  return {};
}

/** Claude Code reads this file before each shell command. */
function exportToClaude({ incoming, env }: Moment, variables: Record<string, string>): void {
  if (incoming.host !== "claude" || !env.CLAUDE_ENV_FILE) return;
  const named = Object.entries(variables).filter(([name]) => /^[A-Za-z_]\w*$/.test(name));
  append(env.CLAUDE_ENV_FILE, named.map(([name, value]) => `export ${name}=${shellWord(value)}\n`).join(""));
}
