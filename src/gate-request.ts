import type { Diff } from "./git/diff.js";
import type { Sides } from "./git/diff-tree.js";
import type { Range } from "./git/range.js";
import type { Repository } from "./git/repository.js";
import type { AttemptMemory } from "./model/attempt.js";
import type { GateError } from "./model/errors.js";
import type { Report, Result, Shard } from "./model/report.js";
import type { Task } from "./model/task.js";
import type { PolicyInputs } from "./policy/inputs.js";
import type { GitHubAccess } from "./sdk/github.js";
import type { Log } from "./sdk/validator.js";

/** Which change to judge, under which policy. */
export interface GateRequest {
  repository: Repository;
  range: Range;
  env: NodeJS.ProcessEnv;
  /** Tokens to redact and to keep from children, beyond the secret-looking variables of `env`. */
  secrets?: readonly string[];
  policy: PolicyInputs;
  /** Local runs may try out an uncommitted policy. */
  policyFrom?: "base" | "worktree";
  /** The caller may never need the change, so it is not read until asked for. */
  policyOnly?: boolean;
  /** What `bootIfLikely` said. The engine then loads later, so that the plugins reach the worker sooner. */
  workerBooted?: boolean;
  cacheDir?: string;
  log?: Log;
}

export interface RunRequest {
  task: Task;
  /** Runs just these ids, on or not, with what they need. */
  only?: readonly string[];
  /** Narrows the change to these exact paths. */
  paths?: readonly string[];
  /** Default: all of it, here. */
  part?: { mode: "execute"; shard: Shard } | { mode: "judge"; shardReports: readonly Report[] };
  /** Why no code of the change may run here. Selecting a validator that executes is then an error, before any runs. */
  refuseExec?: { reason: string; fix: string };
  /** Judges these commits in place of the gate's own. Validators that require more than git's objects are skipped. */
  replay?: Sides & { diff(): Promise<Diff> };
  /** A plugin's task source failed, so the task is incomplete. It is an `error` unless the change repairs that plugin. */
  taskFault?: GateError;
  github?: GitHubAccess;
  /** Set by callers that retry: the report then carries `memory`, and `outcomes` when there was a `previous`. */
  attempt?: { previous?: AttemptMemory };
  signal?: AbortSignal;
  onStart?(id: string): void;
  onResult?(result: Result): void;
}
