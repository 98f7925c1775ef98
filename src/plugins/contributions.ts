import type { Hook } from "../sdk/hook.js";
import { MIDDLEWARE_POINTS } from "../sdk/middleware.js";
import type { ExpectForm, JsonSchema, PluginCliCommand, PluginHost, PluginValidator } from "./host.js";
import type { Manifest } from "./manifest.js";
import { remoteValidator } from "./remote-validator.js";
import * as replies from "./replies.js";
import type { RunningPlugin } from "./running-plugin.js";

/** A plugin whose definition is known. If it has been disabled since, every call to it throws. */
export interface DefinedPlugin {
  running: RunningPlugin;
  manifest: Manifest;
  managed: boolean;
  authority?: number;
  /** Its file or package, and that one's bare name. */
  label: string;
  stem: string;
}

type Lists = Pick<
  PluginHost,
  "middleware" | "expectForms" | "taskSources" | "commands" | "hooks" | "opencode" | "tools" | "skills"
>;

export interface Contributions extends Lists {
  validators: readonly PluginValidator[];
}

/** Stand-ins for what a plugin defines, under names that hold the plugin's own. */
export function contributionsOf({ running, manifest, managed, authority, stem }: DefinedPlugin): Contributions {
  const plugin = manifest.name;
  const from = { plugin, managed, authority };
  const within = (name: string, separator: string): string => (name === plugin ? name : plugin + separator + name);
  const jsonSchema = async (request: "optionsSchema" | "argsSchema", index: number): Promise<JsonSchema> =>
    (await running.call(request, { index }, { what: "describing a schema" })) as JsonSchema;
  return {
    validators: manifest.validators.map((declared, index) => ({
      ...from,
      validator: remoteValidator(running, declared, index, manifest.env),
      optionsSchema: async () => declared.options && jsonSchema("optionsSchema", index),
      checkOptions: (options) => running.call("checkOptions", { index, options }, { what: "checking options" }),
    })),
    middleware: MIDDLEWARE_POINTS.filter((point) => point in manifest.middleware).map((point) => ({ ...from, point })),
    expectForms: Object.keys(manifest.expect).map((name) => ({
      ...from,
      id: `${plugin}/${name}`,
      judge: remoteExpectation(running, name),
    })),
    taskSources: manifest.taskSources.map(({ name }, index) => ({
      ...from,
      id: `${plugin}:${name}`,
      async read(pullRequest) {
        const options = { what: `task source ${name}`, reply: replies.taskContribution() };
        return (await running.call("task", { index, pullRequest }, options)) ?? {};
      },
    })),
    commands: manifest.commands.map(({ name, description }, index) => ({
      ...from,
      id: `${plugin}:${name}`,
      description,
      run: remoteCommand(running, name, index),
    })),
    hooks: manifest.hooks.map((declared, index) => ({ ...from, hook: remoteHook(running, declared, index) })),
    opencode: Object.keys(manifest.opencode).map((name) => ({
      ...from,
      name,
      call: (input, output) => running.call("opencode", { name, input, output }, { what: `opencode hook ${name}` }),
    })),
    tools: manifest.tools.map(({ id = stem, description }, index) => ({
      ...from,
      id: within(id, "_"),
      description,
      argsSchema: () => jsonSchema("argsSchema", index),
      execute: (args, signal) => running.call("tool", { index, args }, { what: `tool ${id}`, signal, unlimited: true }),
    })),
    skills: manifest.skills.map((skill) => ({ ...from, skill: { ...skill, name: within(skill.name, "-") } })),
  };
}

function remoteExpectation(running: RunningPlugin, name: string): ExpectForm {
  return async ({ stdout, stderr, exitCode }, argument) => {
    const input = { name, output: { stdout, stderr, exitCode }, argument };
    const reply = await running.call("expect", input, { what: `expect form ${name}`, reply: replies.expectation() });
    return typeof reply === "boolean" ? { passed: reply } : reply;
  };
}

function remoteCommand(running: RunningPlugin, name: string, index: number): PluginCliCommand["run"] {
  return async (args, print) => {
    running.onPrint = print;
    const options = { what: `command ${name}`, reply: replies.exitCode(), unlimited: true };
    return (await running.call("command", { index, args }, options)) ?? 0;
  };
}

function remoteHook(running: RunningPlugin, declared: Manifest["hooks"][number], index: number): Hook {
  const common = { id: `${running.name}:${declared.id}`, event: declared.event, matcher: declared.matcher };
  if (declared.command) return { ...common, command: declared.command };
  return {
    ...common,
    async run(event) {
      const options = { what: `hook ${declared.id}`, reply: replies.hookDecision() };
      return (await running.call("hook", { index, event }, options)) ?? undefined;
    },
  };
}
