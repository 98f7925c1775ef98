import { type Command, Option } from "commander";
import { withClone } from "../../adopt/clone.js";
import { planOrg } from "../../adopt/init/org.js";
import { checkAction, PLACEHOLDER } from "../../adopt/init/pins.js";
import { type Plan, planText, writePlan } from "../../adopt/init/plan.js";
import { CHECKS, type InitOptions, planRepository } from "../../adopt/init/repository.js";
import { plain } from "../../render/safe-text.js";
import { redactEnvironment } from "../terminal.js";

interface InitFlags extends Omit<InitOptions, "env"> {
  directory?: string;
  org?: string | true;
  dryRun?: boolean;
}

export function register(program: Command): void {
  const checks = "besides the preset: the project's commands, the results of your CI, or nothing";
  program
    .command("init")
    .description("write a policy and a workflow for this repository; nothing is overwritten")
    .option("-C, --directory <dir>", "run as if started in this folder")
    .option("--action <owner/repo@ref>", "where workflows find Steergate", PLACEHOLDER)
    .addOption(new Option("--checks <kind>", checks).choices(CHECKS).default("commands").conflicts("org"))
    .option("--no-refresh", "leave out the workflow that reacts to comments and labels, and runs hourly")
    .option("--org [owner/repo]", "scaffold an org's policy repository instead (default name: origin's)")
    .option("--dry-run", "print the files, and write none")
    .action(async (flags: InitFlags) => {
      checkAction(flags.action);
      const plan = await planFor(flags);
      if (!flags.dryRun) writePlan(plan);
      process.stdout.write(plain(redactEnvironment(planText(plan, flags.dryRun === true))));
    });
}

function planFor({ directory = ".", org, ...flags }: InitFlags): Promise<Plan> {
  const options = { ...flags, env: process.env };
  if (org !== undefined) return planOrg(directory, org === true ? undefined : org, options);
  return withClone(directory, options.env, (repository, scratch) => planRepository(repository, options, scratch));
}
