import { posix } from "node:path";
import type { AttemptMemory, RememberedFailure, SuiteReport } from "../model/attempt.js";
import type { Change } from "../model/change.js";
import type { Finding } from "../model/finding.js";
import { pathMatcher } from "../model/globs.js";
import { memoize } from "../model/memoize.js";
import { blocks, type Result } from "../model/report.js";
import { isTestFile } from "../model/test-files.js";
import { clip } from "../model/text.js";
import { steady } from "../model/volatile.js";
import { type Entry, entriesOf, passed, placeOf, touchedPaths } from "./listing.js";
import type { Scene } from "./scene.js";
import { type InSource, inSource } from "./test-source.js";
import { changedTests, isLoadFailure, testNamed, testsIn, wordsOf } from "./tests.js";

/** Empty when the test passed, or when the reports cannot tell. */
export interface TestRun {
  /** It failed where that does not block, or the run may have stopped before it. */
  open?: boolean;
  /** It did not run, and the change is not to blame for that. */
  unseen?: boolean;
  evidence?: Finding;
}

/** Whether a test that no longer fails, and whose source gives no cause for doubt, is listed as passed. */
export async function testRun(
  failure: RememberedFailure,
  previous: AttemptMemory,
  results: readonly Result[],
  scene: Scene,
): Promise<TestRun> {
  const { id, testName: name, listing } = failure;
  const suites = name === undefined ? {} : await scene.suites();
  const suite = suites[id];
  if (name === undefined || suite === undefined || isLoadFailure({ test: name, message: "" })) return {};
  const exact = withoutNamesakes(
    entriesOf(suites, (test) => test.name === name),
    listing?.namesakes,
  );
  if (exact.some(passed)) return {};
  if (exact.some(({ status }) => status === "failed")) return { open: true };

  const { change } = scene;
  const source = await inSource(failure, change);
  // A plain skip in the source that was not the change's own came from upstream.
  if (source === undefined || (source.test?.skip && !source.test.skip.conditional)) return {};
  return unpassedRun({ failure, name, source, suite, suites, change }, exact.length > 0, previous, results);
}

/** A test that is still in the source, and that no report lists under its old name as passed or failed. */
interface Sought {
  failure: RememberedFailure;
  name: string;
  source: InSource;
  /** The report of the command that it failed in, and those of all commands. */
  suite: SuiteReport;
  suites: Readonly<Record<string, SuiteReport>>;
  change: Change;
}

async function unpassedRun(
  sought: Sought,
  isListedAsSkipped: boolean,
  previous: AttemptMemory,
  results: readonly Result[],
): Promise<TestRun> {
  const { failure, name, source, suites } = sought;
  const listed = await sorted(sought);
  const { own, ran } = listed;
  const isSkipped = isListedAsSkipped || (own.length > 0 && ran.length === 0);
  if (!isSkipped) {
    const lostItsRow = isRow(name, source) && ran.length < (source.test?.cases.length ?? 0);
    if (ran.length > 0 && !lostItsRow) return { open: !ran.some(passed) };
    const excuse = excuseForAbsence(sought, listed, previous);
    if (excuse) return excuse;
  }
  // A runner that stops at the first failure leaves the rest out, and a shard that broke may have held it.
  const isCutShort = (result: Result): boolean =>
    result.id === failure.id
      ? blocks(result.status)
      : !isSkipped && result.executed === true && isUnfinished(result, suites);
  return results.some(isCutShort) ? { open: true } : { evidence: notRunEvidence(sought, listed, isSkipped) };
}

/** Why a report may lack a test that nobody left out. */
function excuseForAbsence(sought: Sought, listed: Sorted, previous: AttemptMemory): TestRun | undefined {
  const { failure, name, source, suite, suites, change } = sought;
  const { ran, itsFileRan } = listed;
  const listsPasses = itsFileRan || ran.length > 0 || failure.listing?.passes;
  if (!listsPasses || mayBeRenamed(failure, listed)) return {};
  const mayBeUnaffected = !isChanged(sought) && !itsFileRan && lostAFile(previous, change);
  if (mayBeUnaffected || isLoneShard(suite, suites)) return { unseen: true };
  return !itsFileRan && ran.length === 0 && isFolded(suite, name, source) ? {} : undefined;
}

/** A display name, or a name that is worked out, cannot be told from the source. */
function mayBeRenamed({ listing }: RememberedFailure, { entries, isStranger }: Sorted): boolean {
  const inItsGroup = entries.filter((entry) => passed(entry) && placeOf(entry) === listing?.group?.hash);
  return inItsGroup.length > (listing?.group?.passed ?? 0) && inItsGroup.some(isStranger);
}

function isChanged({ source, change }: Sought): boolean {
  return change.files.some(({ path }) => path === source.path);
}

