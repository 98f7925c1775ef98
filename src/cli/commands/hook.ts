import type { Command } from "commander";
import { Repository } from "../../git/repository.js";
import { HOST_FILES } from "../../hook/hosts/files.js";
import { ADAPTERS, hostNamed } from "../../hook/hosts/index.js";
import { setHooks } from "../../hook/install/install.js";
import { findLauncher } from "../../hook/install/launcher.js";
import { GateError } from "../../model/errors.js";
import { HOOK_EVENTS, type HostName } from "../../sdk/hook.js";

const HOSTS = Object.keys(ADAPTERS).join(", ");

const NEXT: Record<HostName, string> = {
  claude: "Commit it, and start a new session.",
  codex: "Commit it. Codex skips these hooks until you trust them in /hooks.",
  copilot:
    "Commit it. The cloud agent reads it from the default branch, and needs Steergate installed by its setup steps.",
  cursor: "Commit it. Cursor runs these hooks only in a trusted workspace.",
  gemini: "Commit it. Gemini CLI runs these hooks only in a trusted folder.",
  opencode: "Commit it, and restart opencode.",
};

export function register(program: Command): void {
  const hook = program
    .command("hook")
    .description("put the gate inside a coding agent's session")
    .addHelpText(
      "after",
      `\nA host calls \`steergate hook HOST EVENT\`, where EVENT is one of ${HOOK_EVENTS.join(", ")}.`,
    );
  const subcommand = (name: string, description: string): Command =>
    hook
      .command(name)
      .description(description)
      .argument("<host>", HOSTS)
      .option("-C, --directory <dir>", "run as if started in this folder", ".");

  subcommand("install", "add the hooks to the host's project settings").action(async (typed: string, { directory }) => {
    const host = hostNamed(typed);
    const root = await rootOf(directory);
    const launcher = findLauncher(root, process.env);
    const changed = setHooks(host, root, launcher);
    console.log(
      changed ? `Added the hooks to ${HOST_FILES[host]}. ${NEXT[host]}` : `${HOST_FILES[host]} already has the hooks.`,
    );
    if (launcher.kind === "absolute" || (launcher.kind === "path" && host === "opencode")) {
      console.log(
        "They name a path on this machine. To share them, make Steergate a dev dependency and run this again.",
      );
    }
  });

  subcommand("uninstall", "take the hooks out again").action(async (typed: string, { directory }) => {
    const host = hostNamed(typed);
    const changed = setHooks(host, await rootOf(directory));
    console.log(
      changed ? `Removed the hooks from ${HOST_FILES[host]}.` : `${HOST_FILES[host]} has none of Steergate's hooks.`,
    );
  });
}

async function rootOf(directory: string): Promise<string> {
  const { root, bare } = (await Repository.open(directory, process.env)).layout;
  if (bare) throw new GateError("no-worktree", `${root} has no worktree.`, "Run this in a checkout.");
  return root;
}
