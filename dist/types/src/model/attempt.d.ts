/** A test as it stood when it failed. */
export interface RememberedTest {
    path: string;
    name: string;
    /** Empty in a language that has no grammar. */
    bodyHash: string;
    /** The base's version then, which tells an upstream edit or deletion from the change's own. */
    baseHash?: string;
    /** One short hash for each assertion that could fail. */
    assertions: string[];
    /** The same with the names in what they examine left out, so that a renamed or misspelt one can be corrected. */
    claims?: string[];
    /** Hashes of its tables' rows and of the values that its assertions reach through variables. */
    values?: string[];
    /** Hashes of what the change's snapshot files expected of it, by path. */
    snapshots?: Record<string, string>;
    /** Rows of its tables, and stand-ins for what it checks. */
    cases: number;
    mocks: number;
    /** It passes when an assertion fails. */
    inverted?: true;
    /** Tests in its file. */
    siblings: number;
    /** A function of the change that it calls. */
    subject?: {
        path: string;
        name: string;
    };
    /** The runner did not name it. It is one that the change added or edited. */
    guessed?: true;
}
/** What else the report that named a failing test listed. */
export interface Listing {
    /** It listed passing tests. */
    passes?: true;
    /** A hash of the test's file, class or package, and how many passed there. */
    group?: {
        hash: string;
        passed: number;
    };
    /** Hashes of the places where another test of the same name did not fail. */
    namesakes?: string[];
}
export interface RememberedFailure {
    /** The validator that reported it. */
    id: string;
    /** Identifies the failure across attempts, even when the code around it was edited. */
    key: string;
    /** The same for when its text varies: a hash of what it says, less every figure. */
    gist?: string;
    /** A hash of its rule and its file or check. A failure that is no finding has none. */
    spot?: string;
    /** A hash of the name of the CI check that reported it. */
    check?: string;
    /** A few words for people. Text from the PR: escape it. */
    label: string;
    /** It came from running a tool, which a comment or a setting can silence. */
    fromTool?: true;
    rule?: string;
    /** The flagged file or, for a failure with no findings, the changed files that its output names. */
    paths: string[];
    /** The flagged line's code, to find it again beside a new suppression. */
    line?: {
        hash: string;
        length: number;
    };
    /** As the runner printed it. */
    testName?: string;
    tests?: RememberedTest[];
    listing?: Listing;
    /** Settings that the change itself had turned on, and that may be why the tool complained. */
    settings?: {
        path: string;
        name: string;
    }[];
}
/** Plain JSON of bounded size that needs no git object, so that it survives a force-push. Stored by users. */
export interface AttemptMemory {
    version: 1;
    failures: RememberedFailure[];
    /** How many there were, remembered or not. */
    total: number;
    /** Equal for two attempts that fail in the same way. */
    signature: string;
    /** Fingerprints of the suppressions and loosened settings that the attempt already had. */
    loosenings: string[];
    /** Hashes of the paths that were changed while tests failed, since a runner may choose its tests by those. */
    touched?: string[];
}
export interface FailureOutcome {
    id: string;
    key: string;
    label: string;
    outcome: "fixed" | "still-failing" | "evaded";
}
export interface ListedTest {
    name: string;
    group?: string;
    status: "passed" | "flaky" | "failed" | "skipped";
}
/** The tests that one command reported on the head. */
export interface SuiteReport {
    tests: ListedTest[];
    /** Set on a cached result, which knows nothing of a test outside these globs. */
    inputs?: string[];
    /** The command runs a share of the tests. */
    sharded?: boolean;
}
