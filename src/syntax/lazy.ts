import type { TreeReader } from "../model/change.js";
import type { Side } from "../model/finding.js";
import { memoize } from "../model/memoize.js";

/** Adds `syntax` to a reader of files. Each file is parsed once, and the parsers load only when one is. */
export function withSyntax(trees: Omit<TreeReader, "syntax">): TreeReader {
  const onSide = memoize((side: Side) =>
    memoize(async (path: string) => {
      const { readSyntax } = await import("./read.js");
      return readSyntax(path, () => trees.read(side, path));
    }),
  );
  return { ...trees, syntax: (side, path) => onSide(side)(path) };
}
