import { constants } from "node:os";

const pending = new Set<() => void>();
let listening = false;

function runAll(): void {
  for (const cleanUp of [...pending].reverse()) cleanUp();
  pending.clear();
}

/** Runs a synchronous clean-up if the process ends first, by Ctrl-C or a cancelled job too. Returns its undoing. */
export function atExit(cleanUp: () => void): () => void {
  if (!listening) {
    listening = true;
    process.once("exit", runAll);
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
      process.once(signal, () => process.exit(128 + constants.signals[signal]));
    }
  }
  pending.add(cleanUp);
  return () => pending.delete(cleanUp);
}
