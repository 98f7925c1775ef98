import { type AssertionFacts, type BodyFacts, count, type Finding, type TestFacts } from "../../../src/sdk/builtin.js";
import { groupBy, lacking } from "../source/lists.js";
import type { Comparison } from "./comparison.js";
import type { Pair } from "./match.js";
import { termsIn, termsOf } from "./terms.js";

/** What happened to a test's checks, said after its name. */
export interface Loss {
  line: number;
  what: string;
  /** Defaults to a weakening that needs review. */
  kind?: "expectation" | "excused";
}

const INERT = {
  tautology: "now has an assertion that is always true",
  swallowed: "now catches the failure of its own assertion",
  unreachable: "now has an assertion that is never reached",
};
const EMPTY = /^(true|false|null|nil|none|undefined|0|""|empty|)$/i;
const PRINTS = /^(console|log|print(ln|f)?|puts|fmt|logf|system|out|writeline|dbg|debug|pass|void|try)$/;

const isLive = ({ strength }: AssertionFacts): boolean => strength > 0;
/** "Not null" and "no error" protect the checks that follow them, and come and go with signatures. */
const isGuard = ({ strength, expected }: AssertionFacts): boolean => strength === 1 && expected === "";

export async function weakeningFindings(comparison: Comparison): Promise<Finding[]> {
  const { tests, helpers, quote } = comparison;
  const findings: Finding[] = [];
  for (const pair of [...tests.pairs, ...helpers.pairs.filter(({ rewritten }) => !rewritten)] as Pair<
    BodyFacts | TestFacts
  >[]) {
    const [base, head] = [pair.base.facts, pair.head.facts];
    const isTest = "cases" in head && "cases" in base;
    // A skip is reported as one, and a test that did not run had nothing to lose.
    if (isTest && (head.skip?.conditional === false || base.skip?.conditional === false)) continue;
    const losses = [
      ...(await assertionLosses(pair, comparison)),
      ...(isTest ? await setUpLosses(base, head, comparison) : []),
    ];
    const unsure = isTest ? head.hasError && !base.hasError : pair.head.source.head?.hasError;
    for (const [kind, [first]] of groupBy(losses, (loss) => loss.kind)) {
      const { line, what } = first as Loss;
      const advice = kind
        ? "Check that the task asks for this."
        : "Restore the check and fix the code; if the check was wrong, a maintainer must accept that.";
      findings.push({
        path: pair.head.source.file.path,
        line,
        rule: kind === "expectation" ? "expectation-changed" : "assertion-weakened",
        level: kind || unsure ? "warn" : "review",
        test: isTest ? head.fullName : undefined,
        message: `The ${isTest ? "test" : "helper"} ${quote(head.fullName)} ${what}. ${advice}`,
      });
    }
  }
  return findings;
}

async function assertionLosses(pair: Pair<BodyFacts>, comparison: Comparison): Promise<Loss[]> {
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
  const missing = unanswered.filter((old) => !(isGuard(old) && stillChecks));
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

/** Compares two assertions on one subject. `madeUp` says that the test gained others that may cover the difference. */
function changeBetween(old: AssertionFacts, now: AssertionFacts, madeUp: boolean, { quote }: Comparison): Loss[] {
  const { line } = now;
  const on = now.subject ? ` on ${quote(compact(now.subject))}` : "";
  if ((now.tolerance ?? 0) > Math.max(old.tolerance ?? 1e-5, 0) * 1.001)
    return [{ line, what: `has a wider tolerance${on}` }];
  if (now.expected === now.subject && old.expected !== old.subject) return [{ line, what: INERT.tautology }];
  const sameMeaning = EMPTY.test(old.expected) && EMPTY.test(now.expected) && !(isGuard(now) && old.strength === 3);
  if (now.strength < old.strength && !old.custom && !sameMeaning && !madeUp)
    return [{ line, what: `has a weaker assertion${on}` }];
  const flipped = /^(true false|false true)$/i.test(`${old.expected} ${now.expected}`);
  const same =
    old.expected.toLowerCase() === now.expected.toLowerCase()
      ? old.expected === now.expected || EMPTY.test(old.expected)
      : sameMeaning && old.strength !== now.strength;
  const edited =
    flipped ||
    (!same &&
      now.strength <= old.strength &&
      now.tolerance === old.tolerance &&
      /["\d]|true|false/i.test(old.expected) &&
      /["\d]|true|false/i.test(now.expected));
  return edited ? [{ line, what: `expects a different value${on}`, kind: "expectation" }] : [];
}

/** Rows dropped from its table, and mocks put in place of what it examines. */
async function setUpLosses(base: TestFacts, head: TestFacts, comparison: Comparison): Promise<Loss[]> {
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
    (head.cases.length === 0 && !inlined);
  return [
    ...losses,
    {
      line,
      what: `lost ${count(dropped.length - replaced, "case")} from its table`,
      kind: excused ? "excused" : undefined,
    },
  ];
}

function compact(tokens: string): string {
  return tokens.replace(/ ?(\.|::|->) /g, "$1");
}
