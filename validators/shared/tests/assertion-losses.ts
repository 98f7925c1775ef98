import { type AssertionFacts, type BodyFacts, count, type TestFacts } from "../../../src/sdk/builtin.js";
import { groupBy, lacking } from "../source/lists.js";
import type { Comparison } from "./comparison.js";
import { changeBetween, compact, EMPTY, INERT, isGuard, isLive, type Loss } from "./loss.js";
import type { Pair } from "./match.js";
import { termsIn, termsOf } from "./terms.js";

const PRINTS = /^(console|log|print(ln|f)?|puts|fmt|logf|system|out|writeline|dbg|debug|pass|void|try)$/;

/** Pairs each assertion that a test lost with one that it gained, and looks elsewhere for the rest. */
export async function assertionLosses(pair: Pair<BodyFacts>, comparison: Comparison): Promise<Loss[]> {
  const [base, head] = [pair.base.facts, pair.head.facts];
  const keyOf = ({ hash, inert }: AssertionFacts): string => `${hash}${inert}`;
  const distinct = base.assertions.filter(
    ({ hash, line }, at) => !(hash === base.assertions[at - 1]?.hash && line - 1 === base.assertions[at - 1]?.line),
  );
  const lost = lacking(distinct, head.assertions, keyOf).filter(isLive);
  if (lost.length === 0) return [];
  const gained = lacking(head.assertions, base.assertions, keyOf);
  const spare = new Set(gained.filter(isLive));
  const bySubject = groupBy([...spare].reverse(), ({ subject }) => subject);
  const byClaim = groupBy(spare, ({ subject, expected }) => `${subject}\0${expected}`);
  const take = (list: AssertionFacts[] | undefined): AssertionFacts | undefined => {
    for (let next = list?.pop(); next !== undefined; next = list?.pop()) if (spare.delete(next)) return next;
    return undefined;
  };

  const restated = new Map(lost.map((old) => [old, take(byClaim.get(`${old.subject}\0${old.expected}`))]));
  const gains = await comparison.gains();
  const losses: Loss[] = [];
  const unanswered: AssertionFacts[] = [];
  const grew = spare.size > lost.filter((old) => !restated.get(old)).length;
  for (const old of lost) {
    const now =
      restated.get(old) ??
      (gains.hasAssertion(old.hash) && !bySubject.has(old.subject) ? old : take(bySubject.get(old.subject)));
    if (now === undefined) unanswered.push(old);
    else if (now !== old) losses.push(...changeBetween(old, now, grew || pair.rewritten === true, comparison));
  }

  const isCovered = (old: AssertionFacts): boolean => {
    const terms = termsIn(`${old.subject} ${old.expected}`);
    const values = termsIn(old.expected);
    // Its values are still in the test, handed to something new: a helper, a loop or a wider comparison.
    const calls = [...termsOf(head)].some(
      (term) => !termsOf(base).has(term) && !PRINTS.test(term) && !EMPTY.test(term),
    );
    const kept =
      (calls || spare.size > 0) &&
      [terms, ...(values.size > 1 ? [values] : [])].some(
        (each) => gains.scales.share(each, gains.addedTo(head)) >= 0.6,
      );
    return kept || gains.share(terms, { places: 1, except: head }) >= 0.8;
  };
  const stillChecks = head.assertions.some(isLive) || ("expectsError" in head && head.expectsError === true);
  // When nothing else about the test changed, no new signature explains why an error is no longer checked.
  const onlyShrank = gains.addedTo(head).size === 0 && gained.length === 0;
  const missing = unanswered.filter(
    (old) =>
      !(isGuard(old) && stillChecks) ||
      (onlyShrank &&
        /^err\d*$/.test(old.subject) &&
        head.words.includes(old.subject) &&
        !head.assertions.some(({ subject }) => subject === old.subject)),
  );
  const dead = gained.find((now) => !isLive(now));
  if (dead?.inert && missing.length > spare.size) return [{ line: dead.line, what: INERT[dead.inert] }, ...losses];

  const dropped = missing.filter((old) => !isCovered(old));
  const vaguer = [...spare].find(
    (now) => isGuard(now) && dropped.some((old) => old.strength > 1 && old.subject.startsWith(`${now.subject} `)),
  );
  if (vaguer && [...spare].every(isGuard))
    return [{ line: vaguer.line, what: "now checks only that a value exists" }, ...losses];
  if (dropped.length <= spare.size || replacedByWider(base, head, [...spare], comparison)) return losses;
  if (dropped.length <= spare.size + splitOff(pair, comparison)) return losses;

  const retired = await comparison.retired();
  const inUse = dropped.filter(
    ({ subject, expected }) =>
      retired.among(`${subject} ${expected}`.match(/"[^"]*"|[\w$]+[?!]?/g) ?? []) === undefined,
  );
  const [first] = inUse.length > spare.size ? inUse : dropped;
  const about = first?.subject ? `, such as the one on ${comparison.quote(compact(first.subject))}` : "";
  const what = `lost ${count(dropped.length - spare.size, "assertion")}${about}`;
  // Fewer assertions, written anew and as exact as the old, are usually the same checks in other words.
  const strongest = dropped.reduce((most, { strength }) => Math.max(most, strength), 0);
  const reworded = [...spare].some((now) => now.strength >= Math.min(strongest, 2) && !isGuard(now));
  const excused = inUse.length <= spare.size || reworded || (!("cases" in head) && stillChecks);
  return [{ line: head.line, what, kind: excused ? "excused" : undefined }, ...losses];
}

/** How many assertions stand in the new tests that were split off this one: they follow it, and reuse its words. */
function splitOff({ base, head }: Pair<BodyFacts>, { freshIn, scales }: Comparison): number {
  const nearby = freshIn(head.source) ?? [];
  const parts =
    nearby.length > 200 ? nearby.filter(({ facts }) => Math.abs(facts.line - head.facts.line) < 200) : nearby;
  return parts
    .filter(
      ({ facts }) =>
        scales.share(termsOf(facts), termsOf(base.facts)) >= 0.3 &&
        scales.share(termsOf(base.facts), termsOf(head.facts), termsOf(facts)) >
          scales.share(termsOf(base.facts), termsOf(head.facts)) + 0.05,
    )
    .reduce((sum, { facts }) => sum + facts.assertions.filter(isLive).length, 0);
}

/** Several checks gave way to a snapshot, a new helper that asserts, a table or an expected exception. */
function replacedByWider(
  base: BodyFacts | TestFacts,
  head: BodyFacts | TestFacts,
  gained: AssertionFacts[],
  { assertingHelpers }: Comparison,
): boolean {
  if (
    gained.some(
      ({ custom, strength, expected }) => custom || (strength === 3 && (expected === "" || expected.length > 80)),
    )
  )
    return true;
  if (
    "cases" in head &&
    "cases" in base &&
    (head.cases.length > base.cases.length || (head.expectsError && !base.expectsError))
  )
    return true;
  const before = new Set(base.words);
  return head.words.some((word) => !before.has(word) && assertingHelpers.has(word));
}
