import type { Origin } from "./origin.js";
import { noMergeBase, type Range } from "./range.js";
import type { Repository } from "./repository.js";

export interface EventRefs {
  head: string;
  /** The branch that the change is meant for. */
  targetBranch: string;
  defaultBranch: string;
  /** Given when the event knows it exactly: a merge group's parent, or what a push moved the branch from. */
  base?: string;
  /** The test merge that the event names, unless the pull request has had another target since. */
  testMerge?: string;
}

/** The commits of a CI event, whatever was checked out and however shallowly. */
export async function eventRange(repository: Repository, origin: Origin, event: EventRefs): Promise<Range> {
  const [[trusted = "", tip = ""], checkedOut] = await Promise.all([
    origin.tips([event.defaultBranch, event.targetBranch]),
    repository.commit("HEAD"),
  ]);
  const sources = {
    trusted,
    target: event.targetBranch === event.defaultBranch ? undefined : { branch: event.targetBranch, tip },
  };

  // A test merge's first parent is the base that was really merged; the event's own base can be hours stale.
  const [mergedBase, mergedHead] = checkedOut === undefined ? [] : await repository.parents(checkedOut);
  if (checkedOut && mergedBase && mergedHead === event.head && event.base === undefined && checkedOut !== tip) {
    await origin.fetchMissing([trusted, tip, mergedBase, mergedHead]);
    // Anyone can push a merge of that shape, and its first parent would hide whatever it holds.
    const isTestMerge = checkedOut === event.testMerge || (await origin.mergeBase(mergedBase, tip)) === mergedBase;
    if (isTestMerge) return { ...sources, base: mergedBase, head: checkedOut, pullHead: mergedHead };
  }

  const from = event.base ?? tip;
  await origin.fetchMissing([trusted, tip, from, event.head]);
  const base = await origin.mergeBase(from, event.head);
  if (base === undefined) throw noMergeBase(event.targetBranch, event.head);
  return { ...sources, base, head: event.head };
}
