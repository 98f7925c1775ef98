import { Command, CommanderError } from "commander";
import { VERSION } from "../installation.js";
import { GateError, problemOf } from "../model/errors.js";
import { EXIT_CODES } from "../model/report.js";
import { didYouMean } from "../model/suggest.js";
import { painter, problemText } from "../render/text.js";
import * as check from "./commands/check.js";
import { redactEnvironment, wantsColor } from "./terminal.js";

/** In the order of the help. Only the one that is named is loaded. */
const COMMANDS = new Map<string, () => Promise<{ register(program: Command): void }>>([
  ["check", async () => check],
  ["demo", () => import("./commands/demo.js")],
  ["init", () => import("./commands/init.js")],
  ["doctor", () => import("./commands/doctor.js")],
  ["labels", () => import("./commands/labels.js")],
  ["replay", () => import("./commands/replay.js")],
  ["list", () => import("./commands/list.js")],
  ["explain", () => import("./commands/explain.js")],
  ["policy", () => import("./commands/policy.js")],
  ["plugin", () => import("./commands/plugin.js")],
  ["hook", () => import("./commands/hook.js")],
  ["task", () => import("./commands/task.js")],
  ["skills", () => import("./commands/skills.js")],
  ["mcp", () => import("./commands/mcp.js")],
]);

export async function runCli(args: string[]): Promise<void> {
  // A reader such as `head` may leave early, which changes no verdict.
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code === "EPIPE") return;
    const fix = "Send it somewhere that can be written to.";
    printProblem(new GateError("unwritable-output", `The output could not be written: ${error.message}.`, fix));
    process.exit(EXIT_CODES.error);
  });
  try {
    await dispatch(args);
  } catch (thrown) {
    process.exitCode = thrown instanceof CommanderError && thrown.exitCode === 0 ? 0 : EXIT_CODES.error;
    if (!(thrown instanceof CommanderError)) printProblem(thrown);
  }
}

function printProblem(thrown: unknown): void {
  const { message, fix } = problemOf(thrown);
  process.stderr.write(
    `${problemText(redactEnvironment(message), redactEnvironment(fix), painter(wantsColor(process.stderr)))}\n`,
  );
}

async function dispatch(args: string[]): Promise<void> {
  const [name = "help", ...rest] = args;
  const named = COMMANDS.get(name);
  if (!named && name !== "help" && !name.startsWith("-")) return runFromPlugin(name, rest);

  const program = new Command("steergate")
    .description("Gates a change, and steers the coding agent that wrote it until the work is really done.")
    .version(VERSION)
    .showHelpAfterError("Add --help for the usage.")
    .enablePositionalOptions()
    .exitOverride();
  const loaders = named ? [named] : name === "--version" || name === "-V" ? [] : [...COMMANDS.values()];
  for (const { register } of await Promise.all(loaders.map((load) => load()))) register(program);
  await program.parseAsync(args.length === 0 ? ["--help"] : args, { from: "user" });
}

async function runFromPlugin(name: string, args: string[]): Promise<void> {
  const unknown = new GateError(
    "unknown-command",
    `There is no command ${JSON.stringify(name)}.${didYouMean(name, [...COMMANDS.keys()])}`,
    "`steergate --help` lists the commands.",
  );
  const { runPluginCommandHere } = await import("./plugin-command.js");
  process.exitCode = await runPluginCommandHere(name, args, unknown);
}
