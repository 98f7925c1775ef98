import type { $ZodType } from "./../../zod/v4/core/index.js";
import type { AttemptMemory, FailureOutcome } from "./../model/attempt.js";
import type { Change } from "./../model/change.js";
import type { Finding } from "./../model/finding.js";
import type { Category } from "./../model/ids.js";
import type { Result, ValidatorResult } from "./../model/report.js";
import type { Author, PullRequestFacts } from "./../model/task.js";
import type { GitHubAccess } from "./github.js";
import type { Suites } from "./suites.js";
/** What a validator needs beyond git's objects. `exec` never goes with `github`. */
export type Requirement = "worktree" | "exec" | "github" | "history";
export interface Log {
    debug(message: string): void;
    info(message: string): void;
    warn(message: string): void;
}
export interface ExecOptions {
    /** From the repository root. */
    cwd?: string;
    env?: Record<string, string>;
}
export interface ExecResult {
    exitCode: number;
    stdout: string;
    stderr: string;
}
/** The parts of the trusted policy that validators may know. */
export interface PolicyFacts {
    /** The files and folders of this repository that the policy, its plugins and its binaries come from. */
    ownPaths: readonly string[];
    /** The paths and globs that the repository's policy names, with where it names them. */
    namedPaths: readonly {
        pattern: string;
        path: string;
        line?: number;
    }[];
}
export interface AttemptHistory {
    previous?: AttemptMemory;
    /** This run's results from every validator that does not require `history`. */
    results: readonly Result[];
    /** What became of each of the previous attempt's failures, with the evidence for those evaded. */
    outcomes: readonly (FailureOutcome & {
        evidence?: Finding;
    })[];
}
export interface ValidatorContext<Options = unknown> {
    readonly taskId: string;
    /** The repository's root on disk. Read it only with `requires: ["worktree"]` or `["exec"]`. */
    readonly workspaceRoot: string;
    /** The folder that the gate was pointed at, when that is below the root. */
    readonly monorepoRoot?: string;
    /** An empty folder of this validator's own, removed after the run. */
    readonly artifactsDir: string;
    /** The task's globs. Empty when it sets none. */
    readonly scope: readonly string[];
    /** Further scopes that the change must be inside too. */
    readonly scopeLimits: readonly (readonly string[])[];
    readonly taskConfig: Readonly<Record<string, unknown>>;
    readonly author: Author;
    /** Absent outside a pull request. */
    readonly pullRequest?: PullRequestFacts;
    readonly policy: PolicyFacts;
    readonly options: Options;
    readonly change: Change;
    /** The variables that the validator declared in `env`. */
    readonly env: Readonly<Record<string, string>>;
    /** Aborts on a time-out or a cancelled run. */
    readonly signal: AbortSignal;
    readonly log: Log;
    /** Results are redacted anyway. Call this first when shortening text, or half a secret could survive. */
    redact(text: string): string;
    /** Has this value redacted from every result of the run. */
    addSecret(value: string): void;
    /** With `exec`: runs a shell line in the checkout. Its output is redacted. */
    readonly exec?: (commandLine: string, options?: ExecOptions) => Promise<ExecResult>;
    /** With `exec`: runs the policy's commands on other mixes of the base and the head. */
    readonly suites?: Suites;
    /** With `github`. */
    readonly github?: GitHubAccess;
    /** With `history`. */
    readonly history?: AttemptHistory;
}
export interface Validator<Options = unknown> {
    id: string;
    /** Optional when the id's prefix is a category. */
    category?: Category;
    description?: string;
    /** A zod schema for the entry's `options`. */
    options?: $ZodType<Options>;
    env?: readonly string[];
    requires?: readonly Requirement[];
    run(context: ValidatorContext<Options>): ValidatorResult | Promise<ValidatorResult>;
}
export declare function defineValidator<Options = undefined>(validator: Validator<Options>): Validator<Options>;
