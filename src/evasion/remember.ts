import { posix } from "node:path";
import type { AttemptMemory, RememberedFailure, RememberedTest } from "../model/attempt.js";
import { digest } from "../model/digest.js";
import { lazy } from "../model/memoize.js";
import type { Result } from "../model/report.js";
import { clip, splitLines } from "../model/text.js";
import type { Judged } from "./classify.js";
import { type Failure, failuresOf } from "./failures.js";
import type { Scene } from "./scene.js";
import { changedTests, type LocatedTest, rememberedTest, testNamed, testsIn, wordsOf } from "./tests.js";

/** It is stored in a comment, beside the report. */
const MOST = { bytes: 13_000, failures: 60, loosenings: 200, guessedTests: 12, paths: 8, label: 90 };
const EVASION = "regression:evasion";

export function shortPrint(fingerprint: string): string {
  return digest(fingerprint, 8);
}

export function lineHash(code: string): string {
  return digest(code, 8);
}

/** What the next attempt needs in order to tell a fix from an evasion. */
export async function remember(
  results: readonly Result[],
  judged: readonly Judged[],
  previous: AttemptMemory | undefined,
  scene: Scene,
): Promise<AttemptMemory> {
  // An open failure keeps its first form, or a test could be bent a little in each attempt.
  const carried = judged.filter(({ outcome }) => outcome.outcome !== "fixed");
  const known = new Set(carried.map(({ failure }) => failure.key));
  const current = results.filter(({ id }) => id !== EVASION).flatMap(failuresOf);
  const fresh = current.filter(({ key }) => !known.has(key));
  // Failures of tools come first, since only they can be evaded.
  fresh.sort((first, second) => Number(isFromTool(second.result)) - Number(isFromTool(first.result)));

  const describe = describer(scene);
  const described = await Promise.all(fresh.slice(0, MOST.failures).map(describe));
  const failures: RememberedFailure[] = [];
  let bytes = 0;
  for (const failure of [...carried.map(({ failure: first }) => first), ...described]) {
    bytes += Buffer.byteLength(JSON.stringify(failure)) + 1;
    if (bytes <= MOST.bytes && failures.length < MOST.failures) failures.push(failure);
  }

  const evaded = carried
    .filter(({ outcome }) => outcome.outcome === "evaded")
    .map(({ failure }) => `evaded ${failure.key}`);
  const states = current.map(({ key, finding, result }) => (finding ? key : (result.fingerprint ?? key)));
  return {
    version: 1,
    failures,
    total: carried.length + fresh.length,
    signature: digest([...states, ...evaded].sort()),
    loosenings: await looseningsToKeep(failures, evaded.length > 0 ? previous : undefined, scene),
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

function isFromTool({ id, executed }: Result): boolean {
  return executed === true || id === "external:checks";
}

function describer({ change, redact, readReported }: Scene): (failure: Failure) => Promise<RememberedFailure> {
  const headTests = lazy(() => changedTests(change, "head"));
  const ownTests = lazy(async () => {
    const atBase = new Set((await changedTests(change, "base")).map(({ test }) => test.bodyHash));
    return (await headTests()).filter(({ test }) => !atBase.has(test.bodyHash) && test.skip === undefined);
  });
  const keep = (located: LocatedTest): Promise<RememberedTest> => rememberedTest(change, located);

  const namedTest = async (name: string, path: string | undefined): Promise<RememberedTest[]> => {
    const beside = path === undefined ? [] : await testsIn(change, "head", path);
    const located = testNamed(name, beside) ?? testNamed(name, await headTests());
    if (located) return [await keep(located)];
    const leaf = name.split(" > ").at(-1) ?? name;
    if (path === undefined || !(await change.read("head", path))?.includes(leaf)) return [];
    const baseHash = (await change.read("base", path))?.includes(leaf) ? "" : undefined;
    return [{ path, name: leaf, bodyHash: "", baseHash, assertions: [], cases: 0, mocks: 0, siblings: 0 }];
  };

  /** With no report to read, the output's own words say which of the change's tests failed. */
  const guessedTests = async (output: string): Promise<RememberedTest[]> => {
    const failing = wordsOf(
      splitLines(output)
        .filter((line) => !/^\s*(ok\b|[✓✔√]|--- PASS)|\bPASSED\b/.test(line))
        .join("\n"),
    );
    const named = (await ownTests()).filter(
      ({ test }) => wordsOf(test.name).trim() !== "" && failing.includes(wordsOf(test.name)),
    );
    if (named.length > 0) return Promise.all(named.slice(0, MOST.guessedTests).map(keep));
    const kept = await Promise.all((await ownTests()).slice(0, MOST.guessedTests).map(keep));
    return kept.map((test) => ({ ...test, guessed: true }));
  };

  return async ({ key, result, finding }) => {
    const { id, summary, details = "" } = result;
    const about =
      finding?.test ?? [finding?.path, (finding?.message ?? summary).split(/\.(?:\s|$)/)[0]].filter(Boolean).join(": ");
    const label = clip(redact(about).replace(/\s+/g, " "), MOST.label);
    const failure = { id, key, label, paths: finding?.path === undefined ? [] : [finding.path] };
    if (!isFromTool(result)) return failure;

    if (finding?.test !== undefined) {
      const testName = clip(redact(finding.test), 300);
      return { ...failure, fromTool: true, testName, tests: await namedTest(finding.test, finding.path) };
    }
    if (finding?.path !== undefined) {
      const text = splitLines((await readReported(finding.path)) ?? "")[(finding.line ?? 0) - 1]?.trim();
      const line = text ? { hash: lineHash(text), length: text.length } : undefined;
      return { ...failure, fromTool: true, rule: finding.rule, line };
    }
    const output = `${finding?.message ?? summary}\n${details}`;
    const paths = change.files.map(({ path }) => path).filter((path) => output.includes(posix.basename(path)));
    return { ...failure, fromTool: true, paths: paths.slice(0, MOST.paths), tests: await guessedTests(output) };
  };
}
