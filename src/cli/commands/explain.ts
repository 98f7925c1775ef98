import type { Command } from "commander";
import { withLocalGate } from "../../local.js";
import { GateError } from "../../model/errors.js";
import { parseId, splitId } from "../../model/ids.js";
import { redactAll } from "../../model/redact.js";
import { didYouMean } from "../../model/suggest.js";
import { optionsSchemaOf, renderExplanation } from "../../render/explain.js";
import { renderJson } from "../../render/json.js";
import { type FormatFlag, summaryOf, textOrJson } from "../catalog.js";
import { type GateFlags, localOptions, withGateOptions } from "../options.js";

export function register(program: Command): void {
  withGateOptions(program.command("explain").description("describe a validator, its settings here and its options"))
    .argument("<id>", "such as boundary:scope, or just scope")
    .addOption(textOrJson())
    .action((typed: string, flags: GateFlags & FormatFlag) =>
      withLocalGate(localOptions(flags), async (gate) => {
        const items = await gate.catalog();
        const [named, another] = items.filter(({ id }) => splitId(id).name === typed.toLowerCase());
        const id = named && !another ? named.id : parseId(typed, "explain");
        const item = items.find((candidate) => candidate.id === id);
        if (!item) {
          const message = `No validator has the id ${id}.${didYouMean(
            id,
            items.map((known) => known.id),
          )}`;
          throw new GateError(
            "unknown-id",
            message,
            gate.plugins.failures[0]?.message ?? "`steergate list` shows the ids.",
          );
        }
        if (item.problem) throw new GateError(item.problem.code, item.problem.message, item.problem.fix);
        process.stdout.write(
          flags.format === "json"
            ? renderJson(redactAll({ ...summaryOf(item), optionsSchema: await optionsSchemaOf(item) }, gate.redact))
            : gate.redact(await renderExplanation(item)),
        );
      }),
    );
}
