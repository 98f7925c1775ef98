import type { Fields } from "../../model/fields.js";
import type { HookEventName } from "../../sdk/hook.js";
import type { Incoming, Reply } from "../event.js";
import { textAt } from "../payload.js";
import { toolCall } from "../tools/call.js";

/** All that differs between hosts while a session runs. */
export interface Adapter {
  /** The variable that names the folder in which the session began. */
  projectVariable?: string;
  /** The events whose reply can add to what the agent knows without refusing anything. */
  contextOn: readonly HookEventName[];
  /** It shows a reply's `message` to the person. */
  showsMessages: boolean;
  /** It can have a person confirm a tool. */
  asks: boolean;
  /** `tool_name` and `tool_input`, for its events that are about one tool and so name none. */
  toolFields?(payload: Fields): Fields | undefined;
  /** What it says in other words than `commonFields` reads. */
  read?(event: HookEventName, payload: Fields): Partial<Incoming>;
  /** The JSON to print. Keys whose value is undefined are left out. */
  write(reply: Reply, incoming: Pick<Incoming, "event" | "tool">): Fields;
}

/** The session, which can be told even from a payload whose tool cannot. */
export function sessionFields(payload: Fields): { sessionId: string; cwd?: string } {
  const [workspace] = Array.isArray(payload.workspace_roots) ? payload.workspace_roots : [];
  return {
    sessionId: textAt(payload, "conversation_id", "session_id", "sessionId") || "unknown",
    // Cursor writes a Windows folder as /c:/work.
    cwd: textAt(payload, "cwd") || (typeof workspace === "string" ? workspace.replace(/^\/(?=\w:)/, "") : undefined),
  };
}

export function commonFields(event: HookEventName, payload: Fields): Partial<Incoming> {
  if (event === "prompt") return { prompt: textAt(payload, "prompt") ?? "" };
  if (event === "session-start") return { forgot: payload.source === "clear" || payload.source === "compact" };
  if (event === "stop") return { lastMessage: textAt(payload, "last_assistant_message", "prompt_response") };
  if (event === "session-end") return {};
  const output = payload.tool_response ?? payload.tool_output ?? payload.toolResult ?? payload.tool_result;
  return {
    subagent: textAt(payload, "agent_id"),
    tool: toolCall(payload.tool_name ?? payload.toolName, payload.tool_input ?? payload.toolArgs, output),
  };
}

/** The fields, or undefined when none of them has a value. */
export function ifAny(fields: Fields, more: Fields = {}): Fields | undefined {
  return Object.values(fields).some((value) => value !== undefined) ? { ...more, ...fields } : undefined;
}
