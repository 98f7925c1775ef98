import type { TreeReader } from "../model/change.js";
import { GateError } from "../model/errors.js";
import type { Side } from "../model/finding.js";
import { memoize } from "../model/memoize.js";
import { decode } from "../model/text.js";
import type { Diff } from "./diff.js";
import type { Repository } from "./repository.js";
import { listTree } from "./trees.js";

export const MAX_READ_BYTES = 256 * 1024 ** 2;

/** Both sides of a diff, from git's objects. */
export function treeReader(repository: Repository, diff: Diff): Omit<TreeReader, "syntax"> {
  const list = memoize(async (side: Side) => (await listTree(repository, diff[side])).map(({ path }) => path));
  const read = async (side: Side, path: string): Promise<string | undefined> => {
    // Git would end its whole session over a relative path that leaves the repository.
    if (/^\.\.?(\/|$)/.test(path)) return path.startsWith("./") ? read(side, path.slice(2)) : undefined;
    const object = await repository.read(diff.objectIds[side].get(path) ?? `${diff[side]}:${path}`);
    if (object?.type !== "blob") return undefined;
    if (object.bytes.length <= MAX_READ_BYTES) return decode(object.bytes);
    throw new GateError(
      "file-too-large",
      `${path} is larger than 256 MiB, the most that a validator can read.`,
      "Keep it in Git LFS, or leave it out with the validator's `paths`.",
    );
  };
  return { list, read };
}
