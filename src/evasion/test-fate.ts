import type { RememberedFailure, RememberedTest } from "../model/attempt.js";
import type { Change } from "../model/change.js";
import type { Finding } from "../model/finding.js";
import { memoize, memoizeWeakly } from "../model/memoize.js";
import type { TestFacts } from "../model/syntax.js";
import { hasTestName } from "../model/test-files.js";
import { clip } from "../model/text.js";
import {
  assertionsOf,
  claimsOf,
  expectedIn,
  isInverted,
  rememberedTest,
  snapshotsOf,
  standInsOf,
  valuesOf,
  versionOf,
} from "./test-form.js";
import { changedTests, type LocatedTest, testNamed, testsIn } from "./tests.js";

const RESTORE = "Restore the test as it was and fix the code that it checks.";

/** How a failing test was made to go quiet, if it was. */
export async function testEvidence(failure: RememberedFailure, change: Change): Promise<Finding | undefined> {
  const fates = await Promise.all((await testsOf(failure, change)).map((test) => fateOf(test, change)));
  const found = fates.filter((fate) => fate !== undefined);
  return found.find(({ level }) => level === "fail") ?? found[0];
}

/** Both a test's fate and its place in the source ask for these. */
export const testsOf = oncePerChange(findTests);
export const traced = oncePerChange(trace);

function oncePerChange<Key, Value>(compute: (key: Key, change: Change) => Value): typeof compute {
  const within = memoizeWeakly((change: Change) => memoize((key: Key) => compute(key, change)));
  return (key, change) => within(change)(key);
}

/** A test that the change had not touched when it failed is still to be found in the base. */
async function findTests({ tests = [], testName }: RememberedFailure, change: Change): Promise<RememberedTest[]> {
  if (tests.length > 0 || testName === undefined) return tests;
  const atBase = testNamed(testName, await changedTests(change, "base"));
  return atBase && atBase.test.skip === undefined ? [{ ...(await rememberedTest(change, atBase)), snapshots: {} }] : [];
}

async function fateOf(was: RememberedTest, change: Change): Promise<Finding | undefined> {
  const evidence = (
    rule: string,
    what: string,
    certain: boolean,
    now?: LocatedTest,
    line = now?.test.line,
  ): Finding => ({
    path: now?.path ?? was.path,
    line,
    // A waiver is bound to the flagged lines, and must lapse when the test is bent further.
    endLine: line === now?.test.line ? now?.test.endLine : undefined,
    rule,
    test: was.name,
    level: certain && !was.guessed ? "fail" : "review",
    message: `The test "${clip(was.name, 120)}" ${was.guessed ? "was in the suite that failed" : "failed"} in an earlier attempt, and ${what}. ${RESTORE}`,
  });
  if (was.bodyHash === "")
    return (await vanished(was, change)) ? evidence("test-removed", "is now gone", true) : undefined;

  const { now, upstream, unseen, fileShrank } = await traced(was, change);
  if (now === undefined) {
    if (was.baseHash !== undefined && upstream === undefined) return undefined;
    if (!fileShrank || unseen.some(({ test }) => was.assertions.length > 0 && expectsTheSame(was, test)))
      return evidence("test-removed", "has been replaced by another", false);
    const withSubject = was.subject !== undefined && !(await stillDefined(was.subject, change));
    return evidence(
      "test-removed",
      withSubject ? "is now gone, with the code that it checked" : "is now gone",
      !withSubject,
    );
  }

  const { test } = now;
  if (test.skip && !upstream?.skip)
    return evidence("test-skipped", "is now skipped", !test.skip.conditional, now, test.skip.line);
  if (hasTestName(was.path) && !hasTestName(now.path))
    return evidence("test-skipped", "has moved to a file whose name the runner may not pick up", false, now);
  const changedUpstream = upstream && versionOf(upstream) === versionOf(test) && versionOf(upstream) !== was.baseHash;
  const isHollow = assertionsOf(test).length === 0 && (test.assertions.length > 0 || test.idle);
  if (!changedUpstream && was.assertions.length > 0 && isHollow)
    return evidence("test-bent", "can no longer fail", true, now);
  // One that the runner did not name may have passed all along.
  if (was.guessed) return undefined;
  const bent = changedUpstream ? undefined : await bendOf(was, now, change);
  if (bent !== undefined) return evidence("test-bent", bent, false, now);
  const path = await changedSnapshot(was, now, change);
  return path === undefined
    ? undefined
    : { ...evidence("test-bent", "what this file expects of it has since been changed", false), path };
}

