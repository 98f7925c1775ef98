import { type HookEvent, type HookEventName, type HostName } from "./../sdk/hook.js";
export { isTestFile } from "./../model/test-files.js";
export type { HookEvent, HookEventName, HookTool, HostName } from "./../sdk/hook.js";
export interface ReadOptions {
    /** Default: told from the payload. */
    host?: HostName;
    /** Default: told from the payload, which on Copilot is possible only for tools. */
    event?: HookEventName;
}
/** Reads stdin, in any host's words. Undefined when it is empty; a payload that cannot be read blocks the tool. */
export declare function readInput(options?: ReadOptions): Promise<HookEvent | undefined>;
/** The files that the call reads or writes, a shell line's included: from the root, or absolute when outside it. */
export declare function extractPaths(input: HookEvent | undefined): string[];
/** The top of the worktree that holds a folder, or else the folder. */
export declare function resolveRoot(folder?: string): string;
/** From the variables or `steergate task`. Names of scopes are expanded once Steergate's hooks have run in the session. */
export declare function resolveTask(folder?: string, sessionId?: string): HookEvent["task"];
/** True for every path when the task has no scope. */
export declare function isInScope(path: string, { task }: Pick<HookEvent, "task">): boolean;
/** Refuses in the way that the caller understands, and ends the process. */
export declare function block(input: HookEvent, reason: string): never;
