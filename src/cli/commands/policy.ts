import type { Command } from "commander";
import type { Gate } from "../../gate.js";
import { locationOf } from "../../model/finding.js";
import { redactAll } from "../../model/redact.js";
import { EXIT_CODES, type Notice } from "../../model/report.js";
import { count } from "../../model/text.js";
import { effectiveValues } from "../../policy/effective.js";
import { columns } from "../../render/explain.js";
import { renderJson } from "../../render/json.js";
import { managedLine } from "../../render/outline.js";
import { plain } from "../../render/safe-text.js";
import { painter, problemText } from "../../render/text.js";
import { type FormatFlag, textOrJson } from "../catalog.js";
import { type GateFlags, withGateOptions } from "../options.js";
import { redactEnvironment, wantsColor } from "../terminal.js";
import { withShownPolicy } from "../unmerged-policy.js";

type Flags = GateFlags & FormatFlag & { locked?: boolean };

export function register(program: Command): void {
  const policy = withGateOptions(program.command("policy").description("print each effective value, and who set it"))
    .option("--locked", "only the values that managed policy locks")
    .addOption(textOrJson())
    .action((flags: Flags) => withShownPolicy(flags, async (gate) => print(gate, flags)));
  policy
    .command("validate")
    .description("check an org's policy folder, or a repository's, before it is merged")
    .argument("[dir]", "the folder that holds policy.yml, managed.yml, managed-config.yml or .steergate", ".")
    .action(validate);
}

function print({ policy, redact }: Gate, { locked, format }: Flags): void {
  const shown = effectiveValues(policy).filter((value) => value.locked || !locked);
  const { stamp, values, notices } = redactAll({ stamp: policy.stamp, values: shown, notices: policy.notices }, redact);
  if (format === "json") {
    process.stdout.write(renderJson({ version: 1, policy: stamp, values, notices }));
    return;
  }
  const heading = [managedLine(stamp), stamp.policyUrl, stamp.policyMessage].filter(Boolean).join("\n");
  const rows = values.map(({ key, value, layer, place, locked }) => [
    key,
    typeof value === "string" && !/\n|^$/.test(value) ? value : JSON.stringify(value),
    layer,
    locked ? `${place} [LOCKED]` : place,
  ]);
  const table = rows.length > 0 ? columns([["KEY", "VALUE", "LAYER", "SET IN"], ...rows]) : "Nothing is locked.\n";
  process.stdout.write([heading && `${plain(heading)}\n`, table, notesText(notices)].filter(Boolean).join("\n"));
}

async function validate(folder: string): Promise<void> {
  const { validatePolicyFolder } = await import("../validate-policy.js");
  const { problems, notices, validators, rules } = redactAll(
    await validatePolicyFolder(folder, process.env),
    redactEnvironment,
  );
  const paint = painter(wantsColor(process.stderr));
  process.stdout.write(notesText(notices));
  for (const { message, fix } of problems) process.stderr.write(`${problemText(message, fix, paint)}\n`);
  if (problems.length > 0) process.exitCode = EXIT_CODES.error;
  else
    process.stdout.write(`The policy is valid: ${count(validators, "validator")}, ${count(rules, "rollout rule")}.\n`);
}

function notesText(notices: readonly Notice[]): string {
  return notices
    .map((notice) => `note: ${plain([locationOf(notice), notice.message].filter(Boolean).join(": "))}\n`)
    .join("");
}
