import { type Command, Option } from "commander";
import { checkLocally } from "../../local.js";
import { EXIT_CODES, type Report } from "../../model/report.js";
import type { Author, Task } from "../../model/task.js";
import { plain } from "../../render/safe-text.js";
import { renderText } from "../../render/text.js";
import { authorOption, collectList, type GateFlags, localOptions, withGateOptions } from "../options.js";
import { startProgress } from "../progress.js";
import { wantsColor } from "../terminal.js";

const FORMATS = {
  text: async (report: Report) => renderText(report, { color: wantsColor(process.stdout) }),
  json: async (report: Report) => (await import("../../render/json.js")).renderJson(report),
  markdown: async (report: Report) => plain((await import("../../render/markdown.js")).renderMarkdown(report)),
  sarif: async (report: Report) => (await import("../../render/sarif.js")).renderSarif(report),
  junit: async (report: Report) => (await import("../../render/junit.js")).renderJunit(report),
};

interface CheckFlags extends GateFlags {
  head?: string;
  author: Author;
  agent?: string;
  validator?: string[];
  only?: string[];
  scope?: string[];
  format: keyof typeof FORMATS;
}

export function register(program: Command): void {
  withGateOptions(program.command("check").description("judge the worktree, or a commit, against its base"))
    .option("--head <ref>", "the commit to judge (default: the worktree, with uncommitted and untracked files)")
    .addOption(authorOption())
    .option("--agent <name>", "the agent's profile; implies --author agent")
    .option("--validator <id>", "also run this validator, as a label would (repeatable)", collectList)
    .option("--only <id>", "run just this validator, on or not (repeatable)", collectList)
    .option("--scope <glob>", "where the change may write: a glob, a folder or a named scope (repeatable)", collectList)
    .addOption(new Option("--format <format>", "how to print the report").choices(Object.keys(FORMATS)).default("text"))
    .addHelpText("after", "\nExits with 0 on pass, 1 on fail or review, and 2 when the gate could not tell.")
    .action(check);
}

/** An agent's worktree is held to the task that its hooks and MCP have, so that all three give one verdict. */
async function taskOf({ directory = ".", head, author, agent, validator = [], scope }: CheckFlags): Promise<Task> {
  const task: Task = {
    id: "local",
    author: agent ? "agent" : author,
    agent,
    validators: validator,
    scope: scope ?? [],
  };
  if (task.author !== "agent" || head !== undefined) return task;
  const [{ localTask }, { worktreeAt }] = await Promise.all([
    import("../../hook/task.js"),
    import("../../hook/worktree.js"),
  ]);
  const set = localTask(worktreeAt(directory)?.gitDir ?? directory, process.env);
  return { ...set, agent, validators: [...set.validators, ...validator], scope: scope ?? set.scope };
}

async function check(flags: CheckFlags): Promise<void> {
  const { head, only } = flags;
  const progress = startProgress("Reading the change");
  const running = new Set<string>();
  const showRunning = (): void =>
    progress.show(`Running ${[...running].slice(0, 4).join(", ")}${running.size > 4 ? ", …" : ""}`);
  const report = await checkLocally(
    { ...localOptions(flags), head, policyOnly: false },
    {
      task: await taskOf(flags),
      only,
      onStart(id) {
        running.add(id);
        showRunning();
      },
      onResult({ id }) {
        if (running.delete(id) && running.size > 0) showRunning();
      },
    },
  );
  progress.stop();
  process.exitCode = EXIT_CODES[report.verdict];
  process.stdout.write(await FORMATS[flags.format](report));
}
