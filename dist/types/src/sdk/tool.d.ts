import type { $ZodObject, $ZodShape, output } from "./../../zod/v4/core/index.js";
import type { Awaitable } from "./middleware.js";
import type { Log } from "./validator.js";
export interface ToolContext {
    readonly workspaceRoot: string;
    /** Aborts when the agent cancels the call. */
    readonly signal: AbortSignal;
    readonly log: Log;
}
/** Something that an agent can call through `steergate mcp`. */
export interface Tool<Shape extends $ZodShape = $ZodShape> {
    /** Default: the name of the plugin's file. */
    id?: string;
    /** Tells the agent when to use it. */
    description: string;
    /** A zod schema for each argument. */
    args?: Shape;
    /** Anything but a string is sent as JSON. A throw is a tool error. */
    execute(args: output<$ZodObject<Shape>>, context: ToolContext): Awaitable<unknown>;
}
export declare function defineTool<Shape extends $ZodShape = Record<never, never>>(tool: Tool<Shape>): Tool<Shape>;
