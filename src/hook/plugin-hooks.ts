import type { Gate } from "../gate.js";
import { GateError, problemOf } from "../model/errors.js";
import { pathMatcher } from "../model/globs.js";
import { expandScope } from "../model/scope.js";
import type { HookDecision, HookEvent } from "../sdk/hook.js";
import type { Refusal, Reply } from "./event.js";
import { gateOptions } from "./gate.js";
import { type Moment, problemText, tellUser } from "./moment.js";
import type { ListedHook } from "./snapshot.js";
import { type Action, actionOf, pathsTouched } from "./targets.js";
import { toolCall } from "./tools/call.js";
import { isToolNamed } from "./tools/names.js";

/** Well inside the time that the host gives the whole call, since a host runs the tool when that runs out. */
const COMMAND_TIMEOUT_MS = 30_000;

export interface PluginOutcome extends Pick<Reply, "input" | "output" | "env"> {
  refusal?: Refusal;
  /** The call, as the hooks left it. */
  action?: Action;
}

function matches({ matcher }: ListedHook, action: Action | undefined): boolean {
  if (matcher === undefined || matcher.kind === "all") return true;
  if (action === undefined) return false;
  if (matcher.kind === "tool") return isToolNamed(matcher.name, action.tool);
  return pathsTouched(action).some(pathMatcher([matcher.pattern]));
}

/** Runs the event's hooks in order, up to the first that blocks. Plugins are loaded only if a function may be called. */
export async function runPluginHooks(moment: Moment, action?: Action): Promise<PluginOutcome> {
  const hooks = moment.snapshot.pluginHooks.filter(({ event }) => event === moment.incoming.event);
  const outcome: PluginOutcome = { action };
  const runRest = async (gate?: Gate): Promise<void> => {
    for (let hook = hooks[0]; hook && !outcome.refusal; hooks.shift(), hook = hooks[0]) {
      if (!matches(hook, outcome.action)) continue;
      if (hook.command === undefined && gate === undefined) {
        const { withLocalGate } = await import("../local.js");
        return withLocalGate({ ...gateOptions(moment), policyOnly: true }, runRest);
      }
      const decision = await decide(hook, moment, outcome.action, gate).catch((thrown) =>
        failed(hook.id, thrown, moment),
      );
      await apply(decision, hook, moment, outcome);
    }
  };
  await runRest().catch((thrown) => {
    const id = hooks[0]?.id ?? "plugins";
    const { reason } = failed(id, thrown, moment);
    if (reason) outcome.refusal = { guard: id, reason };
  });
  return outcome;
}

/** A tool that could not be checked does not run. Anything else goes on, and the person is told. */
function failed(id: string, thrown: unknown, moment: Moment): HookDecision {
  const text = `The hook ${id} failed. ${problemText(problemOf(thrown))}`;
  if (moment.incoming.event === "pre-tool") return { decision: "block", reason: text };
  tellUser(moment, `Steergate: ${text}`);
  return { decision: "allow" };
}

async function apply(
  decision: HookDecision | undefined,
  { id }: ListedHook,
  moment: Moment,
  outcome: PluginOutcome,
): Promise<void> {
  if (decision === undefined) return;
  const { incoming, worktree, env } = moment;
  const { reason, message, context, input, output } = decision;
  if (message) tellUser(moment, message);
  if (context) moment.context.push(context);
  if (decision.decision === "block") outcome.refusal = { guard: id, reason: reason?.trim() || message || "Blocked." };
  if (incoming.event === "session-start" && decision.env) outcome.env = { ...outcome.env, ...decision.env };
  if (outcome.action === undefined) return;
  const { tool } = outcome.action;
  if (incoming.event === "post-tool" && output !== undefined) {
    outcome.output = output;
    outcome.action = { ...outcome.action, tool: { ...tool, output } };
  }
  if (incoming.event === "pre-tool" && input) {
    outcome.input = { ...tool.input, ...input };
    outcome.action = await actionOf(toolCall(tool.name, outcome.input), {
      root: worktree.root,
      cwd: incoming.cwd,
      env,
    });
  }
}

function eventFor({ incoming, worktree, task, snapshot }: Moment, action: Action | undefined): HookEvent {
  const { event, host, sessionId, cwd, prompt } = incoming;
  const scope = expandScope(task.scope, snapshot.scopes);
  const common = {
    event,
    host,
    sessionId,
    cwd,
    prompt,
    root: worktree.root,
    task: { id: task.id, scope, validators: task.validators },
  };
  if (action === undefined) return common;
  const { name, kind, input, command, output } = action.tool;
  return { ...common, tool: { name, kind, input, command, output, paths: pathsTouched(action) } };
}

async function decide(
  listed: ListedHook,
  moment: Moment,
  action?: Action,
  gate?: Gate,
): Promise<HookDecision | undefined> {
  const event = eventFor(moment, action);
  if (listed.command !== undefined) return runCommand(listed.command, event, moment.env);
  const run = gate?.plugins.hooks.find(({ hook }) => hook.id === listed.id && hook.event === listed.event)?.hook.run;
  if (run) return run(event);
  throw new GateError("plugin-failed", "Its plugin did not load.", "Run `steergate doctor` to see why.");
}

async function runCommand(command: string, event: HookEvent, env: NodeJS.ProcessEnv): Promise<HookDecision> {
  const [{ runProcess }, { childEnvironment }] = await Promise.all([
    import("../process/run.js"),
    import("../process/environment.js"),
  ]);
  const signal = AbortSignal.timeout(COMMAND_TIMEOUT_MS);
  const request = { command, cwd: event.root, env: childEnvironment(env), input: JSON.stringify(event), signal };
  const { exitCode, stdout, stderr } = await runProcess(request).catch((thrown) => {
    const fix = "Make it faster, or make it a validator.";
    throw signal.aborted
      ? new GateError("timeout", `It ran for over ${COMMAND_TIMEOUT_MS / 1000} seconds.`, fix)
      : thrown;
  });
  if (exitCode === 0) return { decision: "allow" };
  return { decision: "block", reason: stdout.trim() || stderr.trim() || `It exited with ${exitCode}.` };
}
