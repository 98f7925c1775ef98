import type { Command } from "commander";
import { examine } from "../../adopt/doctor/examine.js";
import { examinationText } from "../../adopt/doctor/text.js";
import { redactAll } from "../../model/redact.js";
import { EXIT_CODES } from "../../model/report.js";
import { renderJson } from "../../render/json.js";
import { painter } from "../../render/text.js";
import { type FormatFlag, textOrJson } from "../catalog.js";
import { type SetUpFlags, withSetUp, withSetUpOptions } from "../set-up-options.js";
import { redactEnvironment, wantsColor } from "../terminal.js";

const HELP = `
Takes GH_TOKEN or GITHUB_TOKEN, and changes nothing. Set STEER_TOKEN or ORG_POLICY_TOKEN to have that token tried.
Exits with 1 on a problem, 2 when it could not tell whether the gate binds, and otherwise 0.`;

export function register(program: Command): void {
  withSetUpOptions(
    program.command("doctor").description("say whether the gate binds, and what is wrong with its set-up"),
  )
    .addOption(textOrJson())
    .addHelpText("after", HELP)
    .action((flags: SetUpFlags & FormatFlag) =>
      withSetUp(flags, async (setUp) => {
        const found = redactAll(await examine(setUp, process.env), redactEnvironment);
        const hasProblem = found.checks.some(({ status }) => status === "problem");
        process.exitCode = EXIT_CODES[hasProblem ? "fail" : found.gate === "unknown" ? "error" : "pass"];
        process.stdout.write(
          flags.format === "json" ? renderJson(found) : examinationText(found, painter(wantsColor(process.stdout))),
        );
      }),
    );
}
