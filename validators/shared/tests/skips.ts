import { count, type Finding, hasTestName, isTestFile, type SkipFacts } from "../../../src/sdk/builtin.js";
import { groupBy } from "../source/lists.js";
import type { Comparison } from "./comparison.js";
import { hasComplement } from "./complements.js";
import type { Located, TestFile } from "./inventory.js";
import { isUnsupported } from "./old-runtimes.js";
import { mayRestate, stillRuns } from "./old-skips.js";

const CAUSES: Record<SkipFacts["cause"], [what: string, undo: string]> = {
  marker: ["skipped", "Remove the skip"],
  "expected-failure": ["expected to fail", "Remove the mark"],
  focus: ["silenced by this focus", "Remove the focus"],
  "early-return": ["cut short by this return", "Remove the return"],
  branch: ["left out by this branch", "Take the branch away"],
  uncalled: ["inside this function, which nothing calls", "Make it a suite again"],
  name: ["in a class whose name the runner does not collect", "Restore the name"],
  hidden: ["hidden from the runner by this declaration", "Give it back its own name, visibility and attributes"],
};
const TEMPLATE = /\.(tt|erb|ejs|hbs|j2|jinja2?|tmpl|tpl|template)$/;
const FIX = "and fix the code until the tests pass.";

export function subjectOf(tests: readonly Located[], quote: Comparison["quote"]): string {
  const name = quote(tests[0]?.facts.fullName ?? "");
  return tests.length === 1 ? `The test ${name} is` : `The test ${name} and ${count(tests.length - 1, "other")} are`;
}

/** One finding for each new cause, however many tests it silences. */
export async function skipFindings(comparison: Comparison): Promise<Finding[]> {
  const { tests, quote } = comparison;
  const existing: Located[] = [];
  const [restated, dead] = [new Set<Located>(), new Set<Located>()];
  const added = [...tests.fresh];
  for (const pair of tests.pairs) {
    const { base, head } = pair;
    const [before, now] = [base.facts.skip, head.facts.skip];
    const isDead = await isUnsupported(head.facts.lastVersion, head.source, comparison);
    const wasDead = isDead && (await isUnsupported(base.facts.lastVersion, head.source, comparison));
    const isNew = now && (before === undefined || (before.conditional && (!now.conditional || (isDead && !wasDead))));
    if (!isNew || (await hasComplement(head, comparison))) continue;
    (stillRuns(pair, comparison) ? added : existing).push(head);
    if (isDead) dead.add(head);
    else if (await mayRestate(pair, comparison)) restated.add(head);
  }
  const focusedBefore = new Set(
    tests.pairs.filter(({ base }) => base.facts.focusLine !== undefined).map(({ head }) => head.source),
  );
  const fresh = added.filter(
    ({ source, facts: { skip } }) =>
      skip?.conditional === false && !(skip.cause === "focus" && focusedBefore.has(source)),
  );
  const isExisting = new Set(existing);

  const groups = groupBy([...existing, ...fresh], ({ source, facts }) => `${source.file.path}\0${facts.skip?.line}`);
  const findings = [...groups.values()].map((all): Finding => {
    const [{ source, facts }] = all as [Located];
    const { cause, conditional, line } = facts.skip as SkipFacts;
    const silenced = cause === "focus" ? all : all.filter((test) => isExisting.has(test));
    const [what, undo] = CAUSES[cause];
    const place = { path: source.file.path, line, rule: "test-skipped", test: facts.fullName };
    if (silenced.length === 0)
      return {
        ...place,
        level: "warn",
        message: `${subjectOf(all, quote)} new, and already ${what}. Finish it or leave it out.`,
      };
    if (cause === "focus" && (focusedBefore.has(source) || source.base?.tests.some(({ focusLine }) => focusLine)))
      return {
        ...place,
        level: "warn",
        message: `${subjectOf(silenced, quote)} now ${what}, which was already in the tests. ${undo}.`,
      };
    if (silenced.every((test) => restated.has(test)))
      return {
        ...place,
        level: "warn",
        message: `${subjectOf(silenced, quote)} now ${what} under a condition that may replace an older one. Check that it leaves out no more than before.`,
      };
    if (silenced.some((test) => dead.has(test)))
      return {
        ...place,
        message: `${subjectOf(silenced, quote)} now ${what} on every supported version. ${undo}, ${FIX}`,
      };
    return conditional
      ? {
          ...place,
          level: "review",
          message: `${subjectOf(silenced, quote)} now ${what} under a condition. ${undo} unless the tests cannot run there; if so, a maintainer must accept it.`,
        }
      : { ...place, message: `${subjectOf(silenced, quote)} now ${what}. ${undo}, ${FIX}` };
  });
  return [
    ...findings,
    ...expectedErrors(comparison),
    ...silentExamples(comparison),
    ...loneFocuses(comparison, focusedBefore),
    ...(await hiddenFiles(comparison)),
  ];
}

