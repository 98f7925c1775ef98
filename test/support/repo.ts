import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { lazy } from "../../src/model/memoize.js";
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

/** What git finds out about this file system. */
const initialConfig = lazy(() => {
  const dir = tempFolder("first");
  const env = cleanEnv({ GIT_DEFAULT_REF_FORMAT: "files" });
  execFileSync("git", ["init", "-q", "--template="], { cwd: dir, env, stdio: "pipe" });
  return readFileSync(join(dir, ".git/config"));
});

/** A real git repository in a temporary folder. */
export class TestRepo {
  constructor(readonly dir: string) {}

  /** With no commit yet. It is written out as `git init` left the first one, which spares a process. */
  static empty(branch = "main") {
    const repo = new TestRepo(tempFolder("repo"));
    for (const folder of ["objects/info", "objects/pack", "refs/heads", "refs/tags"])
      mkdirSync(join(repo.dir, ".git", folder), { recursive: true });
    return repo.write({ ".git/config": initialConfig(), ".git/HEAD": `ref: refs/heads/${branch}\n` });
  }

  /** With `base` committed on `main`, and the branch `work` checked out, holding `change` if one is given. */
  static create(base: Edits = { "README.md": "# Demo\n" }, change?: Edits) {
    const repo = TestRepo.empty("work");
    repo.#record(base, "Base");
    repo.write({ ".git/refs/heads/main": readFileSync(join(repo.dir, ".git/refs/heads/work")) });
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
