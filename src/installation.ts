import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const VERSION = "1.0.0";

/** An event of the process, for the launcher: V8 takes back compiled code only under the flags that it was saved with. */
export const BEFORE_V8_FLAGS = "steergate:before-v8-flags";

/** Another: a run with plugins uses functions that the code saved by other runs lacks. */
export const BEFORE_PLUGINS = "steergate:before-plugins";

/** A property of the process, from the launcher: where this build's compiled code is kept. */
export const CODE_FOLDER = Symbol.for("steergate:code-folder");

/** A file of the built bundle. Right from both `src/` and `dist/`, since they sit side by side. */
export function distFile(...segments: string[]): string {
  return join(dirname(fileURLToPath(import.meta.url)), "..", "dist", ...segments);
}
