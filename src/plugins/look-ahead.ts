import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";

const PLUGIN = /(?<!\.test|\.spec)\.[cm]?[jt]s$/;
const IMPORTS_ZOD = /\bz\b[^;"']{0,200}\bfrom\s*["'](steergate|zod)/;
const MOST_READ = { files: 4, bytes: 100_000 };

/**
 * Boots a worker while git and the policy load, if this checkout holds plugins. Its files are only a hint: the trusted
 * commit decides what runs.
 */
export async function bootIfLikely(checkout: string): Promise<boolean> {
  const folder = join(checkout, ".steergate/plugins");
  try {
    if (!statSync(folder, { throwIfNoEntry: false })) return false;
    const withZod = readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isFile() && PLUGIN.test(entry.name))
      .slice(0, MOST_READ.files)
      .map(({ name }) => join(folder, name))
      .some((file) => statSync(file).size < MOST_READ.bytes && IMPORTS_ZOD.test(readFileSync(file, "utf8")));
    (await import("./boot.js")).bootAhead({ withZod });
    return true;
  } catch {
    return false;
  }
}
