import type { HookEventName, HostName } from "../sdk/hook.js";
import type { ToolCall } from "./tools/call.js";

/** What a host told us, in the same words for every host. */
export interface Incoming {
  event: HookEventName;
  host: HostName;
  sessionId: string;
  /** Set in a subagent, which shares its session but not its context. */
  subagent?: string;
  cwd: string;
  tool?: ToolCall;
  prompt?: string;
  /** On `session-start`: the conversation was cleared or compacted, so the agent has lost what it was given. */
  forgot?: boolean;
  /** On `stop`: the agent's last words. Undefined where the host does not pass them on. */
  lastMessage?: string;
  /** On `stop`: the turn did not end because the agent thinks that it is done. */
  unfinished?: "interrupted" | "waiting";
}

/** What to tell the host. */
export interface Reply {
  /** Why the tool, the prompt or the stop is refused. */
  deny?: string;
  /** Why a person must confirm the tool. */
  ask?: string;
  /** For the agent. */
  context?: string;
  /** For the person. */
  message?: string;
  /** The tool's arguments in full, as rewritten. */
  input?: Record<string, unknown>;
  output?: string;
  env?: Record<string, string>;
}

export interface Refusal {
  /** A built-in guard's name, or a plugin hook's id. */
  guard: string;
  reason: string;
}
