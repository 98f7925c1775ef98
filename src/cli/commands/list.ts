import type { Command } from "commander";
import { GateError } from "../../model/errors.js";
import { redactAll } from "../../model/redact.js";
import { renderList } from "../../render/explain.js";
import { renderJson } from "../../render/json.js";
import { type FormatFlag, summaryOf, textOrJson, withCatalog } from "../catalog.js";
import { type GateFlags, withGateOptions } from "../options.js";

export function register(program: Command): void {
  withGateOptions(program.command("list").description("list the validators, and what the policy makes of each"))
    .addOption(textOrJson())
    .action((flags: GateFlags & FormatFlag) =>
      withCatalog(flags, async (gate) => {
        const items = await gate.catalog();
        const json = (): string => renderJson(redactAll(items.map(summaryOf), gate.redact));
        process.stdout.write(flags.format === "json" ? json() : gate.redact(renderList(items)));
        const [failure] = gate.plugins.failures;
        if (failure) throw new GateError(failure.code, failure.message, failure.fix);
      }),
    );
}
