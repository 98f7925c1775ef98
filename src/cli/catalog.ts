import { Option } from "commander";
import { BUILTINS } from "../../validators/index.js";
import type { CatalogItem, Gate } from "../gate.js";
import { createRedactor } from "../model/redact.js";
import { NO_PLUGINS } from "../plugins/host.js";
import { folderSource } from "../policy/folder-source.js";
import { loadPolicy } from "../policy/load.js";
import { Scratch } from "../process/scratch.js";
import { Registry } from "../run/registry.js";
import { lacksTrustedCommit } from "./no-trusted-commit.js";
import type { GateFlags } from "./options.js";
import { withShownPolicy } from "./unmerged-policy.js";

type Catalog = Pick<Gate, "catalog" | "plugins" | "redact">;

export interface FormatFlag {
  format: "text" | "json";
}

export function textOrJson(): Option {
  return new Option("--format <format>", "how to print it").choices(["text", "json"]).default("text");
}

/** A catalog item as plain data. */
export function summaryOf({ id, origin, definedIn, validator, entry, problem }: CatalogItem): object {
  return {
    id,
    origin,
    definedIn,
    description: validator?.description,
    requires: validator?.requires ?? [],
    entry,
    problem,
  };
}

/** The built-ins can be read about anywhere: with no flag and no commit to take a policy from, the defaults stand in. */
export async function withCatalog(flags: GateFlags & FormatFlag, use: (gate: Catalog) => Promise<void>): Promise<void> {
  try {
    await withShownPolicy(flags, use);
  } catch (thrown) {
    const { format: _format, ...given } = flags;
    if (!lacksTrustedCommit(thrown) || Object.keys(given).length > 0) throw thrown;
    process.stderr.write("There is no base branch here to read a policy from, so these are the defaults.\n");
    const scratch = new Scratch();
    const empty = scratch.folder("empty");
    const request = { repository: folderSource(empty, scratch), inputs: {}, env: {}, scratch, machineFolder: empty };
    const registry = new Registry(await loadPolicy(request), NO_PLUGINS, BUILTINS);
    await use({ catalog: () => registry.catalog(), plugins: NO_PLUGINS, redact: createRedactor([]) }).finally(() =>
      scratch.remove(),
    );
  }
}
