import { dirname, relative, resolve } from "node:path";
import type { Command } from "commander";
import { Repository } from "../../git/repository.js";
import { withLocalGate } from "../../local.js";
import { GateError } from "../../model/errors.js";
import { EXIT_CODES } from "../../model/report.js";
import { runPluginCommand } from "../../plugins/cli-commands.js";
import { describePlugins } from "../../plugins/describe-plugins.js";
import { plain } from "../../render/safe-text.js";
import { type GateFlags, localOptions, withGateOptions } from "../options.js";

const FOLDER = ".steergate/plugins";

interface FolderFlags {
  directory: string;
  folder: string;
}

export function register(program: Command): void {
  const plugin = program.command("plugin").description("create, test, list and run plugins").enablePositionalOptions();
  withFolder(plugin.command("new <name>").description("write a plugin with a passing test"))
    .option("--ts", "write it in TypeScript")
    .action(create);
  withFolder(plugin.command("test").description("run the worktree's plugin tests, with nothing installed")).action(
    test,
  );
  withGateOptions(plugin.command("list").description("load the policy's plugins and show what each adds")).action(list);
  withGateOptions(plugin.command("run <command> [args...]").description("run a plugin's command"))
    .passThroughOptions()
    .action(async (name: string, args: string[], flags: GateFlags) => {
      process.exitCode = await withLocalGate(localOptions(flags), ({ plugins }) =>
        runPluginCommand(plugins, name, args),
      );
    });
}

function withFolder(command: Command): Command {
  return command
    .option("-C, --directory <dir>", "run as if started in this folder", ".")
    .option("--folder <path>", "the plugins' folder, from the root; in an org policy repository, `plugins`", FOLDER);
}

/** A plugin can be started before `git init`. */
async function rootOf(directory: string): Promise<string> {
  try {
    const repository = await Repository.open(directory, process.env);
    repository.close();
    return repository.layout.root;
  } catch (thrown) {
    if (thrown instanceof GateError && thrown.code === "not-a-repository") return resolve(directory);
    throw thrown;
  }
}

async function create(name: string, { directory, folder, ts }: FolderFlags & { ts?: boolean }): Promise<void> {
  const { scaffoldPlugin } = await import("../../plugins/scaffold.js");
  const { files, id } = scaffoldPlugin(name, resolve(await rootOf(directory), folder), ts ? "ts" : "mjs");
  const lines = [
    ...files.map((file) => `Created ${relative(".", file)}`),
    "",
    `Test it:     steergate plugin test${folder === FOLDER ? "" : ` --folder ${folder}`}`,
    `Try it:      steergate check --policy-from worktree --only ${id}`,
    `Turn it on:  add "${id}: on" under validators in ${dirname(folder)}/policy.yml, and merge both`,
  ];
  process.stdout.write(plain(`${lines.join("\n")}\n`));
}

async function test({ directory, folder }: FolderFlags): Promise<void> {
  const { runPluginTests } = await import("../../plugins/run-tests.js");
  const root = await rootOf(directory);
  const { passed, output } = await runPluginTests(root, resolve(root, folder), process.env);
  process.stdout.write(plain(output));
  process.exitCode = passed ? EXIT_CODES.pass : EXIT_CODES.fail;
}

function list(flags: GateFlags): Promise<void> {
  return withLocalGate(localOptions(flags), async ({ plugins, redact }) => {
    process.stdout.write(plain(redact(describePlugins(plugins))));
    if (plugins.events.some(({ type }) => type === "plugin.failed")) process.exitCode = EXIT_CODES.error;
  });
}
