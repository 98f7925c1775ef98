import { chmodSync, mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { BenchCase, Contestant } from "../case.js";
import { checkOut, generateRepository } from "../five-rules-repos.js";
import { git } from "../git.js";

/** The repository named by BENCH_LARGE_REPOSITORY, or else a generated one. Gives two bases, one about ten times as far off. */
async function largeRepository(cwd: string): Promise<[string, string]> {
  const real = process.env.BENCH_LARGE_REPOSITORY;
  if (real === undefined) {
    await generateRepository(cwd, { files: 25_000, changed: 3000 });
    git(cwd, "checkout", "-q", "-b", "nearer");
    git(cwd, "restore", "--source=base", "--staged", "--worktree", "src/m1?/*");
    git(cwd, "commit", "-qm", "Nearer");
    git(cwd, "revert", "--no-edit", "HEAD");
    return ["HEAD^", "base"];
  }
  git(".", "clone", "-q", "--shared", resolve(real), cwd);
  await checkOut(cwd, "HEAD");
  const changed = (back: number): number =>
    git(cwd, "diff", "--name-only", "--no-renames", `HEAD~${back}`, "HEAD").split("\n").length;
  const backTo = (files: number): number => {
    let back = 1;
    while (changed(back) < files) back = Math.ceil(back * 1.1);
    return back;
  };
  const far = backTo(3000);
  return [`HEAD~${backTo(changed(far) / 10)}`, `HEAD~${far}`];
}

/** Levels of `warn` keep the exit code at 0, whatever a stretch of real history holds. */
function policyFolder(folder: string): string {
  mkdirSync(join(folder, "validators"), { recursive: true });
  writeFileSync(
    join(folder, "policy.yml"),
    "validators: { boundary:secrets: warn, boundary:conflict-markers: warn }\npreset: recommended\n",
  );
  const binary = join(folder, "validators", "binary");
  writeFileSync(binary, `#!/bin/sh\nwc -c "$STEERGATE_CONTEXT" >&2\necho '{"passed":true,"summary":"Read."}'\n`);
  chmodSync(binary, 0o755);
  return folder;
}

export const cases: BenchCase[] = [
  {
    name: "a repository of 25,000 files",
    runs: 3,
    targets: [
      { contestant: "preset, ten times the diff", against: "preset", maxRatio: 10 },
      { contestant: "binary, ten times the diff", against: "binary", maxRatio: 10 },
    ],
    async prepare(folder, steergate) {
      const cwd = join(folder, "repo");
      const [usual, tenfold] = await largeRepository(cwd);
      console.log(`  ${git(cwd, "ls-files").split("\n").length} files`);
      for (const base of [usual, tenfold]) console.log(`  ${git(cwd, "diff", "--shortstat", base, "HEAD")}`);
      const command = [...steergate, "check", "--org-policy", policyFolder(join(folder, "policy"))];
      const check = (name: string, base: string, ...args: string[]): Contestant => ({
        name,
        cwd,
        command: [...command, "--base", base, ...args],
      });
      const committed = ["--head", "HEAD"];
      return {
        contestants: [
          check("clean worktree", "HEAD"),
          check("preset", usual, ...committed),
          check("preset, ten times the diff", tenfold, ...committed),
          check("binary", usual, ...committed, "--only", "custom:binary"),
          check("binary, ten times the diff", tenfold, ...committed, "--only", "custom:binary"),
          { name: "git diff", cwd, command: ["git", "diff", usual, "HEAD"] },
          { name: "git diff, ten times", cwd, command: ["git", "diff", tenfold, "HEAD"] },
        ],
      };
    },
  },
];
