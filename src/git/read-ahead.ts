import { type Diff, readDiff, readDiffs } from "./diff.js";
import type { Sides } from "./diff-tree.js";
import type { Repository } from "./repository.js";

/** Starting git costs more than a usual commit's diff does. */
const BATCH = 25;

/** Reads many commits' diffs in batches. Ask for them in order: only the current batch and the next are kept. */
export function readAhead(repository: Repository, commits: readonly Sides[]): (index: number) => Promise<Diff> {
  const batches = new Map<number, Promise<Diff[] | undefined>>();
  return async (index) => {
    const start = index - (index % BATCH);
    batches.delete(start - BATCH);
    for (const from of [start, start + BATCH]) {
      const batch = commits.slice(from, from + BATCH);
      if (batch.length > 0 && !batches.has(from))
        batches.set(
          from,
          readDiffs(repository, batch).catch(() => undefined),
        );
    }
    const { base, head } = commits[index] as Sides;
    // Where a batch failed, only the commit that is too large or damaged should.
    return (await batches.get(start))?.[index - start] ?? readDiff(repository, base, head);
  };
}
