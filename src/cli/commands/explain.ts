import type { Command } from "commander";
import { itemNamed } from "../../gate-catalog.js";
import { redactAll } from "../../model/redact.js";
import { optionsSchemaOf, renderExplanation } from "../../render/explain.js";
import { renderJson } from "../../render/json.js";
import { type FormatFlag, summaryOf, textOrJson, withCatalog } from "../catalog.js";
import { type GateFlags, withGateOptions } from "../options.js";

export function register(program: Command): void {
  withGateOptions(program.command("explain").description("describe a validator, its settings here and its options"))
    .argument("<id>", "such as boundary:scope, or just scope")
    .addOption(textOrJson())
    .action((typed: string, flags: GateFlags & FormatFlag) =>
      withCatalog(flags, async (gate) => {
        const item = await itemNamed(gate, typed);
        process.stdout.write(
          flags.format === "json"
            ? renderJson(redactAll({ ...summaryOf(item), optionsSchema: await optionsSchemaOf(item) }, gate.redact))
            : gate.redact(await renderExplanation(item)),
        );
      }),
    );
}
