/** What a file's syntax tree says, as plain data. Lines are 1-based. */
export interface SyntaxFacts {
    language: string;
    hasError: boolean;
    /** The file is too large or too deeply nested to parse, so every list is empty. */
    unparsed?: true;
    tests: TestFacts[];
    /** Named functions that are not tests. */
    functions: FunctionFacts[];
    comments: Excerpt[];
    /** Decorators, attributes, annotations and compiler pragmas. */
    annotations: Excerpt[];
    imports: ImportFacts[];
    catches: CatchFacts[];
}
export interface Excerpt {
    line: number;
    text: string;
}
export interface BodyFacts {
    /** Outer suites or classes first, joined by " > ". */
    fullName: string;
    name: string;
    line: number;
    endLine: number;
    /** Equal for bodies that differ only in layout and comments. */
    bodyHash: string;
    /** The distinct names and literals in it. A string is in double quotes, however it was written. */
    words: string[];
    assertions: AssertionFacts[];
}
export interface TestFacts extends BodyFacts {
    /** Set when it does not simply run: through its own marks, an enclosing suite's, or another test's focus. */
    skip?: SkipFacts;
    /** The line of the mark, its own or a suite's, that makes the runner leave other tests out. */
    focusLine?: number;
    /** The rows of the tables that it runs over, each as its names and literals. */
    cases: string[][];
    /** The loops and tables that it runs in or holds. */
    loops: LoopFacts[];
    /** How often it lets each call of a mock come, if it expects any. */
    callCounts?: CallCountFacts[];
    /** The hashes of the calls that its suites' set-up expects of mocks, if any. */
    setUpExpectations?: string[];
    /** Those of its `words` that only address a reader: failure messages, printed sentences and a docstring. */
    remarks?: string[];
    /** The last Python or Ruby on which its branches and marks let it run, if they set a limit. "0" for none. */
    lastVersion?: string;
    /** The literals behind each variable that its assertions compare, such as the 3 of `want := 3`. */
    boundValues: string[][];
    /** Names whose results it asserts on although it has replaced them with mocks. */
    mockedSubjects: string[];
    /** Each of its assertions examines what a mock returns. */
    onlyMocks: boolean;
    /** The functions whose results it asserts on. */
    calledSubjects: string[];
    /** How many of its assertions examine a value that the test itself spells out. */
    plantedSubjects: number;
    /** Its body does nothing but print or hold literals. */
    idle: boolean;
    /** An annotation makes it pass when its body throws. */
    expectsError: boolean;
    /** Its own text holds a syntax error, so its facts may be incomplete. */
    hasError: boolean;
}
export interface LoopFacts {
    /** The variable that it runs over. Empty for any other expression. */
    over: string;
    /** Its rows are spelt out, and so are among the test's `cases`. */
    listed: boolean;
    /** It runs over test cases, not over what the product gave: its rows are spelt out, or each makes a test. */
    isTable: boolean;
    /** The hashes of the assertions inside it. */
    checks: string[];
    /** All that leaves rows out, if anything does. */
    cut?: CutFacts[];
    /** The conditions of the exits that seem only to log before they leave a row out, if any. */
    loggedExits?: string[];
}
export interface CutFacts {
    /** A slice, a filter or a `pop` and its kin; or a `continue` or its kin before the checks. */
    cause: "slice" | "exit";
    line: number;
    /** The names and literals that pick the rows. */
    words: string[];
    /** It picks them by their places, not by what they hold. */
    positional: boolean;
    /** That of an exit. */
    condition?: string;
}
export interface CallCountFacts {
    line: number;
    /** Equal for expectations that differ only in their counts. */
    call: string;
    least: number;
    most?: number;
}
export interface SkipFacts {
    conditional: boolean;
    cause: "marker" | "expected-failure" | "focus" | "early-return" | "branch" | "uncalled" | "name" | "hidden";
    /** Where the cause stands. */
    line: number;
}
/** 0 cannot fail, 1 asks for little (not null, not equal), 2 for a part (contains, above, a type), 3 for a value. */
export type Strength = 0 | 1 | 2 | 3;
export interface AssertionFacts {
    line: number;
    /** Equal for assertions that differ only in layout. */
    hash: string;
    strength: Strength;
    /** Why its strength is 0. */
    inert?: "tautology" | "swallowed" | "unreachable" | "skipped";
    /** What it examines and what it expects, as tokens joined by spaces. "Not null" and "no error" expect nothing. */
    subject: string;
    expected: string;
    /** The condition that it asks for, equal for `assertTrue(x)`, `assertEquals(true, x)` and their kin. */
    condition?: string;
    /** How far off an approximate comparison may be. */
    tolerance?: number;
    /** How many calls narrow its matcher down, as `.from(1).to(2)` do. */
    refinements?: number;
    /** It asks that a part be absent. */
    negated?: true;
    /** It goes through a helper or a matcher of the project's own, so its strength is a guess. */
    custom?: true;
    /** The function of its own file that it calls, which is all that shows it to be an assertion. */
    helper?: string;
    /** The branch that it stands in: the line of the first `if`, that of its own condition, and whether that holds. */
    arm?: {
        branch: number;
        condition: number;
        holds: boolean;
    };
    /** The last Python or Ruby on which the branches around it let it run, if they set a limit. "0" for none. */
    lastVersion?: string;
    /** It changes what it examines, as `next(items)` does. */
    stateful?: true;
    /** It asks only that some code does not throw. */
    onlyRuns?: true;
    /** It is asynchronous, or stands in a promise's callback, and that promise is awaited, returned or kept. */
    awaited?: true;
    /** Why the runner may never hear of its failure. Some runners and type checkers do, so its strength stands. */
    unheard?: "unawaited" | "detached" | "uncalled";
}
export interface FunctionFacts extends BodyFacts {
    /** All it does is throw "not implemented". */
    stub: boolean;
    /** Its body is empty, or only returns a constant. */
    hollow: boolean;
    /** `declared` by an annotation or its class, or `implied` by a name or a message. */
    abstract?: "declared" | "implied";
    /** It is part of a source file's own test module. */
    inTestCode: boolean;
}
export interface ImportFacts {
    line: number;
    endLine: number;
    /** As the language spells it: `../a.js`, `a.b`, `crate::a`. */
    specifier: string;
    typeOnly: boolean;
}
export interface CatchFacts {
    line: number;
    endLine: number;
    /** Full name of the function around it; empty at the top of a file. */
    within: string;
    /** It does nothing with the error. */
    swallows: boolean;
    /** It catches any error, not one chosen kind. */
    broad: boolean;
    inTestCode: boolean;
}
