import type { Spinner } from "yocto-spinner";
import { atExit } from "../process/cleanup.js";

/** A run that ends sooner shows no progress, and never loads the spinner. */
const PATIENCE_MS = 400;

export interface Progress {
  show(text: string): void;
  stop(): void;
}

/** A spinner on a terminal's stderr. Logs and pipes get nothing. */
export function startProgress(first: string): Progress {
  let text = first;
  let spinner: Spinner | undefined;
  let stopped = false;
  const start = async (): Promise<void> => {
    if (!process.stderr.isTTY) return;
    const { default: yoctoSpinner } = await import("yocto-spinner");
    if (stopped) return;
    spinner = yoctoSpinner({ text, handleSignals: false }).start();
    // After Ctrl-C the terminal would be left without its cursor.
    atExit(() => spinner?.stop());
  };
  const timer = setTimeout(start, PATIENCE_MS).unref();
  return {
    show(next) {
      text = next;
      if (spinner) spinner.text = next;
    },
    stop() {
      stopped = true;
      clearTimeout(timer);
      spinner?.stop();
    },
  };
}
