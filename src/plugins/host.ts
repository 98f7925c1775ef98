import type { Problem } from "../model/errors.js";
import type { PluginEvent } from "../model/report.js";
import type { PullRequestFacts } from "../model/task.js";
import type { PluginRef } from "../policy/types.js";
import type { Hook } from "../sdk/hook.js";
import type { MiddlewareInput, MiddlewareOutput, MiddlewarePoint } from "../sdk/middleware.js";
import type { CommandOutput, SkillDefinition, TaskContribution } from "../sdk/plugin.js";
import type { Validator } from "../sdk/validator.js";

export type JsonSchema = Record<string, unknown>;

/** Who named a plugin, or sealed the validator that a step belongs to. */
export interface Rank {
  /** The org or the machine did. */
  managed?: boolean;
  authority?: number;
  /** A higher authority that must not touch it all the same. */
  closedTo?: number;
}

/** 0 for the repository. */
export function rankOf({ managed, authority = 1 }: Rank): number {
  return managed ? authority : 0;
}

/** Whether code of one rank may implement, wrap or judge a step. */
export function reaches(code: Rank, step: Rank): boolean {
  return rankOf(code) >= rankOf(step) && rankOf(code) !== step.closedTo;
}

/** A plugin's file or package. */
export function labelOf(ref: PluginRef): string {
  return ref.kind === "file" ? ref.label : `${ref.name}@${ref.version}`;
}

/** Whether a change to the repository can edit it. */
export function isInRepository(ref: PluginRef): ref is PluginRef & { kind: "file" } {
  return ref.kind === "file" && ref.label === ref.path;
}

/** Which plugin contributed something. */
export interface Contribution extends Rank {
  plugin: string;
  managed: boolean;
}

export interface PluginValidator extends Contribution {
  /** Runs in the plugin's worker, which checks its options itself. */
  validator: Validator;
  /** What its options look like, when it declares any. */
  optionsSchema(): Promise<JsonSchema | undefined>;
  /** Throws GateError for options that a run would refuse. */
  checkOptions(options: unknown): Promise<unknown>;
}

export interface PluginTaskSource extends Contribution {
  /** `plugin:name`. */
  id: string;
  /** Empty when it knows of no task. Throws GateError. */
  read(pullRequest: PullRequestFacts): Promise<TaskContribution>;
}

export interface PluginCliCommand extends Contribution {
  /** `plugin:name`. */
  id: string;
  description?: string;
  /** Gives the exit code. Throws GateError. */
  run(args: string[], print: (stream: "stdout" | "stderr", text: string) => void): Promise<number>;
}

export interface PluginHook extends Contribution {
  /** Its id is `plugin:id`. A function hook's `run` checks its reply, has a time limit and throws GateError. */
  hook: Hook;
}

export interface PluginOpencodeHook extends Contribution {
  /** opencode's own name for it, such as `chat.params`. */
  name: string;
  /** Takes plain data, and gives back `output` as the hook left it. Throws GateError. */
  call(input: unknown, output: unknown): Promise<unknown>;
}

export interface PluginTool extends Contribution {
  /** `plugin_id`, or just the plugin's name when the two are the same. */
  id: string;
  description: string;
  argsSchema(): Promise<JsonSchema>;
  /** Checks the arguments and gives the tool's whole output. Throws GateError. */
  execute(args: unknown, signal?: AbortSignal): Promise<string>;
}

export interface PluginSkill extends Contribution {
  /** Its name is `plugin-name`, or just the plugin's name when the two are the same. */
  skill: SkillDefinition;
}

/** The loaded plugins of one gate. In every list, higher ranks come first. */
export interface PluginHost {
  /** By id. An org's or machine's definition comes before the repository's. */
  readonly validators: ReadonlyMap<string, readonly PluginValidator[]>;
  /** The file or package of each, by its name. */
  readonly labels: ReadonlyMap<string, string>;
  /** The repository's files that its plugins import or read by name. */
  readonly files: readonly string[];
  /** Plugins that could not be loaded. What they would have checked is unknown, so each is an error of the run. */
  readonly failures: readonly Problem[];
  /** Plugins whose `init` failed. Only what relies on one is an error. */
  readonly unstarted: readonly Problem[];
  /** Grows as things happen, up to `dispose`. */
  readonly events: readonly PluginEvent[];
  readonly middleware: readonly (Contribution & { point: MiddlewarePoint })[];
  /** Each id is `plugin/name`. */
  readonly expectForms: readonly (Contribution & { id: string; judge: ExpectForm })[];
  readonly taskSources: readonly PluginTaskSource[];
  readonly commands: readonly PluginCliCommand[];
  readonly hooks: readonly PluginHook[];
  readonly opencode: readonly PluginOpencodeHook[];
  readonly tools: readonly PluginTool[];
  readonly skills: readonly PluginSkill[];
  /** Passes `input` through the point's middleware, with `core` at the end. */
  through<Point extends MiddlewarePoint>(
    point: Point,
    input: MiddlewareInput<Point>,
    core: (input: MiddlewareInput<Point>) => Promise<MiddlewareOutput<Point>>,
    options?: Rank & { signal?: AbortSignal },
  ): Promise<MiddlewareOutput<Point>>;
  /** A plugin's `expect` form, by the name before its colon: `plugin/name`, or `name` when only one has it. */
  expectForm(name: string, options: Rank): ExpectForm | undefined;
  dispose(): Promise<void>;
}

export type ExpectForm = (output: CommandOutput, argument: string) => Promise<{ passed: boolean; summary?: string }>;

export const NO_PLUGINS: PluginHost = {
  validators: new Map(),
  labels: new Map(),
  files: [],
  failures: [],
  unstarted: [],
  events: [],
  middleware: [],
  expectForms: [],
  taskSources: [],
  commands: [],
  hooks: [],
  opencode: [],
  tools: [],
  skills: [],
  through: (_point, input, core) => core(input),
  expectForm: () => undefined,
  dispose: async () => {},
};
