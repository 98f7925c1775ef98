import { withLocalGate } from "../local.js";
import type { GateError } from "../model/errors.js";
import { runPluginCommand } from "../plugins/cli-commands.js";
import { lacksTrustedCommit } from "./no-trusted-commit.js";
import { localOptions } from "./options.js";

/** Runs a command of the current repository's plugins. Throws `unknown` when there are none to ask. */
export function runPluginCommandHere(name: string, args: string[], unknown: GateError): Promise<number> {
  return withLocalGate(localOptions({}), ({ plugins }) => {
    if (plugins.commands.length === 0 && plugins.failures.length === 0) throw unknown;
    return runPluginCommand(plugins, name, args);
  }).catch((thrown: unknown) => {
    throw lacksTrustedCommit(thrown) ? unknown : thrown;
  });
}
