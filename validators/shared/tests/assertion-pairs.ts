import type { AssertionFacts, BodyFacts } from "../../../src/sdk/builtin.js";
import { groupBy, lacking } from "../source/lists.js";
import type { Gains } from "./gains.js";
import { isGuard, isLive } from "./loss.js";

export interface AssertionPairs {
  /** Each lost assertion with the gained one on the same subject. */
  edited: [old: AssertionFacts, now: AssertionFacts][];
  /** Lost, with no such counterpart, and not moved elsewhere word for word. */
  unanswered: AssertionFacts[];
  /** Gained, able to fail, and nobody's counterpart. */
  spare: AssertionFacts[];
  gained: AssertionFacts[];
}

const NEIGHBOURS = 10;
const SINGLE_VALUE = /^(true|false|\d+|"[^"]*")$/i;

const keyOf = ({ hash, inert }: AssertionFacts): string => `${hash}${inert}`;
export const claimOf = (facts: AssertionFacts): string => `${facts.subject}\0${facts.expected}\0${isGuard(facts)}`;

/** It is known to change its subject, or the lines next to it expect something else of the very same call. */
export function changesState(at: number, assertions: readonly AssertionFacts[]): boolean {
  const { stateful, subject, expected, line } = assertions[at] as AssertionFacts;
  const from = Math.max(0, at - NEIGHBOURS);
  const isOtherResult = (other: AssertionFacts, offset: number): boolean =>
    other.line - line === from + offset - at &&
    other.subject === subject &&
    other.expected !== expected &&
    [other.expected, expected].every((value) => SINGLE_VALUE.test(value)) &&
    other.strength === assertions[at]?.strength &&
    other.strength !== 2;
  return stateful === true || (subject.includes(" ") && assertions.slice(from, at + NEIGHBOURS).some(isOtherResult));
}

/** A line that only repeated the one before it is no loss. */
export function lostAssertions({ assertions }: BodyFacts, head: BodyFacts): AssertionFacts[] {
  const distinct = assertions.filter(
    ({ hash, line }, at) =>
      hash !== assertions[at - 1]?.hash || line - 1 !== assertions[at - 1]?.line || changesState(at, assertions),
  );
  return lacking(distinct, head.assertions, keyOf).filter(isLive);
}

export function pairAssertions(lost: AssertionFacts[], base: BodyFacts, head: BodyFacts, gains: Gains): AssertionPairs {
  const gained = lacking(head.assertions, base.assertions, keyOf);
  const spare = new Set(gained.filter(isLive));
  const bySubject = groupBy([...spare].reverse(), ({ subject }) => subject);
  const byClaim = groupBy(spare, claimOf);
  const take = (list: AssertionFacts[] | undefined): AssertionFacts | undefined => {
    for (let next = list?.pop(); next !== undefined; next = list?.pop()) if (spare.delete(next)) return next;
    return undefined;
  };

  const restated = new Map(lost.map((old) => [old, take(byClaim.get(claimOf(old)))]));
  const edited: AssertionPairs["edited"] = [];
  const unanswered: AssertionFacts[] = [];
  for (const old of lost) {
    const moved = gains.hasAssertion(old.hash);
    const now = restated.get(old) ?? (moved ? undefined : take(bySubject.get(old.subject)));
    if (now !== undefined) edited.push([old, now]);
    else if (!moved) unanswered.push(old);
  }
  return { edited, unanswered, spare: [...spare], gained };
}
