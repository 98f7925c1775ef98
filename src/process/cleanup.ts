import { constants } from "node:os";
import { endDescendants } from "./kill.js";

const pending = new Set<() => void>();
let listening = false;

function runAll(): void {
  for (const cleanUp of [...pending].reverse()) cleanUp();
  pending.clear();
}

/** From now on, Ctrl-C or a cancelled job ends every child before it ends this process. Call it before starting one. */
export function cleanUpOnSignals(): void {
  if (listening) return;
  listening = true;
  process.once("exit", runAll);
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    // Not `once`: npm and npx pass on a Ctrl-C that has already come, and the second would cut the clean-up short.
    process.on(signal, () => {
      endDescendants();
      process.exit(128 + constants.signals[signal]);
    });
  }
}

/** Runs a synchronous clean-up if the process ends first, by Ctrl-C or a cancelled job too. Returns its undoing. */
export function atExit(cleanUp: () => void): () => void {
  cleanUpOnSignals();
  pending.add(cleanUp);
  return () => pending.delete(cleanUp);
}
