import * as z from "zod/mini";
import {
  brokenBase,
  type ChangedFile,
  count,
  defineValidator,
  type Finding,
  type TestOutcome,
  type TestRun,
  testsByKey,
} from "../../src/sdk/builtin.js";
import {
  addsFirstTests,
  changedTests,
  failed,
  notChecked,
  ran,
  suitesOf,
  suiteUnfinished,
  testOptions,
  titleOf,
} from "../shared/proof/suite.js";

const MAX_FINDINGS = 20;
const PROSE = /\.(md|mdx|rst|adoc)$|(^|\/)(LICEN[CS]E|CHANGELOG|CHANGES|AUTHORS)(\.txt)?$/i;

export default defineValidator({
  id: "regression:tests-prove-change",
  description: "At least one of the change's tests fails without the change",
  requires: ["exec"],
  options: z.strictObject(testOptions),
  async run(context) {
    const { change, options } = context;
    const { suite } = options;
    const suites = suitesOf(context);
    const head = await suites.tests(suite, { side: "head" });
    const tests = changedTests(change.files, options.tests);
    const testFiles = new Set(tests.files);
    if (tests.files.every(({ status }) => status === "deleted"))
      return { passed: true, summary: "The change adds no tests." };
    if (change.files.every((file) => testFiles.has(file) || PROSE.test(file.path))) {
      return { passed: true, summary: "The change touches no code, so its tests have nothing to prove." };
    }

    // Without this run, a copy in which nothing works would look like proof.
    const base = await suites.tests(suite, { side: "base" });
    if (base.broken !== undefined && !(await addsFirstTests(change, options.tests)))
      throw brokenBase({ id: suite }, base.broken);
    if (head.broken !== undefined) return suiteUnfinished(suite, head.broken);
    const mixed = await suites.tests(suite, { side: "base", fromOtherSide: tests.paths });

    const added = addedTests(base, head);
    const { failing, unloaded } = withoutChange(base, mixed, head);
    const isNew = new Set(added);
    const proof = [...failing, ...unloaded.filter((test) => isNew.has(test))];
    if (proof.length > 0) {
      const summary = `${count(proof.length, "test passes", "tests pass")} only with the change, such as ${proof[0]?.name}.`;
      return { passed: true, summary };
    }
    if (added.length === 0) return { passed: true, summary: "The change adds no tests." };
    const red = added.find(failed);
    if (red) return notChecked(`The new test ${red.name} fails with the change too`);
    return {
      passed: false,
      summary: `${added.length === 1 ? "The new test passes" : `All ${added.length} new tests pass`} without the change, which proves nothing.`,
      findings: await Promise.all(added.slice(0, MAX_FINDINGS).map((test) => idleFinding(test, tests.files))),
    };
  },
});

/** The tests that pass with the change and, on the base's code, fail or cannot be loaded. */
function withoutChange(base: TestRun, mixed: TestRun, head: TestRun): Record<"failing" | "unloaded", TestOutcome[]> {
  const [atBase, onOldCode] = [testsByKey(base.tests), testsByKey(mixed.tests)];
  // One that failed at base may fail in any fresh copy, for want of an ignored file.
  const isWitness = (key: string): boolean => atBase.get(key)?.status !== "failed";
  const stopped =
    mixed.broken !== undefined ||
    mixed.tests.length === 0 ||
    [...onOldCode].some(([key, test]) => failed(test) && isWitness(key));
  const passing = [...testsByKey(head.tests)].filter(([key, { status }]) => status === "passed" && isWitness(key));
  return {
    failing: passing.flatMap(([key, test]) => (onOldCode.get(key)?.status === "failed" ? test : [])),
    unloaded: stopped ? passing.flatMap(([key, test]) => (onOldCode.has(key) ? [] : test)) : [],
  };
}

/** A test that moved to another file or class is not new. */
function addedTests(base: TestRun, head: TestRun): TestOutcome[] {
  const [atBase, atHead] = [testsByKey(base.tests), testsByKey(head.tests)];
  const moved = new Set([...atBase].filter(([key]) => !atHead.has(key)).map(([, { name }]) => name));
  return [...atHead]
    .filter(([key, test]) => ran(test) && !atBase.has(key) && !moved.has(test.name))
    .map(([, test]) => test);
}

async function idleFinding({ name, path }: TestOutcome, files: readonly ChangedFile[]): Promise<Finding> {
  const message = `${name} passes on the base's code too. Make a test assert what the change does, so that it fails without it.`;
  // Reports rarely say where a passing test stands.
  const title = titleOf(name);
  for (const file of files.filter((candidate) => candidate.path === (path ?? candidate.path))) {
    const added = file.mayContain(title) ? await file.addedLines() : [];
    const declaration = added.find(
      ({ text }) => text.includes(title) && /\b(test|it|def|func|fn|fun|void)\b/i.test(text),
    );
    if (declaration) return { message, path: file.path, line: declaration.line, rule: "proves-nothing" };
  }
  return { message, path, rule: "proves-nothing" };
}
