import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Gate } from "../gate.js";
import type { Repository } from "../git/repository.js";
import { withLocalGate } from "../local.js";
import { fileNames, OWN_FOLDER } from "../policy/home.js";
import { type GateFlags, localOptions } from "./options.js";

const NOTE = "note: This is the base's policy. The worktree's differs: add `--policy-from worktree` to see that one.\n";

/** For commands that show the policy, since a person who has just edited it expects to see the edit. */
export function withShownPolicy(flags: GateFlags, use: (gate: Gate) => Promise<void>): Promise<void> {
  return withLocalGate(localOptions(flags), async (gate, repository) => {
    try {
      await use(gate);
    } finally {
      if (!flags.policyFrom && (await differs(repository, gate.policy.stamp.trustedCommit))) process.stderr.write(NOTE);
    }
  });
}

async function differs(repository: Repository, trusted?: string): Promise<boolean> {
  const { root, bare } = repository.layout;
  if (bare || trusted === undefined) return false;
  // A checkout may have other line endings than its commit.
  const textOf = (bytes?: Buffer): string | undefined => bytes?.toString().replaceAll("\r", "");
  const edits = fileNames(`${OWN_FOLDER}/policy`).map(async (path) => {
    const merged = await repository.read(`${trusted}:${path}`);
    return textOf(merged?.bytes) !== textOf(await readFile(join(root, path)).catch(() => undefined));
  });
  return (await Promise.all(edits)).includes(true);
}
