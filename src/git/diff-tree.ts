export interface Sides {
  base: string;
  head: string;
}

/** No attribute, NUL byte or configuration can hide a file or a line from this. Finding renames is quadratic, hence -l. */
const DIFF_TREE = ["diff-tree", "-r", "-M", "-l5000", "--ignore-submodules=none"];

/** One `git diff-tree` for all of these changes. Where there are several, their sides must be commits. */
export function diffTree(options: readonly string[], changes: readonly Sides[]): { args: string[]; input?: string } {
  const [only] = changes;
  if (only && changes.length === 1) return { args: [...DIFF_TREE, ...options, only.base, only.head] };
  return {
    args: [...DIFF_TREE, ...options, "--stdin"],
    input: changes.map(({ base, head }) => `${head} ${base}\n`).join(""),
  };
}
