import { GateError } from "../model/errors.js";
import { didYouMean } from "../model/suggest.js";
import type { PluginHost } from "./host.js";

/** Runs `plugin:name`, or a bare name that only one plugin has. Gives its exit code. */
export async function runPluginCommand(host: PluginHost, name: string, args: string[]): Promise<number> {
  const matches = host.commands.filter(({ id, plugin }) => id === name || id === `${plugin}:${name}`);
  const [command, other] = matches;
  if (other) {
    const choices = matches.map(({ id }) => id).join(" or ");
    throw new GateError("ambiguous-command", `More than one plugin has the command ${name}.`, `Run ${choices}.`);
  }
  if (command) return command.run(args, (stream, text) => process[stream].write(text));
  const [failure] = host.failures;
  if (failure) {
    throw new GateError(failure.code, `No plugin that loaded has the command ${name}. ${failure.message}`, failure.fix);
  }
  const known = host.commands.map(({ id }) => id);
  const fix = "`steergate --help` lists the commands, and `steergate plugin list` those of plugins.";
  throw new GateError("unknown-command", `There is no command ${name}.${didYouMean(name, known)}`, fix);
}
