import { execFileSync } from "node:child_process";
import { writeBelow } from "../src/git/trees.js";

export const AUTHOR = ["-c", "user.name=Bench", "-c", "user.email=bench@example.invalid"];

/** With none of the caller's configuration. */
export function git(cwd: string, ...args: string[]): string {
  const options = { cwd, env: { PATH: process.env.PATH }, maxBuffer: 2 ** 28 };
  return execFileSync("git", [...AUTHOR, ...args], options)
    .toString()
    .trim();
}

/** Writes the files and commits all that the folder holds, in a new repository if it is none yet. */
export function commitFiles(cwd: string, files: Record<string, string> = {}): void {
  for (const [path, text] of Object.entries(files)) writeBelow(cwd, path, Buffer.from(text), false);
  git(cwd, "-c", "init.defaultBranch=main", "init", "-q");
  git(cwd, "add", "-A");
  git(cwd, "commit", "-qm", "Step");
}
