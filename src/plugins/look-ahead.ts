import type { GitObject } from "../git/objects.js";
import type { Repository } from "../git/repository.js";
import { entriesOf } from "../git/tree-object.js";

const FOLDER = ".steergate/plugins";
const PLUGIN = /(?<!\.test|\.spec)\.[cm]?[jt]s$/;
const IMPORTS_ZOD = /\bz\b[^;"']{0,200}\bfrom\s*["'](steergate|zod)/;
const MOST_READ = 4;

/**
 * Boots a worker while the policy loads, if the commit seems to hold plugins. It only guesses: the policy decides what
 * runs, and its own reads report a failure of git.
 */
export async function bootIfLikely(repository: Repository, commit: string): Promise<boolean> {
  const read = (path: string): Promise<GitObject | undefined> =>
    repository.read(`${commit}:${path}`).catch(() => undefined);
  const folder = await read(FOLDER);
  if (folder?.type !== "tree") return false;
  const modules = entriesOf(folder)
    .filter(({ name }) => PLUGIN.test(name))
    .slice(0, MOST_READ);
  const [{ bootAhead }, ...files] = await Promise.all([
    import("./boot.js"),
    ...modules.map(({ name }) => read(`${FOLDER}/${name}`)),
  ]);
  bootAhead({ withZod: files.some((file) => IMPORTS_ZOD.test(file?.bytes.toString() ?? "")) });
  return true;
}
