import type { Command } from "commander";
import { gateFaults } from "../../action/workflow-steps.js";
import { labelKey, labelsFor, MAX_LABEL } from "../../adopt/labels.js";
import type { SetUp } from "../../adopt/set-up.js";
import { createLabel, labelNames } from "../../github/labels.js";
import { GateError } from "../../model/errors.js";
import { plain } from "../../render/safe-text.js";
import { type SetUpFlags, withSetUp, withSetUpOptions } from "../set-up-options.js";
import { redactEnvironment } from "../terminal.js";

interface LabelFlags extends SetUpFlags {
  all?: boolean;
  dryRun?: boolean;
}

export function register(program: Command): void {
  withSetUpOptions(program.command("labels").description("create the labels that the policy gives a meaning"))
    .option("--all", "one for every validator, not only for those that wait to be asked for")
    .option("--dry-run", "list them, and create none")
    .addHelpText("after", "\nTakes GH_TOKEN or GITHUB_TOKEN. Labels that exist are left as they are.")
    .action((flags: LabelFlags) => withSetUp(flags, (setUp) => createLabels(setUp, flags)));
}

function say(what: string, text: string): void {
  process.stdout.write(plain(redactEnvironment(`${what.padEnd(12)} ${text}\n`)));
}

async function createLabels(setUp: SetUp, { all = false, dryRun = false }: LabelFlags): Promise<void> {
  const rules = await setUp.rules();
  if (rules.partial) say("note", "Plugins that are not merged were not started. `--policy-from worktree` starts them.");
  for (const fault of gateFaults(setUp.workflows)) say("note", `${fault} Any policy that it passes was left out.`);
  const existing = new Set((await existingLabels(setUp, dryRun)).map(labelKey));
  for (const label of labelsFor(rules, all)) {
    const { name } = label;
    if (existing.has(labelKey(name))) say("exists", name);
    else if ([...name].length > MAX_LABEL) {
      say("too long", `${name}: GitHub allows ${MAX_LABEL} characters. Give it a shorter name in the policy.`);
      process.exitCode = 1;
    } else {
      if (!dryRun) await createLabel(setUp.client(), label);
      existing.add(labelKey(name));
      say(dryRun ? "would create" : "created", name);
    }
  }
}

async function existingLabels(setUp: SetUp, dryRun: boolean): Promise<string[]> {
  try {
    return await labelNames(setUp.client());
  } catch (thrown) {
    if (!(dryRun && thrown instanceof GateError && ["no-token", "bad-repository"].includes(thrown.code))) throw thrown;
    say("note", `Some of these may exist already. ${thrown.message}`);
    return [];
  }
}
