import { groupBy } from "../source/lists.js";

/** Things of the base, each with what it became in the head. */
export interface Succession<Item> {
  pairs: [base: Item, head: Item][];
  gone: Item[];
  added: Item[];
}

/** Pairs items one to one, by each key in turn, from the strictest. An empty key matches nothing. */
export function pairUp<Item>(
  base: readonly Item[],
  head: readonly Item[],
  keys: readonly ((item: Item) => string)[],
): Succession<Item> {
  const pairs: [Item, Item][] = [];
  const added = new Set(head);
  let gone = [...base];
  for (const keyOf of keys) {
    const waiting = groupBy([...added].reverse(), keyOf);
    waiting.delete("");
    gone = gone.filter((item) => {
      const successor = waiting.get(keyOf(item))?.pop();
      if (successor === undefined) return true;
      pairs.push([item, successor]);
      added.delete(successor);
      return false;
    });
  }
  return { pairs, gone, added: [...added] };
}
