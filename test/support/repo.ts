import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { cleanEnv, tempFolder } from "./environment.js";

/** Content by path. `null` deletes the file, and one that starts with `#!` is made executable. */
export type Edits = Record<string, string | Buffer | null>;

export function writeFiles(root: string, edits: Edits) {
  for (const [path, content] of Object.entries(edits)) {
    const file = join(root, path);
    if (content === null) {
      rmSync(file, { recursive: true });
      continue;
    }
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content);
    if (typeof content === "string" && content.startsWith("#!")) chmodSync(file, 0o755);
  }
  return root;
}

/** A real git repository in a temporary folder. */
export class TestRepo {
  constructor(readonly dir: string) {}

  /** With `base` committed on `main`, and the branch `work` checked out, holding `change` if one is given. */
  static create(base: Edits = { "README.md": "# Demo\n" }, change?: Edits) {
    const repo = new TestRepo(tempFolder("repo"));
    repo.git("init", "-q", "--template=", "-b", "main");
    repo.#record(base, "Base");
    repo.git("checkout", "-q", "-b", "work");
    if (change) repo.#record(change, "Change");
    return repo;
  }

  git(...args: string[]) {
    const options = { cwd: this.dir, env: cleanEnv(), encoding: "utf8", stdio: "pipe", maxBuffer: 2 ** 28 } as const;
    return execFileSync("git", ["-c", "gc.auto=0", "-c", "maintenance.auto=false", ...args], options).trim();
  }

  write(edits: Edits) {
    writeFiles(this.dir, edits);
    return this;
  }

  /** Commits the edits with whatever else is in the worktree, and returns the commit's id. */
  commit(edits: Edits = {}, message = "Change") {
    this.#record(edits, message);
    return this.git("rev-parse", "HEAD");
  }

  #record(edits: Edits, message: string) {
    this.write(edits);
    this.git("add", "-A");
    this.git("commit", "-q", "--allow-empty", "-m", message);
  }
}
