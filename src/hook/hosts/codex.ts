import { type Adapter, ifAny } from "./adapter.js";
import { claudeReply } from "./claude.js";

export const codex: Adapter = {
  contextOn: ["session-start", "prompt", "post-tool"],
  showsMessages: true,
  // It reports "ask" as a failure of the hook, and runs the tool.
  asks: false,
  read: (event, payload) => (event === "stop" && payload.last_assistant_message === null ? { lastMessage: "" } : {}),
  // After a tool, the reason for a block takes the place of the result.
  write: (reply, { event }) =>
    claudeReply(
      event,
      { ...reply, deny: reply.deny ?? reply.output },
      ifAny({ updatedInput: reply.input }, { permissionDecision: "allow" }),
    ),
};
