import { rmSync } from "node:fs";
import type { Command } from "commander";
import { Repository } from "../../git/repository.js";
import { readStored, writeStored } from "../../hook/store.js";
import { localTask, type StoredTask, taskFile } from "../../hook/task.js";
import { oneLine, plain } from "../../render/safe-text.js";

export function register(program: Command): void {
  program
    .command("task")
    .description("set this worktree's task, for hooks and MCP, from an issue's labels; or show it")
    .argument("[issue]", "a number, owner/repo#N or a URL")
    .option("-C, --directory <dir>", "run as if started in this folder", ".")
    .option("--clear", "forget the task")
    .action(task);
}

async function task(issue: string | undefined, flags: { directory: string; clear?: boolean }): Promise<void> {
  const { env } = process;
  const { root, gitDir } = (await Repository.open(flags.directory, env)).layout;
  const file = taskFile(gitDir);
  if (flags.clear) rmSync(file, { force: true });
  if (issue !== undefined)
    writeStored(file, await (await import("../../hook/issue-task.js")).issueTask(issue, root, env));

  const stored = readStored<StoredTask>(file);
  const { scope, validators } = localTask(gitDir, env);
  const row = (items: string[], variable: string, none: string): string =>
    (items.join(", ") || none) + (env[variable]?.trim() ? ` (from ${variable})` : "");
  const rows = [
    `Task:       ${stored ? `${stored.id} ${oneLine(stored.title ?? "")}` : "none"}`,
    `Scope:      ${row(scope, "STEERGATE_SCOPE", "anywhere that the policy allows")}`,
    `Validators: ${row(validators, "STEERGATE_VALIDATORS", "the policy's")}`,
  ];
  console.log(plain(rows.join("\n")));
}
