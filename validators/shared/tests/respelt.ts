import type { AssertionFacts, BodyFacts, TestFacts } from "../../../src/sdk/builtin.js";
import { lacking } from "../source/lists.js";
import { isLive } from "./loss.js";

type Body = BodyFacts | TestFacts;

const expectationsOf = (body: Body): string[] => ("cases" in body && body.setUpExpectations) || [];
const hashOf = ({ hash }: AssertionFacts): string => hash;

/** Whether each of these assertions is still made: in another spelling, or by the suite's set-up. */
export function areAllStillMade(assertions: AssertionFacts[], base: Body, head: Body): boolean {
  const hoisted = lacking(expectationsOf(head), expectationsOf(base), String);
  const conditions = lacking(head.assertions, base.assertions, hashOf)
    // A value compared with itself is always true in one spelling as much as in the other.
    .filter((now) => !now.unheard && (isLive(now) || (now.inert === "tautology" && now.subject === now.expected)))
    .flatMap(({ condition }) => condition ?? []);
  const asked = assertions.filter(({ hash }) => !hoisted.includes(hash)).map(({ condition = "" }) => condition);
  return lacking(asked, conditions, String).length === 0;
}
