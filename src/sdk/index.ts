import * as z from "zod";

export type { Change, ChangedFile } from "../model/change.js";
export type { Finding, Level, Side } from "../model/finding.js";
export type { Hunk, Line } from "../model/hunks.js";
export type { Category } from "../model/ids.js";
export type { Report, Result, Status, ValidatorResult, Verdict } from "../model/report.js";
export type * from "../model/syntax.js";
export type { Author, PullRequestFacts } from "../model/task.js";
export * from "./define.js";
export type * from "./github.js";
export type { Hook, HookDecision, HookEvent, HookMatcher, HookTool, OpencodeHooks } from "./hook.js";
export type { Middleware, MiddlewareInput, MiddlewareOutput, MiddlewarePoint } from "./middleware.js";
export type {
  CommandOutput,
  Expectation,
  Plugin,
  PluginCommand,
  PluginContext,
  SkillDefinition,
  TaskContribution,
  TaskSource,
} from "./plugin.js";
export type * from "./suites.js";
export type { Tool, ToolContext } from "./tool.js";
export type { ExecResult, Log, Requirement, Validator, ValidatorContext } from "./validator.js";
export { z };