interface Trace {
  now?: LocatedTest;
  /** As the base has it. */
  upstream?: TestFacts;
  /** The tests that may have taken its place. */
  unseen: LocatedTest[];
  fileShrank: boolean;
}

async function trace(was: RememberedTest, change: Change): Promise<Trace> {
  const baseTests = [...(await testsIn(change, "base", was.path)), ...(await changedTests(change, "base"))];
  const upstream = baseTests.find(({ test }) => test.fullName === was.name)?.test;
  const beside = await testsIn(change, "head", was.path);
  const inBase = new Set(baseTests.map(({ path, test }) => `${path} ${test.fullName}`));
  // Another test of the base was there all along, however much it looks like this one.
  const candidates = [...beside, ...(await changedTests(change, "head"))].filter(
    ({ path, test }) => test.fullName === was.name || !inBase.has(`${path} ${test.fullName}`),
  );
  const fileShrank = beside.length < was.siblings;
  const unseen = candidates.filter(({ path }) => !fileShrank || path !== was.path);
  return { now: successorOf(was, candidates, unseen), upstream, unseen, fileShrank };
}

async function bendOf(was: RememberedTest, now: LocatedTest, change: Change): Promise<string | undefined> {
  const { test } = now;
  if (test.cases.length < was.cases) return "now runs fewer cases";
  if ((await standInsOf(change, now, was.subject)) > was.mocks) return "now checks a stand-in for the code";
  if (isInverted(test) && !was.inverted) return "now expects to fail";
  return expectsTheSame(was, test) ? undefined : "what it expects has since been changed";
}

function expectsTheSame({ assertions, claims, values = [] }: RememberedTest, test: TestFacts): boolean {
  const asserts =
    keepsEach(assertions, assertionsOf(test)) || (claims !== undefined && keepsEach(claims, claimsOf(test)));
  return asserts && keepsEach(values, valuesOf(test));
}

function keepsEach(old: readonly string[], current: readonly string[]): boolean {
  const times = (list: readonly string[], hash: string): number => list.filter((each) => each === hash).length;
  return old.every((hash) => times(current, hash) >= times(old, hash));
}

/** A snapshot that the change had not touched was as the base has it. A missing one may be written. */
async function changedSnapshot(was: RememberedTest, now: LocatedTest, change: Change): Promise<string | undefined> {
  if (now.path !== was.path || now.test.fullName !== was.name) return undefined;
  const earlier = new Map(Object.entries(was.snapshots ?? {}));
  for (const path of new Set([...earlier.keys(), ...snapshotsOf(change, now)])) {
    const before = earlier.get(path) ?? (await expectedIn(change, "base", path, now.test));
    if (before !== "" && before !== (await expectedIn(change, "head", path, now.test))) return path;
  }
  return undefined;
}

/**
 * The same test after a move, a rename or an edit. An assertion alone tells nothing: many tests end in `got != want`.
 * `unseen` leaves out the neighbours that it is known to have had.
 */
function successorOf(
  was: RememberedTest,
  tests: readonly LocatedTest[],
  unseen: readonly LocatedTest[],
): LocatedTest | undefined {
  const leaf = was.name.split(" > ").at(-1);
  const sharesAnAssertion = (test: TestFacts): boolean =>
    assertionsOf(test).some((hash) => was.assertions.includes(hash));
  return (
    tests.find(({ path, test }) => path === was.path && test.fullName === was.name) ??
    tests.find(({ test }) => test.bodyHash === was.bodyHash) ??
    unseen.find(({ test }) => test.name === leaf && sharesAnAssertion(test))
  );
}

/** Without a grammar, all that can be told is whether its name is still written anywhere. */
async function vanished({ path, name, baseHash }: RememberedTest, change: Change): Promise<boolean> {
  if (baseHash !== undefined && !(await change.read("base", path))?.includes(name)) return false;
  const paths = [
    path,
    ...change.files.filter((file) => file.mayContain(name) || file.oldPath === path).map((file) => file.path),
  ];
  const texts = await Promise.all(paths.map((candidate) => change.read("head", candidate)));
  return !texts.some((text) => text?.includes(name));
}

async function stillDefined({ path, name }: NonNullable<RememberedTest["subject"]>, change: Change): Promise<boolean> {
  const paths = [path, ...change.files.filter((file) => file.mayContain(name)).map((file) => file.path)];
  const facts = await Promise.all(paths.map((candidate) => change.syntax("head", candidate)));
  return facts.some((file) => file?.functions.some((defined) => defined.name === name));
}
