import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { GateError } from "../model/errors.js";
import { splitNul } from "./command.js";
import type { Repository } from "./repository.js";

export interface TreeEntry {
  path: string;
  mode: string;
  id: string;
}

export const MODES = { executable: "100755", symlink: "120000", submodule: "160000" };

/** Every file below a commit or tree, with paths from there. Submodules are left out. */
export async function listTree(repository: Repository, treeish: string): Promise<TreeEntry[]> {
  const rows = splitNul(await repository.git(["ls-tree", "-r", "-z", "--full-tree", treeish]));
  return rows
    .map((row) => {
      const tab = row.indexOf("\t");
      return { path: row.slice(tab + 1), mode: row.slice(0, 6), id: row.slice(row.indexOf(" ", 7) + 1, tab) };
    })
    .filter(({ mode }) => mode !== MODES.submodule);
}

/** Writes one file of a tree below `root`. Git's plumbing lets a crafted tree hold `..`, so names are checked. */
export function writeBelow(root: string, path: string, bytes: Buffer, executable: boolean): void {
  if (path.split(/[/\\]/).includes("..")) {
    throw new GateError(
      "unsafe-path",
      `The path ${JSON.stringify(path)} leads out of its tree.`,
      "Remove it from the commit.",
    );
  }
  const file = join(root, path);
  // A write that was still under way could bring the folder back after Ctrl-C had removed it.
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, bytes, { mode: executable ? 0o755 : 0o644 });
}
