import type { CallCountFacts, TestFacts } from "../../../src/sdk/builtin.js";
import { groupBy, lacking } from "../source/lists.js";
import type { Loss } from "./loss.js";

const TALLY = /(call|await)_?count|NumberOfCalls|CalledTimes/i;

const keyOf = ({ call, least, most }: CallCountFacts): string => `${call} ${least} ${most}`;

/** A mock's call that may now come as often as before, and also more or less often. */
export function callCountLosses(was: TestFacts, now: TestFacts): Loss[] {
  const [base, head] = [was.callCounts, now.callCounts];
  if (base === undefined || head === undefined) return [];
  const before = groupBy(lacking(base, head, keyOf), ({ call }) => call);
  const looser = lacking(head, base, keyOf).find(({ call, least, most = Infinity }) => {
    const old = before.get(call)?.shift();
    return old !== undefined && least <= old.least && most >= (old.most ?? Infinity) && !isTallied(call, was, now);
  });
  return looser ? [{ line: looser.line, what: "has a looser call count" }] : [];
}

/** A new assertion of its own says exactly how often that mock is called. */
function isTallied(call: string, base: TestFacts, head: TestFacts): boolean {
  if (!head.words.some((word) => TALLY.test(word))) return false;
  const named = new Set(call.split(" "));
  return lacking(head.assertions, base.assertions, ({ hash }) => hash).some(
    ({ strength, subject, expected }) =>
      strength === 3 &&
      /(^| )\d+$/.test(expected) &&
      `${subject} ${expected}`
        .split(" ")
        .every((token) => named.has(token) || TALLY.test(token) || /^[.\d]+$/.test(token)),
  );
}
