import type { Finding } from "./../model/finding.js";
import type { ValidatorResult } from "./../model/report.js";
import { type Files, type Sides } from "./../run/table-change.js";
import type { Validator, ValidatorContext } from "./../sdk/validator.js";
export type { Files };
export interface Scenario extends Sides {
    /** As a policy would give them. */
    options?: Record<string, unknown>;
    /** Replaces parts of the context, such as `scope` or `pullRequest`. */
    context?: Partial<Omit<ValidatorContext, "options" | "change">>;
}
/** Only the fields given are compared. A pattern may stand for the message. */
export type ExpectedFinding = Partial<Omit<Finding, "message">> & {
    message?: string | RegExp;
};
export interface Example extends Scenario {
    name: string;
    /** Every finding, in order. */
    findings: ExpectedFinding[];
    /** Default: whether `findings` is empty. */
    passed?: boolean;
}
/** Runs a validator on a change between two tables of files. One that needs a worktree finds `after` on disk. */
export declare function runValidator<Options>(validator: Validator<Options>, scenario: Scenario): Promise<ValidatorResult>;
/** Registers one test for each example, with the `test` function of any runner. */
export declare function testValidator<Options>(test: (name: string, body: () => Promise<void>) => unknown, validator: Validator<Options>, examples: readonly Example[]): void;
