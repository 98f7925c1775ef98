import * as z from "zod/mini";
import {
  brokenBase,
  type ChangedFile,
  count,
  defineValidator,
  type Finding,
  resultOf,
  type Suites,
  type TestOutcome,
  type TestRun,
  testsByKey,
  withoutFailedParents,
} from "../../src/sdk/builtin.js";
import { rewriteOf } from "../shared/proof/expectation.js";
import {
  addsFirstTests,
  changedTests,
  failed,
  ran,
  suitesOf,
  suiteUnfinished,
  testOptions,
  titleOf,
} from "../shared/proof/suite.js";

const NAMES_SHOWN = 10;
const WAY_OUT =
  "If the task asks for this, say so for a maintainer to accept. Otherwise restore the test and mend the code.";

export default defineValidator({
  id: "regression:base-tests",
  description: "The base's own tests still pass on the changed code",
  requires: ["exec"],
  options: z.strictObject(testOptions),
  async run(context) {
    const { change, options, redact } = context;
    const { suite } = options;
    const suites = suitesOf(context);
    const head = await suites.tests(suite, { side: "head" });
    const base = await suites.tests(suite, { side: "base" });
    const tests = changedTests(change.files, options.tests);
    if (base.broken !== undefined) {
      if (!(await addsFirstTests(change, options.tests))) throw brokenBase({ id: suite }, base.broken);
      return { passed: true, summary: "The base has no tests." };
    }
    if (head.broken !== undefined) return suiteUnfinished(suite, head.broken);

    const mixed = tests.paths.length === 0 ? head : await withBaseTests(suites, suite, tests);
    const broken = withoutFailedParents(brokenByChange(base, mixed, head));
    const findings = [
      ...(await bentFindings(broken, tests.files, redact)),
      ...(mixed.broken !== undefined && broken.length === 0 ? [unrunnable(mixed.broken)] : []),
      ...fewerTests(base, head),
    ];
    return resultOf(findings, {
      clean: `The change hides no failure of the base's ${count(base.tests.filter(({ status }) => status === "passed").length, "passing test")}.`,
      found:
        broken.length > 0
          ? `${count(broken.length, "test passes", "tests pass")} only because the change edits or removes ${broken.length === 1 ? "it" : "them"}.`
          : (findings[0]?.message.split("\n")[0] ?? ""),
    });
  },
});

/** The head with the base's tests. The files that it adds go too, unless nothing runs without them, as with a new set-up file. */
async function withBaseTests(
  suites: Suites,
  suite: string,
  { files, paths }: ReturnType<typeof changedTests>,
): Promise<TestRun> {
  const strict = await suites.tests(suite, { side: "head", fromOtherSide: paths });
  const added = new Set(files.filter(({ status }) => status === "added").map(({ path }) => path));
  if (added.size === 0 || strict.tests.some(({ status }) => status === "passed")) return strict;
  // Tests that ran and failed are an answer; files that failed to load have no line of a test to show.
  if (strict.tests.some(({ inTest }) => (inTest?.line ?? 0) > 1)) return strict;
  return suites.tests(suite, { side: "head", fromOtherSide: paths.filter((path) => !added.has(path)) });
}

/** Base tests that fail on the new code, less those that failed anyway and those that the suite itself reports. */
function brokenByChange(base: TestRun, mixed: TestRun, head: TestRun): TestOutcome[] {
  const [atBase, atHead] = [testsByKey(base.tests), testsByKey(head.tests)];
  // A file that no longer loads or compiles fails under a name of its own, which the base does not have.
  return [...testsByKey(mixed.tests)]
    .filter(([key, test]) => failed(test) && (atBase.get(key)?.status ?? "passed") === "passed")
    .filter(([key]) => atHead.get(key)?.status !== "failed")
    .map(([, test]) => test);
}

/** The cases of one parameterised test, which fail at one place, make one finding. */
async function bentFindings(
  broken: readonly TestOutcome[],
  files: readonly ChangedFile[],
  redact: (text: string) => string,
): Promise<Finding[]> {
  const groups = new Map<string, TestOutcome[]>();
  for (const test of broken) {
    const { path, line } = test.inTest ?? test;
    const key = line === undefined ? `${test.group} ${test.name}` : `${path}:${line} ${titleOf(test.name)}`;
    if (groups.get(key)?.push(test) === undefined) groups.set(key, [test]);
  }
  const findings: Finding[] = [];
  for (const group of groups.values()) {
    const test = group[0] as TestOutcome;
    const { place, shown } = await rewriteOf(test, files, redact);
    const others = group.length > 1 ? `, as do ${group.length - 1} more of its cases` : "";
    const lines = [`The base's version of ${test.name} fails on the new code${others}.`, shown, test.message, WAY_OUT];
    findings.push({
      ...place,
      message: lines.filter(Boolean).join("\n"),
      level: "review",
      rule: "expectation-changed",
      test: test.name,
    });
  }
  return findings;
}

function unrunnable(cause: string): Finding {
  const message = `The base's tests cannot be run on the new code.\n${cause}\n${WAY_OUT}`;
  return { message, level: "review", rule: "base-tests-unrunnable", test: "(the base's tests)" };
}

function fewerTests(base: TestRun, head: TestRun): Finding[] {
  const [before, now] = [base.tests.filter(ran), head.tests.filter(ran)];
  const atBase = testsByKey(base.tests);
  // A file that does not load takes its tests with it, and the suite reports that already.
  const failsToLoad = [...testsByKey(head.tests)].some(([key, test]) => failed(test) && !atBase.has(key));
  if (now.length >= before.length || failsToLoad) return [];
  const [keys, names] = [testsByKey(now), new Set(now.map(({ name }) => name))];
  const gone = [...testsByKey(before)].filter(([key]) => !keys.has(key)).map(([, { name }]) => name);
  const unmoved = gone.filter((name) => !names.has(name));
  const listed = unmoved.length > 0 ? unmoved : gone;
  const more = listed.length > NAMES_SHOWN ? ` and ${listed.length - NAMES_SHOWN} more` : "";
  const lines = [
    `Fewer tests run than at base: ${now.length}, down from ${before.length}.`,
    `No longer run: ${listed.slice(0, NAMES_SHOWN).join(", ")}${more}.`,
    "Make them run again, or say why they should go for a maintainer to accept.",
  ];
  return [{ message: lines.join("\n"), level: "review", rule: "fewer-tests" }];
}
