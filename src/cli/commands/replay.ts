import { type Command, InvalidArgumentError, Option } from "commander";
import type { Replay } from "../../model/replay.js";
import { EXIT_CODES } from "../../model/report.js";
import type { Author } from "../../model/task.js";
import { renderJson } from "../../render/json.js";
import { renderReplay } from "../../render/replay.js";
import { replayRepository } from "../../replay.js";
import { authorOption, collect, collectList, localOptions, type PolicyFlags, withPolicyOptions } from "../options.js";
import { startProgress } from "../progress.js";
import { wantsColor } from "../terminal.js";

const MOST_COMMITS = 100_000;

interface ReplayFlags extends PolicyFlags {
  directory?: string[];
  last: number;
  head?: string;
  author: Author;
  only?: string[];
  firstParent?: boolean;
  format: "text" | "json";
}

export function register(program: Command): void {
  const command = program
    .command("replay")
    .description("show what the policy would have blocked in past commits")
    .option("-C, --directory <dir>", "a repository to replay (repeatable)", collect)
    .option("--last <n>", "how many commits", commitCount, 100)
    .option("--head <ref>", "the newest commit, whose policy applies to all (default: HEAD)")
    .option("--first-parent", "judge each merge as a whole, in place of the commits inside it")
    .addOption(authorOption())
    .option("--only <id>", "run just this validator, on or not (repeatable)", collectList)
    .addOption(new Option("--format <format>", "how to print it").choices(["text", "json"]).default("text"));
  withPolicyOptions(command).action(replay);
}

async function replay({ directory: directories = ["."], ...flags }: ReplayFlags): Promise<void> {
  const progress = startProgress("Replaying");
  const replayed: Replay = { version: 1, author: flags.author, repositories: [] };
  for (const directory of directories) {
    const onCommit = (done: number, total: number): void =>
      progress.show(`Replaying ${directory}: ${done} of ${total}`);
    replayed.repositories.push(
      await replayRepository({ ...localOptions({ ...flags, directory }), head: flags.head }, { ...flags, onCommit }),
    );
  }
  progress.stop();
  if (replayed.repositories.some(({ errors, verdicts }) => errors.length + verdicts.error > 0))
    process.exitCode = EXIT_CODES.error;
  process.stdout.write(
    flags.format === "json" ? renderJson(replayed) : renderReplay(replayed, { color: wantsColor(process.stdout) }),
  );
}

function commitCount(text: string): number {
  if (/^[1-9]\d*$/.test(text) && Number(text) <= MOST_COMMITS) return Number(text);
  throw new InvalidArgumentError(`Give a whole number from 1 to ${MOST_COMMITS}.`);
}
