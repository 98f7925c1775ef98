import type { FunctionHook } from "../../sdk/hook.js";
import type { Plugin, PluginContext } from "../../sdk/plugin.js";
import type { Validator } from "../../sdk/validator.js";
import type { Requests } from "../protocol.js";
import type { Call } from "./call.js";
import { remoteContext } from "./context.js";
import { importDefinition, outline } from "./definition.js";
import { runMiddleware } from "./middleware.js";
import type { Output } from "./output.js";

export type Handlers = { [Name in keyof Requests]: (input: Requests[Name], call: Call) => unknown };

/** The gate asks only for what it found in the definition. */
function at<Item>(items: readonly Item[] | undefined, index: number): Item {
  return items?.[index] as Item;
}

/** The schema parses by itself. A second copy of zod is loaded only for options that it refuses. */
async function optionsFor(validator: Validator, given: unknown): Promise<unknown> {
  if (!validator.options) return given;
  const parsed = await validator.options["~standard"].validate(given);
  return parsed.issues ? (await import("../../sdk/checked.js")).checkOptions(validator, given) : parsed.value;
}

export function createHandlers({ log, printing }: Output): Handlers {
  let plugin: Plugin;
  let context: PluginContext;
  return {
    async load(request) {
      plugin = (await importDefinition(request)) as Plugin;
      return outline(plugin);
    },
    async init({ workspaceRoot, env }) {
      Object.assign(process.env, env);
      context = { workspaceRoot, env, log };
      await plugin.init?.(context);
    },
    async dispose() {
      await plugin.dispose?.();
    },
    async validate({ index, context: data }, call) {
      const validator = at(plugin.validators, index);
      const options = await optionsFor(validator, data.options);
      return validator.run(remoteContext({ ...data, options }, call, log));
    },
    async checkOptions({ index, options }) {
      await optionsFor(at(plugin.validators, index), options);
    },
    async optionsSchema({ index }) {
      const { options } = at(plugin.validators, index);
      return options && (await import("./schemas.js")).jsonSchemaOf(options);
    },
    middleware: ({ point, input }, call) => runMiddleware(plugin, point, input, call),
    command: ({ index, args }) => printing<unknown>(() => at(plugin.commands, index).run(args, context)),
    expect: ({ name, output, argument }) => plugin.expect?.[name]?.(output, argument),
    task: ({ index, pullRequest }) => at(plugin.taskSources, index).read(pullRequest, context),
    hook: ({ index, event }) => (at(plugin.hooks, index) as FunctionHook).run(event),
    async opencode({ name, input, output }) {
      await plugin.opencode?.[name]?.(input, output);
      return output;
    },
    async tool({ index, args }, { signal }) {
      const tool = at(plugin.tools, index);
      const { argsOf, checkArgs } = await import("./schemas.js");
      const checked = checkArgs(argsOf(tool), args);
      signal.throwIfAborted();
      const output = await tool.execute(checked, { workspaceRoot: context.workspaceRoot, signal, log });
      return typeof output === "string" ? output : (JSON.stringify(output, null, 2) ?? "");
    },
    async argsSchema({ index }) {
      const { argsOf, jsonSchemaOf } = await import("./schemas.js");
      return jsonSchemaOf(argsOf(at(plugin.tools, index)));
    },
  };
}
