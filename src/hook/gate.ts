import { existsSync } from "node:fs";
import { join } from "node:path";
import type { LocalOptions } from "../local.js";
import { locationOf } from "../model/finding.js";
import type { Report, Result } from "../model/report.js";
import { shellWord } from "../model/text.js";
import type { Moment } from "./moment.js";
import { agentName, type SnapshotRequest } from "./snapshot.js";
import { readStored, writeStored } from "./store.js";
import { isOnLocalBase, remotesStamp } from "./worktree.js";

const PINNED_BASE = "base.json";

interface PinnedBase {
  version: 1;
  commit: string;
  /** A pull brings in other people's commits, which must not count as the agent's. */
  remotes: string;
}

/** Work that is committed on a local base branch would move the base along with it, and never be judged. */
export function pinBase({ session, worktree }: SnapshotRequest, commit: string): void {
  if (!isOnLocalBase(worktree)) session.forget(PINNED_BASE);
  else writeStored(session.file(PINNED_BASE), { version: 1, commit, remotes: remotesStamp(worktree) });
}

export function gateOptions({ worktree, session, env }: SnapshotRequest): LocalOptions {
  const pinned = readStored<PinnedBase>(session.file(PINNED_BASE));
  return {
    directory: worktree.root,
    env,
    base: pinned?.remotes === remotesStamp(worktree) ? pinned?.commit : undefined,
  };
}

/** Runs just these validators on the worktree, or on some of its files. */
export async function runOnly(moment: Moment, only: readonly string[], paths?: readonly string[]): Promise<Report> {
  const { checkLocally } = await import("../local.js");
  return checkLocally(gateOptions(moment), { task: { ...moment.task, validators: [] }, only, paths });
}

/** A result with all its findings. */
export function resultText({ id, status, summary, details, findings }: Result): string {
  const rows = findings.map((finding) => `- ${[locationOf(finding), finding.message].filter(Boolean).join(": ")}`);
  const more = rows.length === 0 && status !== "pass" && details ? [details] : rows;
  return [`${id} (${status}): ${summary}`, ...more].join("\n");
}

/** The shell line that gives the Stop gate's verdict. */
export function checkCommand(moment: Moment): string {
  const { base } = gateOptions(moment);
  const { scope, validators } = moment.task;
  const flags = [
    ...(base ? ["--base", base] : []),
    ...["--agent", agentName(moment)],
    ...scope.flatMap((glob) => ["--scope", glob]),
    ...validators.flatMap((id) => ["--validator", id]),
  ];
  // A dev dependency is not on the agent's PATH.
  const cli = existsSync(join(moment.worktree.root, "node_modules/steergate")) ? "npx steergate" : "steergate";
  return [cli, "check", ...flags.map(shellWord)].join(" ");
}
