import type { PullRequestFacts } from "./../model/task.js";
import type { Hook, OpencodeHooks } from "./hook.js";
import type { Awaitable, MiddlewareTable } from "./middleware.js";
import type { Tool } from "./tool.js";
import type { Log, Validator } from "./validator.js";
export interface PluginContext {
    readonly workspaceRoot: string;
    /** The variables that the plugin declared in `env`. */
    readonly env: Readonly<Record<string, string>>;
    readonly log: Log;
}
/** Run as `steergate PLUGIN:NAME`. What it prints reaches the terminal. */
export interface PluginCommand {
    name: string;
    description?: string;
    /** Returns the exit code; nothing means 0. */
    run(args: string[], context: PluginContext): Awaitable<number> | Awaitable<void>;
}
export interface CommandOutput {
    stdout: string;
    stderr: string;
    exitCode: number;
}
/** Judges a command's output for `expect: NAME:ARGUMENT`. */
export type Expectation = (output: CommandOutput, argument: string) => Awaitable<boolean | {
    passed: boolean;
    summary?: string;
}>;
/** What a tracker adds to a pull request's task. */
export interface TaskContribution {
    /** Ids, as `validator:` labels would give them. */
    validators?: string[];
    /** Globs or scope names, as `scope:` labels would give them. */
    scope?: string[];
    /** Reaches validators as `taskConfig`. */
    config?: Record<string, unknown>;
}
export interface TaskSource {
    name: string;
    /** Returns nothing when it knows of no task. A throw makes the run an error. */
    read(pullRequest: PullRequestFacts, context: PluginContext): Awaitable<TaskContribution | undefined>;
}
export interface SkillDefinition {
    name: string;
    description: string;
    /** Only attached to steers: never listed or installed. */
    hidden?: boolean;
    /** The ids of the validators whose steers carry it. */
    validators?: readonly string[];
    /** Markdown. */
    body: string;
}
export interface Plugin<Options extends readonly unknown[] = readonly unknown[]> {
    /** Lower case, with digits and hyphens. It namespaces the plugin's commands, hooks, tools and skills. */
    name: string;
    version?: string;
    description?: string;
    /** The variables that it may read. With its validators' own, they are all that `process.env` holds. */
    env?: readonly string[];
    init?: (context: PluginContext) => Awaitable<void>;
    dispose?: () => Awaitable<void>;
    validators?: {
        readonly [Index in keyof Options]: Validator<Options[Index]>;
    };
    middleware?: MiddlewareTable;
    commands?: readonly PluginCommand[];
    expect?: Readonly<Record<string, Expectation>>;
    taskSources?: readonly TaskSource[];
    hooks?: readonly Hook[];
    opencode?: OpencodeHooks;
    tools?: readonly Tool[];
    skills?: readonly SkillDefinition[];
}
export declare function definePlugin<const Options extends readonly unknown[]>(plugin: Plugin<Options>): Plugin<Options>;
