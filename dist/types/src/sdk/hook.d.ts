export declare const HOOK_EVENTS: readonly ["session-start", "prompt", "pre-tool", "post-tool", "stop", "session-end"];
export type HookEventName = (typeof HOOK_EVENTS)[number];
export type HostName = "claude" | "codex" | "copilot" | "cursor" | "gemini" | "opencode";
/** What a tool does, whatever its host calls it. */
export type ToolKind = "read" | "write" | "shell" | "other";
export interface HookTool {
    /** The host's own name, such as `Edit`, `apply_patch` or `mcp__github__create_issue`. */
    name: string;
    kind: ToolKind;
    /** The arguments, as the host sent them. */
    input: Record<string, unknown>;
    /** The files that the call reads or writes: from the repository root, or absolute when outside it. */
    paths: string[];
    /** Of a shell call. */
    command?: string;
    /** On `post-tool`: the result, as the host sent it. */
    output?: unknown;
}
/** One moment of an agent's session, the same for every host. Plain data. */
export interface HookEvent {
    event: HookEventName;
    host: HostName;
    sessionId: string;
    cwd: string;
    /** The top folder of the worktree. */
    root: string;
    /** `scope` holds globs, with the policy's names expanded. */
    task: {
        id: string;
        scope: string[];
        validators: string[];
    };
    tool?: HookTool;
    prompt?: string;
}
/** A host ignores the parts that it has no way to honour. */
export interface HookDecision {
    /** `block` denies a tool, a prompt or a stop; after a tool, it sends the reason as feedback. */
    decision: "allow" | "block";
    /** For the agent. */
    reason?: string;
    /** For the person. */
    message?: string;
    /** Text added to what the agent knows. */
    context?: string;
    /** On `pre-tool`: arguments that replace those of the same name. The guards judge the rewritten call. */
    input?: Record<string, unknown>;
    /** On `post-tool`: text that replaces the tool's result. */
    output?: string;
    /** On `session-start`: variables for the agent's shell. */
    env?: Record<string, string>;
}
export type HookMatcher = {
    kind: "all";
}
/** A host's name for a tool or a `ToolKind`, in any case. `*` is a wildcard, and `|` separates several. */
 | {
    kind: "tool";
    name: string;
}
/** Matches a call when it matches any of its `paths`. */
 | {
    kind: "glob";
    pattern: string;
};
interface HookBase {
    /** Names it in refusals and in `hook_trips.log`. */
    id: string;
    event: HookEventName;
    /** Default: all. */
    matcher?: HookMatcher;
}
/** A shell line, run at the root with the event as JSON on stdin. Non-zero blocks, and stdout is the reason. */
export interface CommandHook extends HookBase {
    command: string;
    run?: undefined;
}
export interface FunctionHook extends HookBase {
    command?: undefined;
    /** Returning nothing allows. */
    run(event: HookEvent): HookDecision | undefined | Promise<HookDecision | undefined>;
}
export type Hook = CommandHook | FunctionHook;
/** opencode's own hooks, by its names, such as `chat.params`. Each changes its `output` in place. */
export type OpencodeHooks = Record<string, (input: any, output: any) => void | Promise<void>>;
export {};
