import { type Command, InvalidArgumentError, Option } from "commander";
import type { LocalOptions } from "../local.js";
import { splitCommas } from "../model/text.js";
import type { PolicyInputs } from "../policy/inputs.js";
import { terminalLog } from "./terminal.js";

export interface PolicyFlags {
  policyFrom?: "base" | "worktree";
  orgPolicy?: string;
  policyInline?: string;
  managedFile?: string;
}

export interface GateFlags extends PolicyFlags {
  directory?: string;
  base?: string;
  verbose?: boolean;
}

export function withPolicyOptions(command: Command): Command {
  return command
    .addOption(
      new Option(
        "--policy-from <source>",
        "read the policy from the base's tip (default), or try out the worktree's",
      ).choices(["base", "worktree"]),
    )
    .option("--org-policy <repo|dir>", "the org's policy: owner/repo[@ref] or a folder", notEmpty)
    .option("--policy-inline <yaml>", "policy to lay over the repository's")
    .option("--managed-file <file>", "a managed file that adds locks", notEmpty);
}

/** An unset variable in a script would otherwise drop the locks without a word. */
function notEmpty(value: string): string {
  if (value.trim() === "") throw new InvalidArgumentError("It is empty.");
  return value;
}

export function withGateOptions(command: Command): Command {
  command
    .option("-C, --directory <dir>", "run as if started in this folder")
    .option("--base <ref>", "the branch that the change is meant for (default: origin/HEAD, main or master)");
  return withPolicyOptions(command).option("--verbose", "show what plugins and validators log");
}

export function policyInputs({ orgPolicy, policyInline, managedFile }: PolicyFlags): PolicyInputs {
  return { orgPolicy, inline: policyInline, managedFile, local: true };
}

/** For commands that may not need the change: it is read only when asked for. */
export function localOptions(flags: GateFlags): LocalOptions {
  const { directory = ".", base, policyFrom, verbose } = flags;
  return {
    directory,
    base,
    policyFrom,
    policyOnly: true,
    env: process.env,
    policy: policyInputs(flags),
    log: terminalLog(verbose),
  };
}

export function authorOption(): Option {
  return new Option("--author <who>", "whose change it is, which sets the levels")
    .choices(["agent", "human"])
    .default("human");
}

/** For an option that may be given several times. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** The same, where one value may also hold several, as the Action's inputs do. */
export function collectList(value: string, earlier: string[] = []): string[] {
  const items = splitCommas(value);
  if (items.length === 0) throw new InvalidArgumentError("It is empty.");
  return [...earlier, ...items];
}
