import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { git } from "./git.js";

/** One written file of a commit. */
export function blob(path: string, text: string): string {
  return `M ${path.endsWith(".sh") ? "100755" : "100644"} inline ${path}\ndata ${Buffer.byteLength(text)}\n${text}\n`;
}

/** Without `from`, it goes on the branch's tip. */
export function commit(branch: string, from: string | undefined, blobs: string): string {
  const parent = from ? `from refs/heads/${from}\n` : "";
  return `commit refs/heads/${branch}\ncommitter Bench <bench@example.invalid> 1700000000 +0000\ndata ${branch.length}\n${branch}\n${parent}${blobs}\n`;
}

/** A new repository of these commits, with nothing checked out. */
export function importHistory(cwd: string, branch: string, commits: string): void {
  mkdirSync(cwd, { recursive: true });
  git(cwd, "init", "-q", "-b", branch);
  execFileSync("git", ["fast-import", "--quiet"], { cwd, input: commits, env: { PATH: process.env.PATH } });
}
