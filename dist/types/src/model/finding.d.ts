/** Ordered from the mildest. */
export declare const LEVELS: readonly ["warn", "review", "fail"];
export type Level = (typeof LEVELS)[number];
export type Side = "base" | "head";
export interface Finding {
    /** What is wrong and what to do next. Leave line numbers out, or the fingerprint moves with them. */
    message: string;
    /** POSIX path from the repository root. */
    path?: string;
    /** 1-based. */
    line?: number;
    endLine?: number;
    column?: number;
    /** `base` when the lines are ones that the change removed. */
    side?: Side;
    /** May only lower the entry's level. */
    level?: Level;
    rule?: string;
    /** Text that replaces the whole lines `line` to `endLine`, with no final newline. Empty deletes them. */
    suggestion?: string;
    /** Full name of the test that this finding is about, outer suites first, joined by " > ". */
    test?: string;
    /** Name of the CI check that this finding is about. */
    check?: string;
}
export interface ReportedFinding extends Finding {
    level: Level;
    fingerprint: string;
}
export declare function milder(first: Level, second: Level): Level;
export declare function stricter(first: Level, second: Level): Level;
/** `path:line:column`, as far as it is known. */
export declare function locationOf({ path, line, column }: Finding): string;
/** The test that a finding is about, unless its message already says. */
export declare function unnamedTest({ test, message }: Finding): string | undefined;
/** For one validator, and for the tests of one command. */
export declare const MAX_FINDINGS = 500000;
