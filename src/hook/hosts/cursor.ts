import type { Adapter } from "./adapter.js";

const TOOL_OF_EVENT = new Map([
  ["beforeShellExecution", "Shell"],
  ["afterShellExecution", "Shell"],
  ["beforeReadFile", "Read"],
  ["afterFileEdit", "Edit"],
]);

export const cursor: Adapter = {
  projectVariable: "CURSOR_PROJECT_DIR",
  contextOn: ["session-start", "post-tool"],
  showsMessages: false,
  asks: false,
  toolFields(payload) {
    const name = TOOL_OF_EVENT.get(String(payload.hook_event_name));
    return name === undefined ? undefined : { tool_name: name, tool_input: payload };
  },
  read: (event, { status = "completed" }) =>
    event === "stop" && status !== "completed" ? { unfinished: "interrupted" } : {},
  write({ deny, context, message, input, output }, { event }) {
    if (event === "stop") return { followup_message: deny };
    if (event === "prompt") return { continue: deny === undefined, user_message: deny ?? message };
    if (event !== "pre-tool") return { additional_context: context, updated_mcp_tool_output: output };
    // Under `failClosed`, an empty reply counts as a failure.
    if (deny === undefined) return { permission: "allow", updated_input: input };
    return { permission: "deny", agent_message: deny, user_message: deny };
  },
};
