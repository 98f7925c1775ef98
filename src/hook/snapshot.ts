import { VERSION } from "../installation.js";
import type { Problem } from "../model/errors.js";
import type { Level } from "../model/finding.js";
import type { SessionSettings, ToolPermissions } from "../policy/sections/session.js";
import type { HookEventName, HookMatcher } from "../sdk/hook.js";
import { stampOf } from "./disk.js";
import type { Incoming } from "./event.js";
import { bestEffort, type Session } from "./session.js";
import { readStored, writeStored } from "./store.js";
import { taskFile } from "./task.js";
import { baseStamp, type Worktree } from "./worktree.js";

/** A validator that can judge an edit before it is made. */
export interface EditCheck {
  guard: "test-integrity" | "import";
  id: string;
  /** When false, it runs only if the task asks for it. */
  enabled: boolean;
  level: Level;
  options: Record<string, unknown>;
  paths?: string[];
}

export interface ListedHook {
  id: string;
  event: HookEventName;
  matcher?: HookMatcher;
  /** Absent for a function, which needs its plugin loaded. */
  command?: string;
}

/** All that hooks need of the policy, resolved, so that an ordinary call reads one small file and starts nothing. */
export interface Rules extends SessionSettings {
  scopes: Record<string, string[]>;
  /** Undefined when `boundary:scope` would not fail an agent's change. */
  scope?: { allow: string[]; paths?: string[] };
  /** Plain files and folders, from the root. */
  ownPaths: string[];
  diskInputs: string[];
  editChecks: EditCheck[];
  linters: { id: string; paths?: string[] }[];
  hasDrift: boolean;
  profile: { preamble?: string; tools?: ToolPermissions };
  pluginHooks: ListedHook[];
  managed?: { digest: string; message: string };
  /** What could not be loaded. */
  problems: Problem[];
}

export interface Snapshot extends Rules {
  version: 1;
  stamp: string;
  /** Lists of globs, from the policy and the task. A write must be inside each one. */
  bounds: string[][];
  /** Set when the policy could not be read, which may mend by itself. */
  retryAt?: number;
}

export interface SnapshotRequest {
  incoming: Incoming;
  worktree: Worktree;
  session: Session;
  env: NodeJS.ProcessEnv;
}

export function agentName({ incoming, env }: Pick<SnapshotRequest, "incoming" | "env">): string {
  return env.STEERGATE_AGENT?.trim().toLowerCase() || incoming.host;
}

export function stampFor(request: SnapshotRequest, diskInputs: readonly string[]): string {
  const { worktree, env } = request;
  const variables = Object.keys(env).filter((name) => /^STEERGATE_(?!\w*TOKEN)/.test(name));
  const files = [...diskInputs, taskFile(worktree.gitDir)].map((path) => stampOf(path));
  return [
    VERSION,
    agentName(request),
    baseStamp(worktree),
    ...variables.map((name) => name + env[name]),
    ...files,
  ].join();
}

/** Resolves the policy again when the base, the task or a file on this machine changed, and when a session starts. */
export async function loadSnapshot(request: SnapshotRequest): Promise<Snapshot> {
  const file = request.session.file("snapshot.json");
  const stored = readStored<Snapshot>(file);
  const isUsable = request.incoming.event !== "session-start" && Date.now() < (stored?.retryAt ?? Infinity);
  if (stored && isUsable && stored.stamp === stampFor(request, stored.diskInputs)) return stored;
  const built = await (await import("./snapshot-build.js")).buildSnapshot(request, stored);
  bestEffort(() => writeStored(file, built));
  return built;
}
