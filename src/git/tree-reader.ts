import type { TreeReader } from "../model/change.js";
import type { Side } from "../model/finding.js";
import { memoize } from "../model/memoize.js";
import { decode } from "../model/text.js";
import { isAsset, MAX_TEXT_BYTES, textOfAsset, tooMuchText } from "./assets.js";
import type { Diff } from "./diff.js";
import type { Repository } from "./repository.js";
import { listTree } from "./trees.js";

/** Both sides of a diff, from git's objects. */
export function treeReader(repository: Repository, diff: Diff): Omit<TreeReader, "syntax"> {
  const list = memoize(async (side: Side) => (await listTree(repository, diff[side])).map(({ path }) => path));
  const read = async (side: Side, path: string): Promise<string | undefined> => {
    // Git would end its whole session over a relative path that leaves the repository.
    if (/^\.\.?(\/|$)/.test(path)) return path.startsWith("./") ? read(side, path.slice(2)) : undefined;
    const object = await repository.read(diff.objectIds(side).get(path) ?? `${diff[side]}:${path}`);
    if (object?.type !== "blob") return undefined;
    const bytes = isAsset(path, object.bytes) ? textOfAsset(object.bytes) : object.bytes;
    if (bytes.length > MAX_TEXT_BYTES) throw tooMuchText(path);
    return decode(bytes);
  };
  return { list, read };
}
