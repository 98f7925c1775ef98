// `steergate/hook-protocol`: for scripts that a host runs as hooks of their own, and for plugins' command hooks.
import { writeSync } from "node:fs";
import { messageOf } from "../model/errors.js";
import { type Fields, isFields } from "../model/fields.js";
import { expandScope, scopeMatcher } from "../model/scope.js";
import { HOOK_EVENTS, type HookEvent, type HookEventName, type HostName } from "../sdk/hook.js";
import { ADAPTERS, readIncoming } from "./hosts/index.js";
import { FORMATS } from "./install/entries.js";
import { parsePayload } from "./payload.js";
import { Session } from "./session.js";
import type { Snapshot } from "./snapshot.js";
import { readStdin } from "./stdin.js";
import { readStored } from "./store.js";
import { actionOf, pathsTouched } from "./targets.js";
import { localTask } from "./task.js";
import { worktreeAt } from "./worktree.js";

export { isTestFile } from "../model/test-files.js";
export type { HookEvent, HookEventName, HookTool, HostName } from "../sdk/hook.js";

/** Events that came from Steergate, which reads an exit code where a host reads JSON. */
const relayed = new WeakSet<HookEvent>();

export interface ReadOptions {
  /** Default: told from the payload. */
  host?: HostName;
  /** Default: told from the payload, which on Copilot is possible only for tools. */
  event?: HookEventName;
}

/** Reads stdin, in any host's words. Undefined when it is empty; a payload that cannot be read blocks the tool. */
export async function readInput(options: ReadOptions = {}): Promise<HookEvent | undefined> {
  let { host = "claude", event = "pre-tool" } = options;
  try {
    const payload = parsePayload(await readStdin());
    if (payload === undefined) return undefined;
    if (isFields(payload.task) && typeof payload.root === "string") {
      relayed.add(payload as unknown as HookEvent);
      return payload as unknown as HookEvent;
    }
    host = options.host ?? hostOf(payload);
    event = options.event ?? eventOf(payload);
    return await eventFrom(host, event, payload);
  } catch (thrown) {
    if (event !== "pre-tool") throw thrown;
    return refuse(host, event, messageOf(thrown));
  }
}

function hostOf(payload: Fields): HostName {
  if ("cursor_version" in payload || "conversation_id" in payload) return "cursor";
  if ("sessionId" in payload || "toolName" in payload) return "copilot";
  if (/^(Before|After)/.test(String(payload.hook_event_name))) return "gemini";
  return "turn_id" in payload ? "codex" : "claude";
}

function eventOf(payload: Fields): HookEventName {
  const positions = Object.values(FORMATS).map(({ events }) => events.indexOf(String(payload.hook_event_name)));
  return HOOK_EVENTS[Math.max(...positions)] ?? ("toolResult" in payload ? "post-tool" : "pre-tool");
}

async function eventFrom(host: HostName, event: HookEventName, payload: Fields): Promise<HookEvent> {
  const { sessionId, cwd, tool, prompt } = readIncoming(host, event, payload, process.cwd());
  const root = resolveRoot(cwd);
  const common = { event, host, sessionId, cwd, root, prompt, task: resolveTask(cwd, sessionId) };
  if (tool === undefined) return common;
  const { name, kind, input, command, output } = tool;
  const paths = pathsTouched(await actionOf(tool, { root, cwd, env: process.env }));
  return { ...common, tool: { name, kind, input, command, output, paths } };
}

/** The files that the call reads or writes, a shell line's included: from the root, or absolute when outside it. */
export function extractPaths(input: HookEvent | undefined): string[] {
  return input?.tool?.paths ?? [];
}

/** The top of the worktree that holds a folder, or else the folder. */
export function resolveRoot(folder: string = process.cwd()): string {
  return worktreeAt(folder)?.root ?? folder;
}

/** From the variables or `steergate task`. Names of scopes are expanded once Steergate's hooks have run in the session. */
export function resolveTask(folder: string = process.cwd(), sessionId = "unknown"): HookEvent["task"] {
  const { gitDir = folder } = worktreeAt(folder) ?? {};
  const { id, scope, validators } = localTask(gitDir, process.env);
  const snapshot = readStored<Snapshot>(new Session(gitDir, sessionId).file("snapshot.json"));
  return { id, scope: expandScope(scope, snapshot?.scopes ?? {}), validators };
}

/** True for every path when the task has no scope. */
export function isInScope(path: string, { task }: Pick<HookEvent, "task">): boolean {
  return scopeMatcher([task.scope])(path);
}

/** Refuses in the way that the caller understands, and ends the process. */
export function block(input: HookEvent, reason: string): never {
  if (!relayed.has(input)) return refuse(input.host, input.event, reason);
  writeSync(1, `${reason}\n`);
  return process.exit(1);
}

function refuse(host: HostName, event: HookEventName, reason: string): never {
  const reply = event === "post-tool" ? { context: reason } : { deny: reason };
  writeSync(1, `${JSON.stringify(ADAPTERS[host].write(reply, { event }))}\n`);
  return process.exit(0);
}
