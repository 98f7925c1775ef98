/** A check run, a commit status or an Actions job, in one shape. */
export interface Check {
    name: string;
    /** `passed` includes neutral and skipped, as it does for a required check. */
    state: "pending" | "passed" | "failed";
    /** GitHub's own word, such as `timed_out`, `cancelled` or `queued`. */
    detail: string;
    /** The app that reported it, or `status` for a commit status. */
    source: string;
    /** The check run's id, which is also the job's. A commit status has none. */
    id?: number;
    /** Set when it is a GitHub Actions job. */
    runId?: number;
    url?: string;
    /** The check's own one-line summary. */
    description?: string;
}
export interface CheckAnnotation {
    path?: string;
    line?: number;
    endLine?: number;
    message: string;
}
/** Why a check failed, as far as the token may see. */
export interface CheckFailure {
    annotations: CheckAnnotation[];
    /** The name of the job's first failed step. */
    step?: string;
    /** That step's part of the job's log, without timestamps. */
    log?: string;
    /** The workflow run's attempt that produced it, from 1. */
    attempt?: number;
}
export interface Review {
    author: string;
    state: "approved" | "changes-requested" | "commented" | "dismissed";
    body: string;
    /** It is of the head being judged, not of an earlier commit. */
    current: boolean;
}
export interface ReviewThread {
    path: string;
    /** In the pull request's head. Absent when the thread is about a whole file, or lines that are gone. */
    line?: number;
    resolved: boolean;
    outdated: boolean;
    /** The thread's first comment. */
    author: string;
    body: string;
    url?: string;
    /** Who wrote its last comment. */
    lastAuthor: string;
}
/**
 * What `ctx.github` offers, for this repository and this change. Arguments and results are plain data, so that calls
 * cross to a plugin's worker. Lists are complete, or the call throws. Only `rerun` writes.
 */
export interface GitHubAccess {
    /** The latest result of each check on the change's head, or on the commit it is compared with. Never the gate's own. */
    checks(commit: "head" | "base"): Promise<Check[]>;
    failureOf(check: Check): Promise<CheckFailure>;
    /** Starts a failed Actions job again, with the other failed jobs of its run. False when GitHub refuses, as it does without `actions: write`. */
    rerun(check: Check): Promise<boolean>;
    /** Oldest first, less the gate's own. Empty outside a pull request. */
    reviews(): Promise<Review[]>;
    /** Less those that the gate started. Empty outside a pull request. */
    reviewThreads(): Promise<ReviewThread[]>;
    /** Whether this account may push to the repository. */
    canWrite(login: string): Promise<boolean>;
    /** One REST resource below `/repos/{owner}/{repo}/`, such as `releases/latest`. Undefined when there is none. */
    get(path: string): Promise<unknown>;
}
