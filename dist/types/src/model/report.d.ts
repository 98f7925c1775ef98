import type { AttemptMemory, FailureOutcome, SuiteReport } from "./attempt.js";
import type { Problem } from "./errors.js";
import type { Finding, Level, ReportedFinding } from "./finding.js";
import type { Author } from "./task.js";
/** Ordered from the mildest: the last one present wins. */
export declare const VERDICTS: readonly ["pass", "review", "fail", "error"];
export type Verdict = (typeof VERDICTS)[number];
export type Status = Verdict | "warn" | "skipped";
export declare const EXIT_CODES: Record<Verdict, number>;
/** What a validator returns. */
export interface ValidatorResult {
    id?: string;
    passed: boolean;
    summary: string;
    details?: string;
    findings?: Finding[];
}
export interface WaivedFinding extends ReportedFinding {
    by: string;
    reason: string;
}
export interface Result {
    id: string;
    status: Status;
    summary: string;
    details?: string;
    findings: ReportedFinding[];
    durationMs: number;
    skipReason?: string;
    /** It was skipped because this validator, which it needs, did not pass. */
    heldUpBy?: string;
    /** On `error`. The report's `errors` lists it too. */
    problem?: Problem;
    /** Stands for the whole result when it blocks with no findings, so that it can be waived and tracked. */
    fingerprint?: string;
    waived?: WaivedFinding[];
    /** The status that it would have had, but for a report-only rollout stage. */
    wouldBe?: Level | "error";
    /** It ran the change's code, so it belongs to the `execute` job. */
    executed?: boolean;
    /** Locked by managed policy. */
    managed?: boolean;
}
/** Who manages the policy, and exactly which policy was applied. */
export interface PolicyStamp {
    digest: string;
    trustedCommit?: string;
    org?: {
        source: string;
        commit?: string;
    };
    managedBy?: string;
    policyVersion?: string;
    policyUrl?: string;
    policyMessage?: string;
}
/** Something that people should know and that does not block, such as an ignored override. */
export interface Notice {
    code: string;
    message: string;
    path?: string;
    line?: number;
}
export interface PluginEvent {
    type: "plugin.loaded" | "plugin.failed" | "plugin.disposed" | "plugin.error";
    plugin: string;
    message?: string;
}
/** Every string in a report has been redacted. */
export interface Report {
    version: 1;
    verdict: Verdict;
    /** Commit ids; empty when they could not be resolved. */
    base: string;
    head: string;
    /** The worktree was judged, and `head` is the commit that it stands on. */
    worktree?: boolean;
    author?: Author;
    changedFiles?: number;
    results: Result[];
    errors: Problem[];
    notices?: Notice[];
    policy?: PolicyStamp;
    task?: {
        id: string;
        digest: string;
        validators: string[];
        scope: string[];
    };
    pluginEvents?: PluginEvent[];
    /** Set on the partial report of an `execute` job. */
    shard?: Shard;
    /** By validator id, on that report too, so that `judge` can tell that a test which failed before has run. */
    suites?: Record<string, SuiteReport>;
    /** What became of each failure of the previous attempt. */
    outcomes?: FailureOutcome[];
    /** What the next attempt must be given to work out its `outcomes`. */
    memory?: AttemptMemory;
}
export interface Shard {
    /** 1-based. */
    index: number;
    count: number;
}
export declare function blocks(status: Status): boolean;
export declare function verdictOf(results: readonly Result[], errors: readonly Problem[]): Verdict;
/** The report of a run that could not get as far as its validators. */
export declare function errorReport(errors: Problem[], base?: string, head?: string): Report;
