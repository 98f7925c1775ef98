import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const VERSION = "0.1.0";

/** A file of the built bundle. Right from both `src/` and `dist/`, since they sit side by side. */
export function distFile(...segments: string[]): string {
  return join(dirname(fileURLToPath(import.meta.url)), "..", "dist", ...segments);
}
