import { plain } from "../render/safe-text.js";
import { judgeTool } from "./before-tool.js";
import { carriesContext, fitted, GIVEN, MAX_CONTEXT_BYTES, takeContext } from "./context/delivery.js";
import { giveNews } from "./context/reminders.js";
import { giveTier2, triggerTexts } from "./context/tier2.js";
import type { Reply } from "./event.js";
import { ADAPTERS } from "./hosts/index.js";
import { log, redactorFor, trip } from "./logs.js";
import type { Moment } from "./moment.js";
import type { PluginOutcome } from "./plugin-hooks.js";
import { agentName, loadSnapshot, type SnapshotRequest } from "./snapshot.js";
import { type Action, actionOf, pathsTouched } from "./targets.js";
import { localTask } from "./task.js";
import type { ToolCall } from "./tools/call.js";

/** Answers one event. Whatever state it needs and does not find, it builds. */
export async function handle(request: SnapshotRequest): Promise<Reply> {
  const { incoming, worktree, env } = request;
  const moment: Moment = {
    ...request,
    adapter: ADAPTERS[incoming.host],
    snapshot: await loadSnapshot(request),
    task: { ...localTask(worktree.gitDir, env), agent: agentName(request) },
    context: [],
    messages: [],
  };
  const reply = await (incoming.tool
    ? onTool(moment, incoming.tool)
    : (await import("./turn-events.js")).onTurnEvent(moment));
  if (incoming.event !== "session-end") giveNews(moment);
  return finished(moment, reply);
}

export async function pluginHooks(moment: Moment, action?: Action): Promise<PluginOutcome> {
  if (!moment.snapshot.pluginHooks.some(({ event }) => event === moment.incoming.event)) return { action };
  return (await import("./plugin-hooks.js")).runPluginHooks(moment, action);
}

/** Gives what a session starts with, unless it has had that. */
export async function openSession(moment: Moment): Promise<boolean> {
  if (!moment.session.once(`${GIVEN}opening`)) return false;
  await (await import("./context/tier1.js")).giveOpening(moment);
  return true;
}

async function onTool(moment: Moment, tool: ToolCall): Promise<Reply> {
  const { incoming, worktree, snapshot, env } = moment;
  const isBefore = incoming.event === "pre-tool";
  const justOpened = (!isBefore || snapshot.tiers.tier1.length > 0) && (await openSession(moment));
  const sent = await actionOf(tool, { root: worktree.root, cwd: incoming.cwd, env });
  const { action = sent, input, output, refusal: blocked } = await pluginHooks(moment, sent);
  const { refusal, ask } =
    blocked || !isBefore ? { refusal: blocked, ask: undefined } : await judgeTool(moment, action, justOpened);
  if (snapshot.tiers.tier2.length > 0) giveTier2(moment, triggerTexts(action));
  if (!isBefore && action.writes.length > 0) await (await import("./after-tool.js")).afterWrites(moment, action);
  if (snapshot.hooks.guards["audit-trail"]) {
    const decision = isBefore ? (refusal ? "deny" : ask ? "ask" : "allow") : undefined;
    log(moment, "audit.jsonl", {
      command: action.tool.command,
      paths: pathsTouched(action),
      decision,
      guard: refusal?.guard,
    });
  }
  if (refusal === undefined) return { ask, input, output };
  if (isBefore) return { deny: trip(moment, refusal) };
  moment.context.unshift(trip(moment, refusal));
  return { output };
}

/** Adds what was gathered for the agent and the person, redacted before anything is cut. */
function finished(moment: Moment, reply: Reply): Reply {
  const { incoming, context, messages, env } = moment;
  const isQuiet = reply.deny === undefined && context.length + messages.length === 0;
  const mask = isQuiet ? undefined : redactorFor(env);
  const redact = (text: string): string => (mask ? plain(mask(text)) : text);
  const redacted = { ...moment, context: context.map(redact) };
  const message = redact(messages.join("\n")) || undefined;
  if (reply.deny === undefined) return { ...reply, message, context: takeContext(redacted, carriesContext(moment)) };
  const reason = fitted(moment, redact(reply.deny));
  // The reason for a refused tool reaches the agent on every host. That for a refused prompt goes to the person.
  const more = takeContext(
    redacted,
    incoming.event === "pre-tool",
    MAX_CONTEXT_BYTES + 500 - Buffer.byteLength(reason),
  );
  return { deny: more === undefined ? reason : `${reason}\n\n${more}`, message };
}
