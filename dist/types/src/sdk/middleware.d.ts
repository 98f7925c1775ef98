import type { Report, ValidatorResult } from "./../model/report.js";
/** What each point is given, and what it gives back. */
export interface MiddlewarePoints {
    /** Wraps a validator's run. Return a result without calling `next` to cut it short. */
    "validator.before": {
        input: {
            id: string;
            options: Record<string, unknown>;
        };
        output: ValidatorResult;
    };
    "validator.after": {
        input: {
            id: string;
            result: ValidatorResult;
        };
        output: ValidatorResult;
    };
    /** The variables to add to a command's or a binary's environment. */
    "command.env": {
        input: {
            id: string;
            env: Record<string, string>;
        };
        output: Record<string, string>;
    };
    /** The text of a steer, without its marker and mention. */
    "steer.transform": {
        input: {
            agent: string;
            attempt: number;
            body: string;
        };
        output: string;
    };
    /** The token to use, when the workflow gave none. */
    "auth.provide": {
        input: {
            purpose: "github" | "steer";
            repository: string;
        };
        output: string | undefined;
    };
    /** May this person waive this? `allowed` is the gate's own answer. */
    "permission.ask": {
        input: {
            user: string;
            id: string;
            reason: string;
            allowed: boolean;
        };
        output: boolean;
    };
    /** For audit and telemetry sinks. */
    "run.complete": {
        input: {
            report: Report;
        };
        output: undefined;
    };
}
export declare const MIDDLEWARE_POINTS: ["validator.before", "validator.after", "command.env", "steer.transform", "auth.provide", "permission.ask", "run.complete"];
export type MiddlewarePoint = keyof MiddlewarePoints;
export type MiddlewareInput<Point extends MiddlewarePoint> = MiddlewarePoints[Point]["input"];
export type MiddlewareOutput<Point extends MiddlewarePoint> = MiddlewarePoints[Point]["output"];
/**
 * Observe by calling `next(context)`, change by passing or returning something else, cut short by not calling it.
 * Returning nothing after `next` hands on what `next` gave.
 */
export type Middleware<Point extends MiddlewarePoint> = (context: MiddlewareInput<Point>, next: (context?: MiddlewareInput<Point>) => Promise<MiddlewareOutput<Point>>) => Awaitable<MiddlewareOutput<Point>> | Awaitable<void>;
export type MiddlewareTable = {
    [Point in MiddlewarePoint]?: Middleware<Point>;
};
export type Awaitable<Value> = Value | Promise<Value>;
