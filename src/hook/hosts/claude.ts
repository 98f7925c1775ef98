import { type Fields, isFields } from "../../model/fields.js";
import type { HookEventName } from "../../sdk/hook.js";
import type { Reply } from "../event.js";
import { type Adapter, ifAny } from "./adapter.js";

export const CLAUDE_EVENTS: Record<HookEventName, string> = {
  "session-start": "SessionStart",
  prompt: "UserPromptSubmit",
  "pre-tool": "PreToolUse",
  "post-tool": "PostToolUse",
  stop: "Stop",
  "session-end": "SessionEnd",
};

/** The reply that Claude Code and Codex share. It never says "allow", which would skip the user's own prompt. */
export function claudeReply(event: HookEventName, reply: Reply, specific: Fields = {}): Fields {
  const { deny, ask, context, message } = reply;
  if (event === "session-end") return {};
  const isTool = event === "pre-tool";
  const permission = isTool && (deny ?? ask) !== undefined;
  return {
    ...(isTool ? {} : ifAny({ reason: deny }, { decision: "block" })),
    systemMessage: message,
    hookSpecificOutput: ifAny(
      {
        ...(permission && { permissionDecision: deny ? "deny" : "ask", permissionDecisionReason: deny ?? ask }),
        additionalContext: context,
        ...specific,
      },
      { hookEventName: CLAUDE_EVENTS[event] },
    ),
  };
}

/** Claude Code ignores a replacement that lacks the shape of the tool's own result. */
function inShapeOf(result: unknown, text: string): unknown {
  if (Array.isArray(result)) return [{ type: "text", text }];
  if (!isFields(result)) return text;
  if ("stdout" in result) return { ...result, stdout: text, stderr: "" };
  return isFields(result.file) ? { ...result, file: { ...result.file, content: text } } : text;
}

export const claude: Adapter = {
  projectVariable: "CLAUDE_PROJECT_DIR",
  contextOn: ["session-start", "prompt", "pre-tool", "post-tool"],
  showsMessages: true,
  asks: true,
  read(_event, { background_tasks: tasks }) {
    // A shell in the background may be a server that never ends, so only other agents are waited for.
    const isAgent = (task: unknown): boolean => isFields(task) && /agent|workflow/.test(String(task.type));
    return Array.isArray(tasks) && tasks.some(isAgent) ? { unfinished: "waiting" } : {};
  },
  write: (reply, { event, tool }) =>
    claudeReply(event, reply, {
      updatedInput: reply.input,
      updatedToolOutput: reply.output === undefined ? undefined : inShapeOf(tool?.output, reply.output),
    }),
};
