import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

const PLUGIN = /(?<!\.test|\.spec)\.[cm]?[jt]s$/;
const IMPORTS_ZOD = /\bz\b[^;"']{0,200}\bfrom\s*["'](steergate|zod)/;
const MOST_READ = { files: 4, bytes: 100_000 };

/**
 * Boots a worker while git and the policy load, if the checkout around this folder holds plugins. Its files are only a
 * hint: the trusted commit decides what runs.
 */
export async function bootIfLikely(directory: string): Promise<boolean> {
  const folder = join(likelyRoot(resolve(directory)), ".steergate/plugins");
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

/** Git would know better, but has not answered yet. */
function likelyRoot(folder: string): string {
  const parent = dirname(folder);
  return parent === folder || existsSync(join(folder, ".git")) ? folder : likelyRoot(parent);
}
