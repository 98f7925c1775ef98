import type { Fields } from "../model/fields.js";
import { memoize } from "../model/memoize.js";
import type { HookEventName, OpencodeHooks } from "../sdk/hook.js";
import type { Reply } from "./event.js";
import { ask, connectPlugins } from "./opencode/node.js";
import type { BusEvent, Part, PluginInput, Speaker } from "./opencode/types.js";

/** What opencode's later hooks need from its earlier ones. */
interface Chat {
  start: Promise<Reply>;
  /** Given with prompts, and kept in the system prompt from then on. */
  context: string[];
  speaker: Speaker;
  /** The agent has been prompted, and has neither stopped nor been interrupted since. */
  working: boolean;
  judging?: Promise<void>;
}

interface ToolInput {
  sessionID: string;
  tool: string;
  args?: Fields;
}

function textOf(parts: readonly Part[]): string {
  return parts.flatMap(({ type, text }) => (type === "text" && text) || []).join("\n");
}

/** The plugin that opencode loads. */
export async function opencodePlugin(input: unknown): Promise<OpencodeHooks> {
  const { client, directory } = input as PluginInput;
  const send = async (event: HookEventName, id: string, payload: Fields = {}): Promise<Reply> => {
    const reply = await ask(event, directory, { ...payload, session_id: id });
    const { message } = reply;
    if (message && isExiting) process.stderr.write(`${message}\n`);
    else if (message) {
      await client.app.log({ body: { service: "steergate", level: "warn", message } }).catch(() => {});
      await client.tui.showToast({ body: { message, variant: "warning" } }).catch(() => {});
    }
    return reply;
  };
  const chatOf = memoize(
    (id: string): Chat => ({ start: send("session-start", id), context: [], speaker: {}, working: false }),
  );
  const begun = new Set<string>();
  let isExiting = false;

  const onIdle = async (id: string): Promise<void> => {
    const chat = chatOf(id);
    chat.working = false;
    const path = { id };
    // A subagent's work is judged when the agent that started it stops.
    if ((await client.session.get({ path })).data?.parentID) return;
    const last = (await client.session.messages({ path })).data?.findLast(({ info }) => info.role === "assistant");
    const { deny } = await send("stop", id, { last_assistant_message: textOf(last?.parts ?? []) });
    if (deny === undefined) return;
    // opencode has no way to refuse a stop, so the steer starts another turn, unless it is too late for that.
    if (isExiting) process.stderr.write(`The agent has stopped, and its work does not pass.\n\n${deny}\n`);
    else await client.session.promptAsync({ path, body: { ...chat.speaker, parts: [{ type: "text", text: deny }] } });
  };

  const plugins = await connectPlugins(directory);
  const own: OpencodeHooks = {
    async "chat.message"({ sessionID, agent, model }: Speaker & { sessionID: string }, { parts }: { parts: Part[] }) {
      const chat = chatOf(sessionID);
      begun.add(sessionID);
      await chat.start;
      const { deny, context } = await send("prompt", sessionID, { prompt: textOf(parts) });
      if (deny) throw new Error(deny);
      if (context) chat.context.push(context);
      Object.assign(chat, { speaker: { agent, model }, working: true });
    },
    async "experimental.chat.system.transform"(
      { sessionID }: { sessionID?: string },
      { system }: { system: string[] },
    ) {
      if (sessionID === undefined) return;
      const { start, context } = chatOf(sessionID);
      system.push(...[(await start).context ?? [], context].flat());
    },
    async "tool.execute.before"({ sessionID, tool }: ToolInput, { args }: { args: Fields }) {
      const { deny, input } = await send("pre-tool", sessionID, { tool_name: tool, tool_input: args });
      if (deny) throw new Error(deny);
      if (input) Object.assign(args, input);
    },
    async "tool.execute.after"({ sessionID, tool, args }: ToolInput, result: { output?: string; content?: Part[] }) {
      const { output, context } = await send("post-tool", sessionID, {
        tool_name: tool,
        tool_input: args,
        tool_response: result.output ?? result.content,
      });
      // The result of an MCP tool is a list of parts.
      if (result.content === undefined) result.output = [output ?? result.output, context ?? []].flat().join("\n\n");
      else {
        if (output !== undefined) result.content = [{ type: "text", text: output }];
        if (context) result.content.push({ type: "text", text: context });
      }
    },
    async "shell.env"({ sessionID }: { sessionID?: string }, { env }: { env: Record<string, string> }) {
      if (sessionID !== undefined) Object.assign(env, (await chatOf(sessionID).start).env);
    },
    async event({ event: { type, properties } }: { event: BusEvent }) {
      const id = properties.sessionID ?? properties.info?.id;
      if (id === undefined || !begun.has(id)) return;
      if (type === "session.error" && properties.error?.name !== "ContextOverflowError") chatOf(id).working = false;
      if (type === "session.idle" && chatOf(id).working) {
        chatOf(id).judging = onIdle(id);
        await chatOf(id).judging;
      }
      if (type === "session.compacted")
        Object.assign(chatOf(id), { start: send("session-start", id, { source: "compact" }), context: [] });
      if (type === "session.deleted" && begun.delete(id)) await send("session-end", id);
    },
    async dispose() {
      plugins.close();
      isExiting = true;
      // `opencode run` exits as soon as the session is idle. A person who quits is not kept waiting.
      if (process.argv.includes("run")) await Promise.allSettled([...begun].map((id) => chatOf(id).judging));
      await Promise.all([...begun].map((id) => ask("session-end", directory, { session_id: id })));
    },
  };

  // The plugins' hooks go first, so that the guards judge a call as they left it.
  const chained = Object.entries(own).map(([name, ours]): [string, OpencodeHooks[string]] => [
    name,
    async (hookInput, output) => {
      await plugins.hooks[name]?.(hookInput, output);
      await ours(hookInput, output);
    },
  ]);
  return { ...plugins.hooks, ...Object.fromEntries(chained) };
}
