import type { Finding, Level } from "../../model/finding.js";
import type { ValidatorResult } from "../../model/report.js";
import { count } from "../../model/text.js";
import { type TestOutcome, withoutFailedParents } from "../../sdk/suites.js";
import { failingAtBase } from "./base-failures.js";
import { inChange } from "./filters.js";
import { causeOf, failedTests } from "./outcome.js";
import { brokenRun, type Evidence, exitResult } from "./result.js";

export async function testResult(evidence: Evidence): Promise<ValidatorResult> {
  const { entry, change, head, label } = evidence;
  const all = withoutFailedParents(failedTests(head));
  const flaky = withoutFailedParents(head.tests.filter(({ status }) => status === "flaky"));
  if (all.length === 0 && head.exitCode !== 0) return exitResult(evidence, ", though no test failed");

  const { findings: mode = "all", baseFailures = mode === "new" ? "warn" : "review" } = entry;
  const failed = mode === "all" || mode === "new" ? all : await inChange(all, change, mode);
  const compares = failed.length > 0 && baseFailures !== "fail";
  const old = compares ? await failingAtBase(evidence, failed) : new Set<TestOutcome>();
  const own = failed.filter((test) => !old.has(test));
  const ran = head.tests.filter(({ status }) => status !== "skipped").length;
  const summary = [
    all.length > 0
      ? `${label}: ${all.length} of ${count(ran, "test")} failed.`
      : `${label}: ${count(ran, "test")} passed.`,
    old.size > 0 && `Of those, ${count(old.size, "also fails", "also fail")} at base.`,
    failed.length < all.length && `Left out: ${all.length - failed.length} outside the change.`,
    flaky.length > 0 && `${count(flaky.length, "test is", "tests are")} flaky.`,
  ];
  return {
    passed: failed.length === 0,
    summary: summary.filter(Boolean).join(" "),
    details: (own.length > 0 && head.excerpt) || undefined,
    findings: [
      ...own.map((test) => findingOf(test, "failed", "test-failed")),
      ...[...old].map((test) => findingOf(test, "also fails at base", "fails-at-base", baseFailures)),
      ...flaky.map((test) => findingOf(test, "is flaky: it failed and then passed", "flaky", "warn")),
    ],
  };
}

/** A suite that leaves no whole report, and did at the base, was broken by the change: its tests may not compile. */
export async function brokenSuiteResult({ entry, head, baseIfPossible, label }: Evidence): Promise<ValidatorResult> {
  const couldBeTheChange = head.exitCode > 0 && head.exitCode < 126;
  const before = couldBeTheChange ? await baseIfPossible() : undefined;
  if (before === undefined || before.broken !== undefined || before.idle) throw brokenRun(label, entry, head);
  const summary = `${label} exited with ${head.exitCode} and left no whole report, though it leaves one at base.`;
  return { passed: false, summary, details: causeOf(head) };
}

function findingOf({ name, path, line, message }: TestOutcome, what: string, rule: string, level?: Level): Finding {
  return { message: `${name} ${what}.${message ? `\n${message}` : ""}`, path, line, level, rule, test: name };
}
