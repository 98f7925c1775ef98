import { count } from "../../../src/sdk/builtin.js";
import { lacking } from "../source/lists.js";
import type { Comparison } from "./comparison.js";
import type { Loss } from "./loss.js";
import type { Pair } from "./match.js";
import { termsIn } from "./terms.js";

/** Rows dropped from its table, and mocks put in place of what it examines. */
export async function setUpLosses(pair: Pair, comparison: Comparison): Promise<Loss[]> {
  const [base, head] = [pair.base.facts, pair.head.facts];
  const { line } = head;
  const mocked = head.mockedSubjects.find((name) => !base.mockedSubjects.includes(name) && base.words.includes(name));
  const losses: Loss[] = mocked ? [{ line, what: `now asserts on a mock of ${comparison.quote(mocked)}` }] : [];
  if (base.cases.length === 0) return losses;
  const keyOf = (row: string[]): string => row.join(" ");
  const lost = lacking(base.cases, head.cases, keyOf);
  if (lost.length === 0) return losses;
  const isSkipped = (row: string[]): boolean =>
    row.includes("marks") && row.some((word) => /^(skip|xfail)$/.test(word));
  if (
    head.cases.filter(isSkipped).length - base.cases.filter(isSkipped).length >
    Math.max(0, head.cases.length - base.cases.length)
  ) {
    return [...losses, { line, what: "now skips a case in its table" }];
  }
  if (head.cases.length >= base.cases.length) {
    return head.cases.length === base.cases.length
      ? [...losses, { line, what: "has an edited row in its table", kind: "expectation" }]
      : losses;
  }
  const [gains, retired] = [await comparison.gains(), await comparison.retired()];
  const kept = new Set(head.cases.map(keyOf));
  const replaced = lacking(head.cases, base.cases, keyOf).length;
  const dropped = lost.filter((row) => !kept.has(keyOf(row)) && gains.share(termsIn(keyOf(row)), { places: 2 }) < 0.75);
  if (dropped.length <= replaced) return losses;
  // A table that is now computed, or kept elsewhere, cannot be counted. One that gave way to a single row can.
  const words = new Set(head.words);
  const inlined =
    base.bodyHash !== head.bodyHash && base.cases.some((row) => row.length > 0 && row.every((word) => words.has(word)));
  const excused =
    dropped.filter((row) => retired.among(row) === undefined).length <= replaced ||
    pair.rewritten ||
    (head.cases.length === 0 && (!inlined || comparison.freshIn(pair.head.source).length >= dropped.length));
  return [
    ...losses,
    {
      line,
      what: `lost ${count(dropped.length - replaced, "case")} from its table`,
      kind: excused ? "excused" : undefined,
    },
  ];
}
