import { writeSync } from "node:fs";
import { GateError, problemOf } from "../model/errors.js";
import { HOOK_EVENTS, type HookEventName } from "../sdk/hook.js";
import { hostNamed } from "./hosts/index.js";
import { problemText } from "./moment.js";
import { respond } from "./respond.js";
import { readStdin } from "./stdin.js";

/** A write of up to this many bytes to a pipe is never split, so it can do without the cost of `process.stdout`. */
const PIPE_BUF = 512;

/** `steergate hook HOST EVENT`. Whatever it decides, it exits with 0: hosts differ on what other codes mean. */
export async function runHook(hostName: string, eventName: string, extra: readonly string[]): Promise<void> {
  try {
    const host = hostNamed(hostName);
    if (host === "opencode" && eventName === "serve")
      return await (await import("./opencode/serve.js")).servePluginHooks();
    const event = eventNamed([eventName, ...extra].join(" "));
    const { stdout, stderr } = await respond({
      host,
      event,
      input: await readStdin(),
      cwd: process.cwd(),
      env: process.env,
    });
    if (stderr) process.stderr.write(`${stderr}\n`);
    if (Buffer.byteLength(stdout) < PIPE_BUF) writeSync(1, `${stdout}\n`);
    else process.stdout.write(`${stdout}\n`);
  } catch (thrown) {
    process.stderr.write(`${problemText(problemOf(thrown))}\n`);
    process.exitCode = 2;
  }
}

function eventNamed(typed: string): HookEventName {
  const event = HOOK_EVENTS.find((name) => name === typed.toLowerCase());
  if (event) return event;
  throw new GateError(
    "unknown-event",
    `${JSON.stringify(typed)} is not an event.`,
    `Name one of ${HOOK_EVENTS.join(", ")}.`,
  );
}
