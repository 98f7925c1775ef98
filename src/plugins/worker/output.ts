import type { Log } from "../../sdk/validator.js";
import type { GateSide } from "../protocol.js";

const MAX_LOGGED_CHARACTERS = 1024 * 1024;
const MAX_LOGGED_MESSAGES = 10_000;

export interface Output {
  log: Log;
  /** While `action` runs, what the plugin prints is for the terminal and not for the log. */
  printing<Value>(action: () => Value | Promise<Value>): Promise<Value>;
}

/** Sends output on the channel that carries replies, so that it is in order and none is lost when the worker ends. */
export function captureOutput(gate: Pick<GateSide, "log" | "print">): Output {
  let characters = 0;
  let messages = 0;
  let printing = false;
  const full = (): boolean => characters > MAX_LOGGED_CHARACTERS || messages > MAX_LOGGED_MESSAGES;
  const logAt = (level: keyof Log) => (message: unknown) => {
    if (full()) return;
    const text = String(message);
    characters += text.length;
    messages += 1;
    if (full()) gate.log("warn", "It printed too much. The rest of its output is dropped.");
    else gate.log(level, text);
  };
  // Plugins without types also write `log(text)` and `log.error(text)`, and a check should not crash over that.
  const levels = { debug: logAt("debug"), info: logAt("info"), warn: logAt("warn"), error: logAt("warn") };
  const log: Log = Object.assign(logAt("info"), levels);

  for (const stream of ["stdout", "stderr"] as const) {
    process[stream].write = (chunk: string | Uint8Array, ...rest: unknown[]): boolean => {
      const text = typeof chunk === "string" ? chunk : Buffer.from(chunk).toString();
      if (printing) gate.print(stream, text);
      else log.debug(text.trimEnd());
      const done = rest.at(-1);
      if (typeof done === "function") process.nextTick(done);
      return true;
    };
  }

  return {
    log,
    async printing(action) {
      printing = true;
      try {
        return await action();
      } finally {
        printing = false;
      }
    },
  };
}
