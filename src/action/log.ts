import * as core from "@actions/core";
import type { RunRequest } from "../gate-request.js";
import { plain } from "../render/safe-text.js";
import type { Log } from "../sdk/validator.js";

const LONG_MS = 5000;

export const LOG: Log = {
  debug: (message) => core.debug(plain(message)),
  info: (message) => core.info(plain(message)),
  // Not an annotation: a step has only ten, and they are for findings.
  warn: (message) => core.info(plain(`Warning: ${message}`)),
};

/** Names the validators that take long, so that a waiting job's log says what it waits for. */
export function progress(): Pick<RunRequest, "onStart" | "onResult"> {
  const timers = new Map<string, NodeJS.Timeout>();
  return {
    onStart: (id) => void timers.set(id, setTimeout(() => LOG.info(`${id} is running.`), LONG_MS).unref()),
    onResult({ id, status, durationMs }) {
      clearTimeout(timers.get(id));
      if (durationMs >= LONG_MS) LOG.info(`${id}: ${status} after ${Math.round(durationMs / 1000)} s.`);
    },
  };
}
