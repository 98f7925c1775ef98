import { setImmediate as nextTurn } from "node:timers/promises";
import { changeData } from "../model/change.js";
import type { Side } from "../model/finding.js";
import { checkResult, resultSchema } from "../sdk/checked.js";
import type { Validator, ValidatorContext } from "../sdk/validator.js";
import type { Manifest } from "./manifest.js";
import type { ContextData } from "./protocol.js";
import type { RunningPlugin } from "./running-plugin.js";
import type { Offers } from "./thread.js";

/** A validator that runs in its plugin's worker, under the time-out of its entry. */
export function remoteValidator(
  running: RunningPlugin,
  { id, category, description, env, requires }: Manifest["validators"][number],
  index: number,
  pluginEnv: readonly string[],
): Validator {
  return {
    id,
    category,
    description,
    env: [...new Set([...pluginEnv, ...env])],
    requires,
    async run(context) {
      const offers = offersOf(context);
      const input = { index, context: dataOf(context, Object.keys(offers)) };
      const options = { what: `validator ${id}`, offers, signal: context.signal, unlimited: true };
      // The schema is built while the worker runs.
      const [result] = await Promise.all([running.call("validate", input, options), nextTurn().then(resultSchema)]);
      return checkResult(result);
    },
  };
}

function offersOf(context: ValidatorContext): Offers {
  const { read, list, syntax } = context.change;
  const change = { read: onSide(read), list: onSide(list), syntax: onSide(syntax) };
  const services = { change, suites: context.suites, github: context.github };
  const methods = Object.entries(services).flatMap(([prefix, service = {}]) =>
    Object.entries(service as Offers).map(([name, method]) => [`${prefix}.${name}`, method.bind(service)]),
  );
  return {
    ...Object.fromEntries(methods),
    ...(context.exec && { exec: context.exec }),
    artifactsDir: () => context.artifactsDir,
    redact: (text: string) => context.redact(text),
    addSecret: (value: string) => context.addSecret(value),
  };
}

function onSide(reader: (side: Side, path: string) => unknown): typeof reader {
  return (side, path) => {
    if (side === "base" || side === "head") return reader(side, path);
    throw new Error(`The side must be "base" or "head", not ${JSON.stringify(side)}`);
  };
}

function dataOf(context: ValidatorContext, offers: string[]): ContextData {
  const { taskId, workspaceRoot, monorepoRoot, scope, scopeLimits, taskConfig, author, pullRequest } = context;
  const { policy, options, env, history, change } = context;
  const task = { taskId, scope, scopeLimits, taskConfig, author, pullRequest };
  return { ...task, workspaceRoot, monorepoRoot, policy, options, env, history, change: changeData(change), offers };
}
