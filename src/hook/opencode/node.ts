import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { createBirpc } from "birpc";
import { distFile } from "../../installation.js";
import { messageOf } from "../../model/errors.js";
import { type Fields, isFields } from "../../model/fields.js";
import type { HookEventName, OpencodeHooks } from "../../sdk/hook.js";
import type { Reply } from "../event.js";
import { lineChannel, type PluginService } from "./channel.js";

// opencode runs on Bun. The gate is run by Node, as it is for every other host, so that it gives the same verdict.
function start(event: string, cwd: string): ChildProcessWithoutNullStreams {
  const child = spawn("node", [distFile("cli.js"), "hook", "opencode", event], { cwd, windowsHide: true });
  child.stdin.on("error", () => {});
  return child;
}

export async function ask(event: HookEventName, cwd: string, payload: Fields): Promise<Reply> {
  try {
    const child = start(event, cwd);
    child.stdin.end(JSON.stringify({ ...payload, cwd }));
    child.stderr.resume();
    const failed = new Promise<never>((_resolve, reject) => child.on("error", reject));
    return JSON.parse(await Promise.race([text(child.stdout), failed]));
  } catch (thrown) {
    const message = `Steergate could not be run (${messageOf(thrown)}). It needs Node 20 or later on PATH.`;
    return event === "pre-tool" ? { deny: message } : { message };
  }
}

/** The plugins' own opencode hooks, under their own names. */
export async function connectPlugins(cwd: string): Promise<{ hooks: OpencodeHooks; close(): void }> {
  const child = start("serve", cwd);
  child.stderr.resume();
  const rpc = createBirpc<PluginService>({}, lineChannel(createInterface({ input: child.stdout }), child.stdin));
  child.on("error", () => rpc.$close()).on("close", () => rpc.$close());
  const close = (): void => void child.stdin.end();
  // Why the policy could not be loaded is told with the session's first event.
  const names = await rpc.names().catch((): string[] => []);
  if (names.length === 0) close();
  const hookFor =
    (name: string): OpencodeHooks[string] =>
    async (input, output) => {
      const changed = await rpc
        .call(name, input, output)
        .catch((thrown) => Promise.reject(new Error(messageOf(thrown))));
      copyInto(output, JSON.parse(JSON.stringify(output ?? null)), changed);
    };
  return { hooks: Object.fromEntries(names.map((name) => [name, hookFor(name)])), close };
}

/** opencode keeps hold of the objects inside `output`, and some hold more than JSON: only what changed is touched. */
function copyInto(live: unknown, sent: unknown, changed: unknown): unknown {
  const areLists = Array.isArray(live) && Array.isArray(sent) && Array.isArray(changed);
  if (!areLists && !(isFields(live) && isFields(sent) && isFields(changed))) return sent === changed ? live : changed;
  const [target, before, after] = [live, sent, changed] as [Fields, Fields, Fields];
  for (const key of Object.keys(before)) if (!(key in after)) delete target[key];
  for (const key of Object.keys(after)) target[key] = copyInto(target[key], before[key], after[key]);
  if (areLists) live.length = changed.length;
  return live;
}
