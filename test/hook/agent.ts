import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { respond } from "../../src/hook/respond.js";
import type { HookEventName, HostName } from "../../src/sdk/hook.js";
import { cleanEnv, tempFolder } from "../support/environment.js";

let sessions = 0;

interface AgentOptions {
  host?: HostName;
  env?: Record<string, string>;
  id?: string;
}

/** One session of an agent that speaks to the hooks as Claude Code does. */
export function agentIn(
  repo: { dir: string },
  { host = "claude", env: extra, id = `s${++sessions}` }: AgentOptions = {},
) {
  const env = cleanEnv({ HOME: tempFolder("home"), ...extra });
  const raw = async (event: HookEventName, input: string) =>
    JSON.parse((await respond({ host, event, input, cwd: repo.dir, env })).stdout);
  const send = async (event: HookEventName, fields: object = {}) => {
    const json = await raw(event, JSON.stringify({ session_id: id, cwd: repo.dir, ...fields }));
    const specific = json.hookSpecificOutput ?? {};
    const deny = specific.permissionDecision === "deny" ? specific.permissionDecisionReason : json.reason;
    return { json, deny, context: specific.additionalContext, message: json.systemMessage };
  };
  const tool = (tool_name: string, tool_input: unknown, event: HookEventName = "pre-tool") =>
    send(event, { tool_name, tool_input });
  return {
    id,
    env,
    raw,
    send,
    tool,
    write: (file_path: string, content = "text\n") => tool("Write", { file_path, content }),
    wrote: (file_path: string, content = "text\n") => tool("Write", { file_path, content }, "post-tool"),
    edit: (file_path: string, old_string: string, new_string: string) =>
      tool("Edit", { file_path, old_string, new_string }),
    bash: (command: string) => tool("Bash", { command }),
    prompt: (prompt = "Do the task.") => send("prompt", { prompt }),
    stop: (last_assistant_message = "Done.") => send("stop", { last_assistant_message }),
    log(name: string) {
      const file = join(repo.dir, ".git/steergate", name);
      const lines = existsSync(file) ? readFileSync(file, "utf8").trim().split("\n") : [];
      return lines.map((line) => JSON.parse(line)).filter(({ session }) => session === id);
    },
  };
}

export { POLICY } from "../support/gate.js";
