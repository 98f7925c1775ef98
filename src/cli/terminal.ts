import { lazy } from "../model/memoize.js";
import { createRedactor, type Redactor, secretsIn } from "../model/redact.js";
import { plain } from "../render/safe-text.js";
import type { Log } from "../sdk/validator.js";

const redactor = lazy((): Redactor => createRedactor(secretsIn(process.env)));

/** Masks the secrets of this process's environment. */
export function redactEnvironment(text: string): string {
  return redactor()(text);
}

export function wantsColor(stream: NodeJS.WriteStream): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (FORCE_COLOR) return FORCE_COLOR !== "0" && FORCE_COLOR !== "false";
  return stream.isTTY === true && !NO_COLOR && TERM !== "dumb";
}

/** Goes to stderr, so that stdout holds only the report. */
export function terminalLog(verbose = false): Log {
  const write = (message: string): void => {
    process.stderr.write(`${plain(message)}\n`);
  };
  const ifVerbose = verbose ? write : (): void => {};
  return { debug: ifVerbose, info: ifVerbose, warn: write };
}
