import type { Side } from "./../model/finding.js";
export interface TestOutcome {
    /** Outer suites first, joined by " > ". */
    name: string;
    /** Its file, class or package, which tells it from another test of the same name. */
    group?: string;
    /** `flaky` failed and then passed. */
    status: "passed" | "flaky" | "failed" | "skipped";
    /** Where it failed or, failing that, where it is declared. From the repository root. */
    path?: string;
    line?: number;
    /** The first place on the failure's stack that is in a test file. */
    inTest?: {
        path: string;
        line?: number;
    };
    /** Why it failed. Redacted. */
    message?: string;
}
/** Tests by a key that is the same in every run. Namesakes are told apart by their order. */
export declare function testsByKey(tests: readonly TestOutcome[]): Map<string, TestOutcome>;
export interface TestRun {
    tests: readonly TestOutcome[];
    /** Set when the run is not whole, as when the tests did not compile: the cause, with the output around it. */
    broken?: string;
}
/** One side of the change, with some files as the other side has them. */
export interface Mix {
    side: Side;
    /** A path that the other side lacks is removed. */
    fromOtherSide?: readonly string[];
}
export interface Coverage {
    /** How often each line that can run did run, by path from the root and then by line. */
    files: ReadonlyMap<string, ReadonlyMap<number, number>>;
    /** Set when the command failed before it wrote its report: the output around that. */
    broken?: string;
}
/** The policy's commands, by id. Each mix is run once, and never in the user's checkout unless it is the plain head. */
export interface Suites {
    /** Of a command whose `format` is `junit` or `tap`. */
    tests(id: string, mix: Mix): Promise<TestRun>;
    /** Of a command whose `format` is `lcov` or `cobertura`, on the head. */
    coverage(id: string): Promise<Coverage>;
}
/** Less the Go tests that failed only because a subtest did, which is listed itself. */
export declare function withoutFailedParents(failed: readonly TestOutcome[]): TestOutcome[];
