import type { MessagePort } from "node:worker_threads";
import type { ChangeData } from "../model/change.js";
import type { PullRequestFacts } from "../model/task.js";
import type { HookEvent } from "../sdk/hook.js";
import type { MiddlewarePoint } from "../sdk/middleware.js";
import type { CommandOutput } from "../sdk/plugin.js";
import type { Log, ValidatorContext } from "../sdk/validator.js";

/** What stands for a function and for a zod schema in the outline of a definition. */
export const FUNCTION = "\0function";
export const SCHEMA = "\0schema";

export type Stream = "stdout" | "stderr";

export interface WorkerData {
  /** Carries the questions that the worker blocks on. */
  port: MessagePort;
  /** Set to 1 once the answer is on the port. */
  answered: Int32Array;
  /** Its plugin is likely to import `z`. */
  withZod: boolean;
  codeFolder?: string;
}

/** A thrown value as plain data. `code`, `fix` and `plugins` come from a GateError. */
export interface Thrown {
  message: string;
  name?: string;
  stack?: string;
  code?: string;
  fix?: string;
  plugins?: string[];
}

export type Outcome = { value: unknown } | { thrown: Thrown };

/** A validator's context, less what must be asked of the gate. */
export interface ContextData
  extends Pick<
    ValidatorContext,
    | "taskId"
    | "workspaceRoot"
    | "monorepoRoot"
    | "scope"
    | "scopeLimits"
    | "taskConfig"
    | "author"
    | "pullRequest"
    | "policy"
    | "options"
    | "env"
    | "history"
  > {
  change: ChangeData;
  /** What it may ask, such as `exec` or `github.checks`. */
  offers: string[];
}

/** What the gate asks of a plugin. Contributions are named by their index in the definition. */
export interface Requests {
  /** `imported`: it was only found, and another plugin imports it. */
  load: { url: string; stem: string; imported: boolean };
  init: { workspaceRoot: string; env: Record<string, string> };
  dispose: undefined;
  validate: { index: number; context: ContextData };
  checkOptions: { index: number; options: unknown };
  optionsSchema: { index: number };
  middleware: { point: MiddlewarePoint; input: unknown };
  command: { index: number; args: string[] };
  expect: { name: string; output: CommandOutput; argument: string };
  task: { index: number; pullRequest: PullRequestFacts };
  hook: { index: number; event: HookEvent };
  opencode: { name: string; input: unknown; output: unknown };
  tool: { index: number; args: unknown };
  argsSchema: { index: number };
}

export interface WorkerSide {
  request(call: number, name: keyof Requests, input: unknown): Promise<Outcome>;
  /** An answer shows that the worker is not stuck. */
  abort(call: number): void;
}

export interface GateSide {
  /** Calls one of the functions that the gate offered with that call. */
  ask(call: number, name: string, args: unknown[]): Promise<Outcome>;
  log(level: keyof Log, message: string): void;
  print(stream: Stream, text: string): void;
}

export type Question = Parameters<GateSide["ask"]>;
