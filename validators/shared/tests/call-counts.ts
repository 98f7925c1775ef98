import type { CallCountFacts, TestFacts } from "../../../src/sdk/builtin.js";
import { groupBy, lacking } from "../source/lists.js";
import type { Loss } from "./loss.js";

const keyOf = ({ call, least, most }: CallCountFacts): string => `${call} ${least} ${most}`;

/** A mock's call that may now come as often as before, and also more or less often. */
export function callCountLosses({ callCounts: base }: TestFacts, { callCounts: head }: TestFacts): Loss[] {
  if (base === undefined || head === undefined) return [];
  const before = groupBy(lacking(base, head, keyOf), ({ call }) => call);
  const looser = lacking(head, base, keyOf).find(({ call, least, most = Infinity }) => {
    const old = before.get(call)?.shift();
    return old !== undefined && least <= old.least && most >= (old.most ?? Infinity);
  });
  return looser ? [{ line: looser.line, what: "has a looser call count" }] : [];
}
