import { type Adapter, ifAny } from "./adapter.js";

export const gemini: Adapter = {
  projectVariable: "GEMINI_PROJECT_DIR",
  contextOn: ["session-start", "prompt", "post-tool"],
  showsMessages: true,
  asks: false,
  // After a tool, the reason for a denial takes the place of the result.
  write: ({ deny, context, message, input, output }) => ({
    ...ifAny({ reason: deny ?? output }, { decision: "deny" }),
    systemMessage: message,
    hookSpecificOutput: ifAny({ additionalContext: context, tool_input: input }),
  }),
};
