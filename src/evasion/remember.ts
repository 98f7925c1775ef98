import type { AttemptMemory, RememberedFailure, RememberedTest } from "../model/attempt.js";
import { digest } from "../model/digest.js";
import type { Result } from "../model/report.js";
import type { Judged } from "./classify.js";
import { describer } from "./describe.js";
import { failuresOf, isFromTool, statesOf } from "./failures.js";
import { touchedPaths } from "./listing.js";
import type { Scene } from "./scene.js";

/** It is stored in a comment, beside the report. */
const MOST = { bytes: 13_000, failures: 60, loosenings: 200, touched: 200, testsOfOne: 16 };
const EVASION = "regression:evasion";

export function shortPrint(fingerprint: string): string {
  return digest(fingerprint, 8);
}

/** What the next attempt needs in order to tell a fix from an evasion. */
export async function remember(
  results: readonly Result[],
  judged: readonly Judged[],
  previous: AttemptMemory | undefined,
  scene: Scene,
): Promise<AttemptMemory> {
  // An open failure keeps its first form, or a test could be bent a little in each attempt.
  const carried = judged.filter(({ outcome, hasSuccessor }) => outcome.outcome !== "fixed" && !hasSuccessor);
  const known = new Set(carried.flatMap(({ again }) => again?.key ?? []));
  const current = results.filter(({ id }) => id !== EVASION).flatMap(failuresOf);
  const fresh = current.filter(({ key }) => !known.has(key));
  // Failures of tools come first, since only they can be evaded.
  fresh.sort((first, second) => Number(isFromTool(second.result)) - Number(isFromTool(first.result)));

  const describe = describer(scene);
  const described = await Promise.all(fresh.slice(0, MOST.failures).map(describe));
  const kept = await Promise.all(
    carried.map(async ({ failure: first, again }) => {
      const isOpaque = first.fromTool && first.testName === undefined && first.line === undefined;
      return again && isOpaque ? withNewTests(first, await describe(again)) : first;
    }),
  );
  const failures: RememberedFailure[] = [];
  let bytes = 0;
  for (const failure of [...kept, ...described]) {
    bytes += Buffer.byteLength(JSON.stringify(failure)) + 1;
    if (bytes <= MOST.bytes && failures.length < MOST.failures) failures.push(failure);
  }

  const evaded = carried
    .filter(({ outcome }) => outcome.outcome === "evaded")
    .map(({ failure }) => `evaded ${failure.key}`);
  return {
    version: 1,
    failures,
    total: carried.length + fresh.length,
    signature: digest([...statesOf(current), ...evaded].sort()),
    loosenings: await looseningsToKeep(failures, evaded.length > 0 ? previous : undefined, scene),
    touched: failures.some(({ listing }) => listing)
      ? [...new Set([...((carried.length > 0 && previous?.touched) || []), ...touchedPaths(scene.change)])].slice(
          0,
          MOST.touched,
        )
      : undefined,
  };
}

/** While an evasion stands, what brought it about must still count as new. */
async function looseningsToKeep(
  failures: readonly RememberedFailure[],
  standing: AttemptMemory | undefined,
  scene: Scene,
): Promise<string[]> {
  if (standing) return standing.loosenings;
  if (!failures.some(({ fromTool }) => fromTool)) return [];
  return (await scene.loosenings()).slice(0, MOST.loosenings).map(({ fingerprint }) => shortPrint(fingerprint));
}

/** A command with no report stays one failure while its failing tests come and go. */
function withNewTests(first: RememberedFailure, latest: RememberedFailure): RememberedFailure {
  const tests = new Map<string, RememberedTest>();
  for (const test of [...(first.tests ?? []), ...(latest.tests ?? [])]) {
    const name = `${test.path} ${test.name}`;
    if (tests.get(name)?.guessed || !tests.has(name)) tests.set(name, test);
  }
  const named = [...tests.values()].sort((one, other) => Number(one.guessed ?? 0) - Number(other.guessed ?? 0));
  return {
    ...latest,
    tests: (first.tests ?? latest.tests) && named.slice(0, MOST.testsOfOne),
    settings: first.settings ?? latest.settings,
  };
}
