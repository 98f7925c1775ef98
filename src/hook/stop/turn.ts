import { splitNul } from "../../git/command.js";
import { Repository } from "../../git/repository.js";
import { snapshotWorktree } from "../../git/worktree.js";
import type { AttemptMemory } from "../../model/attempt.js";
import { Scratch } from "../../process/scratch.js";
import { pinBase } from "../gate.js";
import type { Moment } from "../moment.js";
import { readStored, writeStored } from "../store.js";

const TURN = "turn.json";

/** From a person's prompt to the stop that is let through. */
export interface Turn {
  version: 1;
  /** The worktree when it began. Absent when its beginning was missed, so that it counts as having changed. */
  tree?: string;
  /** What was uncommitted then, and so is not this turn's doing: each file's object id. */
  inherited: Record<string, string>;
  /** What the agent left uncommitted at its last stop. The same files are still its own in the next turn. */
  own?: Record<string, string>;
  refusals: number;
  /** How the last refusal began. Some hosts hand it to the agent as a prompt. */
  refusedWith?: string;
  /** The files outside the scope that the last refusal told the agent to take back. */
  toUndo?: string[];
  /** The agent paused with work under way, which the next prompt carries on. */
  paused?: boolean;
  memory?: AttemptMemory;
}

export function readTurn({ session }: Moment): Turn {
  return readStored<Turn>(session.file(TURN)) ?? { version: 1, inherited: {}, refusals: 0 };
}

export function saveTurn({ session }: Moment, turn: Turn): void {
  writeStored(session.file(TURN), turn);
}

export function isOwnFollowUp(moment: Moment, prompt: string): boolean {
  const { refusedWith } = readTurn(moment);
  return refusedWith !== undefined && prompt.includes(refusedWith);
}

export interface WorktreeState {
  head: string;
  tree: string;
  uncommitted: Record<string, string>;
}

export async function worktreeState({ worktree, env }: Moment): Promise<WorktreeState | undefined> {
  const repository = await Repository.open(worktree.root, env);
  const scratch = new Scratch();
  try {
    const tree = await snapshotWorktree(repository, scratch);
    const head = await repository.commit("HEAD");
    if (head === undefined) return undefined;
    const rows = splitNul(await repository.git(["diff-tree", "-r", "-z", "--no-renames", head, tree]));
    const files = rows.flatMap((row, index) => (index % 2 === 0 ? [[rows[index + 1], row.split(" ")[3]]] : []));
    return { head, tree, uncommitted: Object.fromEntries(files) };
  } finally {
    repository.close();
    scratch.remove();
  }
}

/** Notes how the worktree stands, so that the stop can tell what this turn did. */
export async function beginTurn(moment: Moment, { unlessBegun = false } = {}): Promise<void> {
  if (!moment.snapshot.hooks.stop.enabled || (unlessBegun && moment.session.has(TURN))) return;
  const last = readTurn(moment);
  if (last.paused) return saveTurn(moment, { ...last, paused: false });
  // If git cannot say, the stop will report why.
  const state = await worktreeState(moment).catch(() => undefined);
  // Work that a person broke into after a refusal is still the agent's, and so are its failures.
  const isBrokenOff = last.memory !== undefined;
  if (state && !isBrokenOff) pinBase(moment, state.head);
  const { own = {}, memory } = last;
  const inherited = isBrokenOff ? last.inherited : apartFrom(own, state);
  saveTurn(moment, { version: 1, tree: state?.tree, inherited, own, refusals: 0, memory });
}

/** The uncommitted files, less those that are just as `known` has them. */
export function apartFrom(known: Record<string, string>, state?: WorktreeState): Record<string, string> {
  return Object.fromEntries(Object.entries(state?.uncommitted ?? {}).filter(([path, id]) => known[path] !== id));
}
