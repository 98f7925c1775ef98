import type { RunRequest } from "../gate-request.js";
import type { Account, Forge, PullRequest } from "../model/forge.js";
import type { Report } from "../model/report.js";
import type { Task } from "../model/task.js";
import type { PluginHost } from "../plugins/host.js";
import type { Policy } from "../policy/types.js";

export interface Clock {
  now(): number;
  sleep(ms: number): Promise<void>;
}

/** What the loop uses of an open gate. */
export interface LoopGate {
  policy: Policy;
  plugins: PluginHost;
  redact(text: string): string;
  run(request: RunRequest): Promise<Report>;
}

/** A pull request, and one of the gates on it. */
export interface PullContext {
  /** Under `token`. */
  forge: Forge;
  /** Under `steer-token`. */
  steerForge?: Forge;
  /** Read live, not taken from the event. */
  pull: PullRequest;
  /** The pull request's head when this run was started. */
  head: string;
  /** Tells apart several gates on one pull request. Default: `default`. */
  name?: string;
  /** The path of the workflow file that runs this gate, for `refresh` to run again. */
  workflow?: string;
  runUrl?: string;
  clock?: Clock;
}

export interface LoopRequest extends PullContext {
  gate: LoopGate;
  /** The sender of a `synchronize` event. */
  pushedBy?: Account;
  /** The sender of an `edited` event that changed the body, with the body as that event has it. */
  edit?: { by: Account; before: string; after: string };
  /** What the step's inputs add to the task. */
  inputs?: Partial<Pick<Task, "validators" | "scope" | "scopeLimits">>;
  run?: Omit<RunRequest, "task" | "attempt">;
  /** For `execute` jobs and merge groups: judges with the pull request's task and waivers, and writes nothing. */
  readOnly?: boolean;
}

export interface LoopResult {
  report: Report;
  /** How many steers the pull request has had. */
  attempt: number;
  /** This run sent one. */
  steered: boolean;
  /** What happens next, as Markdown, for the job summary. */
  next?: string;
  /** Writes that failed, and the like. They never change the verdict. Plain text. */
  warnings: string[];
}

export type RefreshCause =
  | { kind: "comment"; pull: number }
  | { kind: "issue-label"; issue: number; label: string }
  | { kind: "schedule" }
  /** A gate's run ended. `report` is its artifact, which is published when the pull request is a fork's. */
  | { kind: "workflow-run"; head: string; workflow: string; runUrl?: string; report?: Report };

export interface RefreshRequest extends Pick<PullContext, "forge" | "steerForge" | "name" | "clock"> {
  /** Opened on the default branch. Nothing is run through it. */
  gate: Omit<LoopGate, "run">;
  cause: RefreshCause;
  /** The paths of the workflow files that run the gate, for pull requests with no history to name one. */
  workflows?: readonly string[];
}

export interface RefreshResult {
  /** What was done, a line each. Plain text. */
  done: string[];
  /** What should have been done and was not. */
  warnings: string[];
}