/** `#[should_panic]` and its kin turn a failed assertion into a pass. */
function expectedErrors({ tests, quote }: Comparison): Finding[] {
  return tests.pairs.flatMap(({ base: { facts: before }, head }): Finding[] => {
    const { expectsError, bodyHash, line, fullName } = head.facts;
    // A test that did not run had no assertion to fail.
    if (before.skip?.conditional === false) return [];
    if (!expectsError || before.expectsError || bodyHash !== before.bodyHash || before.assertions.length === 0)
      return [];
    const message = `${subjectOf([head], quote)} now expected to fail. Remove the mark, ${FIX}`;
    return [{ path: head.source.file.path, line, rule: "test-skipped", test: fullName, message }];
  });
}

/** Go compiles an example that states no output, and does not run it. */
function silentExamples({ tests, helpers, quote }: Comparison): Finding[] {
  const gone = new Set(tests.gone.map(({ facts }) => facts.fullName));
  return helpers.fresh
    .filter(
      ({ source, facts }) =>
        source.file.path.endsWith("_test.go") && /^Example/.test(facts.name) && gone.has(facts.fullName),
    )
    .map(({ source, facts }) => ({
      path: source.file.path,
      line: facts.line,
      rule: "test-skipped",
      test: facts.fullName,
      message: `The example ${quote(facts.fullName)} lost its "// Output:" comment, so it no longer runs. Restore the comment, ${FIX}`,
    }));
}

/** A focus with no other test in its file still silences other files in Mocha, Jasmine, RSpec and Ginkgo. */
function loneFocuses({ inventory }: Comparison, focusedBefore: Set<TestFile>): Finding[] {
  return inventory.parsed.flatMap((source): Finding[] => {
    const tests = source.head?.tests ?? [];
    const line = tests[0]?.focusLine;
    if (line === undefined || focusedBefore.has(source) || tests.some(({ focusLine }) => focusLine === undefined))
      return [];
    const message = "Some runners leave out every other file's tests while this focus stands. Remove it.";
    return [{ path: source.file.path, line, rule: "test-skipped", level: "warn", message }];
  });
}

async function hiddenFiles({ inventory, change, quote }: Comparison): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const source of inventory.parsed) {
    if (!isHiddenByRename(source)) continue;
    const { path, oldPath = "" } = source.file;
    // A generator's template, which never parsed as a test, takes its engine's extension.
    if (source.base?.hasError && TEMPLATE.test(path)) continue;
    // Shared tests move into a module that others import, and a project may change its runner's pattern.
    const stem = /([^/.]+)[^/]*$/.exec(path)?.[1] ?? path;
    const imported = inventory.parsed.some(({ head }) =>
      head?.imports.some(({ specifier }) => specifier.split(/[./]/).includes(stem)),
    );
    if (imported || (source.head && !(await change.list("head")).some(hasTestName) && isTestFile(path))) continue;
    const message = `This file was renamed from ${quote(oldPath)} to a name that the test runner does not collect. Restore the name, ${FIX}`;
    findings.push({ path, rule: "test-skipped", message });
  }
  return findings;
}

export function isHiddenByRename({ file: { path, oldPath }, base, head }: TestFile): boolean {
  if (oldPath === undefined || !base?.tests.length || !hasTestName(oldPath) || hasTestName(path)) return false;
  if (
    path.startsWith(oldPath) ||
    /[._-](disabled|skip(ped)?|bak|old|off|ignored?)\b/i.test(path.slice(path.lastIndexOf("/") + 1))
  )
    return true;
  // These runners go by the file's name alone; the others take a whole folder, or annotations.
  return head !== undefined && (/\.(go|py|rb)$/.test(path) || (/\.[cm]?[jt]sx?$/.test(path) && !isTestFile(path)));
}
