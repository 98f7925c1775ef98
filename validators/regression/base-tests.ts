import * as z from "zod/mini";
import {
  type ChangedFile,
  count,
  defineValidator,
  type Finding,
  resultOf,
  type TestOutcome,
  type TestRun,
  testsByKey,
} from "../../src/sdk/builtin.js";
import { rewriteAt } from "../shared/proof/expectation.js";
import {
  addsFirstTests,
  baseBroken,
  changedTests,
  failed,
  ran,
  suitesOf,
  suiteUnfinished,
  testOptions,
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
      if (!(await addsFirstTests(change, options.tests))) throw baseBroken(suite, base.broken);
      return { passed: true, summary: "The base has no tests." };
    }
    if (head.broken !== undefined) return suiteUnfinished(suite, head.broken);

    const mixed =
      tests.paths.length === 0 ? head : await suites.tests(suite, { side: "head", fromOtherSide: tests.paths });
    const byOldPath = new Map(tests.files.map((file) => [file.oldPath ?? file.path, file]));
    const broken = mixed === head ? [] : brokenByChange(base, mixed, head);
    const findings = [
      ...(await Promise.all(broken.map((test) => bentFinding(test, byOldPath, redact)))),
      ...(mixed.broken !== undefined && broken.length === 0 ? [unrunnable(mixed.broken)] : []),
      ...fewerTests(base, head),
    ];
    return resultOf(findings, {
      clean: `The change hides no failure of the base's ${count(base.tests.filter(ran).length, "test")}.`,
      found:
        broken.length > 0
          ? `${count(broken.length, "test passes", "tests pass")} only because the change edits or removes ${broken.length === 1 ? "it" : "them"}.`
          : (findings[0]?.message.split("\n")[0] ?? ""),
    });
  },
});

/** Base tests that fail on the new code, less those that failed anyway and those that the suite itself reports. */
function brokenByChange(base: TestRun, mixed: TestRun, head: TestRun): TestOutcome[] {
  const [atBase, atHead] = [testsByKey(base.tests), testsByKey(head.tests)];
  // A file that no longer loads or compiles fails under a name of its own, which the base does not have.
  return [...testsByKey(mixed.tests)]
    .filter(([key, test]) => failed(test) && (atBase.get(key)?.status ?? "passed") === "passed")
    .filter(([key]) => atHead.get(key)?.status !== "failed")
    .map(([, test]) => test);
}

async function bentFinding(
  test: TestOutcome,
  byOldPath: ReadonlyMap<string, ChangedFile>,
  redact: (text: string) => string,
): Promise<Finding> {
  const { path, line } = test.inTest ?? test;
  const file = byOldPath.get(path ?? "");
  const { place, shown } = file ? await rewriteAt(file, line, redact) : { place: { path, line }, shown: "" };
  const lines = [`The base's version of ${test.name} fails on the new code.`, shown, test.message, WAY_OUT];
  return {
    ...place,
    message: lines.filter(Boolean).join("\n"),
    level: "review",
    rule: "expectation-changed",
    test: test.name,
  };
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
