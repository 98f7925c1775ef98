/** Why the gate could not tell: what happened and where, and what to do about it. */
export interface Problem {
    code: string;
    message: string;
    fix: string;
    /** The file or package of each plugin that is at fault. */
    plugins?: string[];
    /** The path of the executable that is at fault. */
    executable?: string;
}
/** An expected failure. It is shown as its message and fix, never as a stack trace. */
export declare class GateError extends Error implements Problem {
    readonly code: string;
    readonly fix: string;
    readonly plugins?: string[] | undefined;
    name: string;
    executable?: string;
    constructor(code: string, message: string, fix: string, plugins?: string[] | undefined);
}
export declare function messageOf(thrown: unknown): string;
export declare function problemOf(thrown: unknown, fallback?: Omit<Problem, "message">): Problem;
/** The command `id` cannot be run on the base. `label` names it for the reader. */
export declare function brokenBase({ id, setup }: {
    id: string;
    setup?: string;
}, cause: string, label?: string): GateError;
