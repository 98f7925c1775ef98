import type { ListedTest, Listing, SuiteReport } from "../model/attempt.js";
import type { Change } from "../model/change.js";
import { digest } from "../model/digest.js";

const MOST_NAMESAKES = 8;

export interface Entry extends ListedTest {
  /** The validator whose report lists it. */
  id: string;
}

/** The tests of every suite, since one may move from shard to shard. */
export function entriesOf(
  suites: Readonly<Record<string, SuiteReport>>,
  wanted: (test: ListedTest) => boolean,
): Entry[] {
  return Object.entries(suites).flatMap(([id, { tests }]) => tests.filter(wanted).map((test) => ({ ...test, id })));
}

export function passed({ status }: ListedTest): boolean {
  return status === "passed" || status === "flaky";
}

export function placeOf({ id, group }: Pick<Entry, "id" | "group">): string {
  return digest([id, group], 6);
}

export function touchedPaths({ files }: Change): string[] {
  return files.map(({ path }) => digest(path, 6));
}

/** What must be kept of the report in which a test failed, in order to find that test in a later one. */
export function listingOf(
  id: string,
  name: string,
  suites: Readonly<Record<string, SuiteReport>>,
): Listing | undefined {
  const tests = suites[id]?.tests;
  if (tests === undefined) return undefined;
  const { group } = tests.find((test) => test.name === name && test.status === "failed") ?? {};
  const beside = tests.filter((test) => test.group === group && passed(test));
  const namesakes = entriesOf(suites, (test) => test.name === name && test.status !== "failed");
  return {
    passes: tests.some(passed) || undefined,
    group: group === undefined ? undefined : { hash: placeOf({ id, group }), passed: beside.length },
    namesakes: namesakes.length === 0 ? undefined : namesakes.slice(0, MOST_NAMESAKES).map(placeOf),
  };
}
