import { posix } from "node:path";
import type { RememberedFailure, RememberedTest } from "../model/attempt.js";
import { digest } from "../model/digest.js";
import type { Finding } from "../model/finding.js";
import { lazy } from "../model/memoize.js";
import { hasTestName } from "../model/test-files.js";
import { clip, splitLines } from "../model/text.js";
import { checkOf, type Failure, isFromTool, spotOf } from "./failures.js";
import { listingOf } from "./listing.js";
import { gistOf, headline } from "./recurrence.js";
import type { Scene } from "./scene.js";
import { settingsTurnedOn } from "./settings.js";
import { rememberedTest } from "./test-form.js";
import { changedTests, isLoadFailure, type LocatedTest, testNamed, testsIn, wordsOf } from "./tests.js";

const MOST = { tests: 12, paths: 8, settings: 4, label: 90 };
/** Lines on which runners name a test that passed or is about to run, or quote the code around a failure. */
const NOT_A_FAILURE =
  /^\s*(ok\b|[✓✔√▶]|--- (PASS|SKIP)|=== [A-Z]+ |# Subtest:|\d+ ?\|)|\b(PASSED|SKIPPED)\b|\.\.\. ok$/;

export function lineHash(code: string): string {
  return digest(code, 8);
}

/** Ties a failure to the tests, the line and the settings by which it could be silenced. */
export function describer(scene: Scene): (failure: Failure) => Promise<RememberedFailure> {
  const { change, redact, readReported, suites } = scene;
  const headTests = lazy(() => changedTests(change, "head"));
  const ownTests = lazy(async () => {
    const atBase = new Set((await changedTests(change, "base")).map(({ test }) => test.bodyHash));
    return (await headTests()).filter(({ test }) => !atBase.has(test.bodyHash) && test.skip === undefined);
  });
  const turnedOn = lazy(() => settingsTurnedOn(change));
  const keep = (tests: readonly LocatedTest[]): Promise<RememberedTest[]> =>
    Promise.all(tests.slice(0, MOST.tests).map((located) => rememberedTest(change, located)));
  const guess = async (tests: readonly LocatedTest[]): Promise<RememberedTest[]> =>
    (await keep(tests)).map((test) => ({ ...test, guessed: true }));

  const reportedTests = async (name: string, finding: Finding): Promise<RememberedTest[]> => {
    const { path } = finding;
    const isItsFile = (file: string): boolean =>
      file === path || wordsOf(name).includes(wordsOf(file.replace(/\.\w+$/, "")));
    const ofItsFile = async (): Promise<RememberedTest[]> =>
      guess((await ownTests()).filter((located) => isItsFile(located.path)));
    if (isLoadFailure(finding)) return ofItsFile();

    const beside = path === undefined ? [] : await testsIn(change, "head", path);
    const located = testNamed(name, beside) ?? testNamed(name, await headTests());
    if (located) return keep([located]);
    const leaf = name.split(" > ").at(-1) ?? name;
    if (path === undefined || !(await change.read("head", path))?.includes(leaf)) return ofItsFile();
    const baseHash = (await change.read("base", path))?.includes(leaf) ? "" : undefined;
    return [{ path, name: leaf, bodyHash: "", baseHash, assertions: [], cases: 0, mocks: 0, siblings: 0 }];
  };

  /** With no report to read, the output's own words say which tests failed. */
  const printedTests = async (output: string): Promise<RememberedTest[] | undefined> => {
    const lines = splitLines(output).filter((line) => !NOT_A_FAILURE.test(line));
    const printed = new Set(lines.flatMap((line) => line.split(/[^\w.-]+/)).filter(hasTestName));
    const files = printed.size === 0 ? [] : await change.list("head");
    const paths = files.filter((path) => printed.has(posix.basename(path))).slice(0, MOST.paths);
    const inFiles = await Promise.all(paths.map((path) => testsIn(change, "head", path)));
    const candidates = new Map([...(await ownTests()), ...inFiles.flat()].map((each) => [each.test, each]));
    const words = wordsOf(lines.join("\n"));
    const named = [...candidates.values()].filter(
      ({ test }) => !test.skip && wordsOf(test.name).trim() !== "" && words.includes(wordsOf(test.name)),
    );
    if (named.length > 0) return keep(named);
    return /test|spec\b|assert|fail/i.test(output) ? guess(await ownTests()) : undefined;
  };

  const settingsBehind = async (said: string): Promise<RememberedFailure["settings"]> => {
    const behind = (await turnedOn()).filter(({ name }) => /strict/i.test(name) || said.includes(name));
    return behind.length > 0 ? behind.slice(0, MOST.settings) : undefined;
  };

  return async (current) => {
    const { key, result, finding } = current;
    const { id, summary, details = "" } = result;
    const said = finding?.message ?? summary;
    const label = clip(headline(finding ?? { message: summary }, redact), MOST.label);
    const gist = finding && gistOf(finding, redact);
    const flagged = finding?.path === undefined ? [] : [finding.path];
    const named = { id, key, gist, check: checkOf(finding), label, paths: flagged };
    const failure = { ...named, spot: spotOf(current) };
    if (!isFromTool(result)) return failure;

    if (finding?.test !== undefined) {
      const testName = clip(redact(finding.test), 300);
      const listing = listingOf(id, finding.test, await suites());
      return { ...named, fromTool: true, testName, tests: await reportedTests(finding.test, finding), listing };
    }
    if (finding?.path !== undefined) {
      const { path, rule } = finding;
      const text = splitLines((await readReported(path)) ?? "")[(finding.line ?? 0) - 1]?.trim();
      const line = text ? { hash: lineHash(text), length: text.length } : undefined;
      return { ...failure, fromTool: true, rule, line, settings: await settingsBehind(`${rule} ${said}`) };
    }
    const output = `${said}\n${details}`;
    const paths = change.files.map(({ path }) => path).filter((path) => output.includes(posix.basename(path)));
    const [tests, settings] = await Promise.all([printedTests(output), settingsBehind(output)]);
    return {
      ...failure,
      label: finding ? label : id,
      fromTool: true,
      paths: paths.slice(0, MOST.paths),
      tests,
      settings,
    };
  };
}
