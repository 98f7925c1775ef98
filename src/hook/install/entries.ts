import type { Fields } from "../../model/fields.js";
import { HOOK_EVENTS, type HookEventName, type HostName } from "../../sdk/hook.js";
import { CLAUDE_EVENTS } from "../hosts/claude.js";

export type CommandHost = Exclude<HostName, "opencode">;

/** The Stop gate runs the policy's test suites, and the hook after an edit its linters. */
const TIMEOUT_SECONDS: Record<HookEventName, number> = {
  "session-start": 300,
  prompt: 120,
  "pre-tool": 120,
  "post-tool": 300,
  stop: 1800,
  "session-end": 3,
};

interface Format {
  /** In the order of `HOOK_EVENTS`. */
  events: readonly string[];
  entry(command: string, seconds: number, event: HookEventName): Fields;
  /** Its file starts with `"version": 1`. */
  versioned?: boolean;
}

const claudeFormat: Format = {
  events: HOOK_EVENTS.map((event) => CLAUDE_EVENTS[event]),
  entry: (command, timeout) => ({ hooks: [{ type: "command", command, timeout }] }),
};

export const FORMATS: Record<CommandHost, Format> = {
  claude: claudeFormat,
  // The schema of its settings has no SessionEnd.
  codex: { ...claudeFormat, events: claudeFormat.events.slice(0, -1) },
  copilot: {
    events: ["sessionStart", "userPromptSubmitted", "preToolUse", "postToolUse", "agentStop", "sessionEnd"],
    // It denies the tool when a hook fails. Without node_modules, that would deny the very `npm install` that mends it.
    entry: (command, timeoutSec) => ({
      type: "command",
      bash: `${command} || true`,
      powershell: `${command}; exit 0`,
      cwd: ".",
      timeoutSec,
    }),
    versioned: true,
  },
  cursor: {
    events: ["sessionStart", "beforeSubmitPrompt", "preToolUse", "postToolUse", "stop", "sessionEnd"],
    // Its own limit counts over the whole conversation, and the gate has a cap for each turn.
    entry: (command, timeout, event) => ({ command, timeout, ...(event === "stop" && { loop_limit: null }) }),
    versioned: true,
  },
  gemini: {
    events: ["SessionStart", "BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent", "SessionEnd"],
    entry: (command, seconds, event) => ({
      hooks: [{ name: `steergate-${event}`, type: "command", command, timeout: seconds * 1000 }],
    }),
  },
};

/** Our entry for each event, by the host's name for it. */
export function entriesFor(host: CommandHost, launch: string): Map<string, Fields> {
  const { events, entry } = FORMATS[host];
  return new Map(
    HOOK_EVENTS.flatMap((event, index) => {
      const name = events[index];
      return name ? [[name, entry(`${launch} hook ${host} ${event}`, TIMEOUT_SECONDS[event], event)] as const] : [];
    }),
  );
}