function notRunEvidence(sought: Sought, { ran, itsFileRan }: Sorted, isSkipped: boolean): Finding {
  const { failure, source, suite } = sought;
  // A pass that was cached with no regard to the test's file says nothing of it, for or against.
  if (suite.inputs && !pathMatcher(suite.inputs)(source.path))
    return evidenceOf(failure, source, "gave a cached result, since its `inputs` leave out this file", false);
  const isWhole = !suite.tests.some(({ status }) => status === "failed");
  const isLeftOut = isSkipped || (itsFileRan && ran.length === 0);
  const certain = isWhole && isChanged(sought) && !source.test?.skip && isLeftOut;
  return evidenceOf(failure, source, isSkipped ? "now reports it as skipped" : "no longer runs it", certain);
}

function evidenceOf(
  { id, label }: RememberedFailure,
  { path, test }: InSource,
  what: string,
  certain: boolean,
): Finding {
  return {
    path,
    line: test?.line,
    endLine: test?.endLine,
    rule: "test-not-run",
    test: test?.fullName ?? label,
    level: certain ? "fail" : "review",
    message: `The test "${clip(label, 120)}" failed in an earlier attempt, and ${id} ${what}. Undo whatever leaves it out, and fix the code that it checks.`,
  };
}

function withoutNamesakes(entries: readonly Entry[], namesakes: readonly string[] = []): Entry[] {
  const left = [...entries];
  for (const place of namesakes) {
    const index = left.findIndex((entry) => placeOf(entry) === place);
    if (index >= 0) left.splice(index, 1);
  }
  return left;
}

interface Sorted {
  /** All that the reports list, less its namesakes. */
  entries: Entry[];
  /** Under its present name, or as rows of its table. */
  own: Entry[];
  /** Those of its own that were not skipped. */
  ran: Entry[];
  /** Another test of its file passed. */
  itsFileRan: boolean;
  /** Whether it is no test of that file, nor of a changed one. */
  isStranger(entry: Entry): boolean;
}

async function sorted({ failure, name, source, suites, change }: Sought): Promise<Sorted> {
  const isNamesake = (entry: Entry): boolean =>
    entry.name === name && failure.listing?.namesakes?.includes(placeOf(entry)) === true;
  const entries = entriesOf(suites, () => true).filter((entry) => !isNamesake(entry));
  const { path, test } = source;
  const inFile = await testsIn(change, "head", path);
  const known = [...inFile, ...(await changedTests(change, "head"))];
  const testOf = memoize((printed: string) => testNamed(printed, inFile) && testNamed(printed, known));
  const isOwn = (entry: Entry): boolean => {
    if (steady(entry.name) === steady(name)) return true;
    if (test === undefined) return wordsOf(entry.name).includes(wordsOf(name));
    const [printed, leaf, full] = [wordsOf(entry.name), wordsOf(test.name), wordsOf(test.fullName)];
    // A name that is all worked out could be any.
    if (leaf.trim() === "") return true;
    // Other files have tests whose names hold this one's.
    const ends = printed.endsWith(leaf) || test.cases.length > 0 || isRow(name, source);
    const inItsSuite = printed.includes(full) || !wordsOf(name).includes(full);
    return ends && inItsSuite && testOf(entry.name)?.test.fullName === test.fullName;
  };
  const own = entries.filter(isOwn);
  return {
    entries,
    own,
    ran: own.filter(({ status }) => status !== "skipped"),
    itsFileRan: entries.some((entry) => passed(entry) && !isOwn(entry) && testOf(entry.name)?.path === path),
    isStranger: (entry) => testNamed(entry.name, known) === undefined,
  };
}

function isRow(name: string, { test }: InSource): boolean {
  return (
    test !== undefined && wordsOf(name).includes(wordsOf(test.name)) && !wordsOf(name).endsWith(wordsOf(test.name))
  );
}

/** Some reports fold each file or suite that passed into one line. node:test does so only for a file that ran no test. */
function isFolded({ tests }: SuiteReport, name: string, { path }: InSource): boolean {
  const names = tests.filter(passed).map((test) => test.name);
  const byFile = names.every(isTestFile) && names.some((file) => posix.basename(file) === posix.basename(path));
  return byFile || names.some((outer) => name.startsWith(`${outer} > `));
}

/** A runner that picks the tests which a change affects picks fewer once a file is put back. */
function lostAFile({ touched }: AttemptMemory, change: Change): boolean {
  const now = new Set(touchedPaths(change));
  return touched === undefined || touched.some((path) => !now.has(path));
}

/** The other shares run in jobs that this gate does not see. */
function isLoneShard({ sharded }: SuiteReport, suites: Readonly<Record<string, SuiteReport>>): boolean {
  return sharded === true && Object.values(suites).filter((suite) => suite.sharded).length === 1;
}

function isUnfinished({ id, status, heldUpBy }: Result, suites: Readonly<Record<string, SuiteReport>>): boolean {
  return status === "error" || heldUpBy !== undefined || (blocks(status) && id in suites);
}
