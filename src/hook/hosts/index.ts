import { GateError } from "../../model/errors.js";
import type { Fields } from "../../model/fields.js";
import type { HookEventName, HostName } from "../../sdk/hook.js";
import type { Incoming } from "../event.js";
import { type Adapter, commonFields, sessionFields } from "./adapter.js";
import { claude } from "./claude.js";
import { codex } from "./codex.js";
import { copilot } from "./copilot.js";
import { cursor } from "./cursor.js";
import { gemini } from "./gemini.js";

/** The plugin module in opencode is ours, so it takes a reply as it is. */
const opencode: Adapter = {
  contextOn: ["session-start", "prompt", "post-tool"],
  showsMessages: true,
  asks: false,
  write: (reply) => ({ ...reply }),
};

export const ADAPTERS: Record<HostName, Adapter> = { claude, codex, copilot, cursor, gemini, opencode };

export function hostNamed(typed: string): HostName {
  const name = typed.toLowerCase();
  if (Object.hasOwn(ADAPTERS, name)) return name as HostName;
  const known = Object.keys(ADAPTERS).join(", ");
  throw new GateError("unknown-host", `${JSON.stringify(typed)} is not a host.`, `Name one of ${known}.`);
}

/** Cursor and Copilot CLI also run the hooks in Claude Code's settings, with payloads of their own. */
export function senderOf(named: HostName, payload: Fields): HostName {
  if (named !== "claude") return named;
  if ("cursor_version" in payload) return "cursor";
  return "timestamp" in payload && !("permission_mode" in payload) ? "copilot" : named;
}

/** Throws GateError for a payload that cannot be judged. */
export function readIncoming(host: HostName, event: HookEventName, payload: Fields, folder: string): Incoming {
  const { sessionId, cwd = folder } = sessionFields(payload);
  const { read, toolFields } = ADAPTERS[host];
  const fields = { ...toolFields?.(payload), ...payload };
  return { event, host, sessionId, cwd, ...commonFields(event, fields), ...read?.(event, payload) };
}
