import type { Finding, Level } from "../../model/finding.js";
import type { ValidatorResult } from "../../model/report.js";
import { count } from "../../model/text.js";
import { type TestOutcome, testsByKey } from "../../sdk/suites.js";
import { causeOf, failedTests } from "./outcome.js";
import { brokenBase, brokenRun, type Evidence, exitResult } from "./result.js";

export async function testResult(evidence: Evidence): Promise<ValidatorResult> {
  const { entry, head, label } = evidence;
  const failed = failedTests(head);
  const flaky = head.tests.filter(({ status }) => status === "flaky");
  if (failed.length === 0 && head.exitCode !== 0) return exitResult(evidence, ", though no test failed");

  const { baseFailures = entry.findings === "new" ? "warn" : "review" } = entry;
  const compares = failed.length > 0 && baseFailures !== "fail" && entry.command !== undefined;
  const old = compares ? await failingAtBase(evidence) : new Set<TestOutcome>();
  const own = failed.filter((test) => !old.has(test));
  const ran = head.tests.filter(({ status }) => status !== "skipped").length;
  const summary = [
    own.length > 0
      ? `${label}: ${own.length} of ${count(ran, "test")} failed.`
      : `${label}: ${count(ran - old.size, "test")} passed.`,
    old.size > 0 &&
      `${count(old.size, "other also fails", "others also fail")} at base, which is not this change's doing.`,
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
  const couldBeTheChange =
    head.exitCode > 0 && head.exitCode < 126 && entry.command !== undefined && entry.baseFailures !== "fail";
  const before = couldBeTheChange ? await baseIfPossible() : undefined;
  if (before === undefined || before.broken !== undefined || before.idle) throw brokenRun(label, entry, head);
  const summary = `${label} exited with ${head.exitCode} before its tests were done. They run at base.`;
  return { passed: false, summary, details: causeOf(head) };
}

function findingOf({ name, path, line, message }: TestOutcome, what: string, rule: string, level?: Level): Finding {
  return { message: `${name} ${what}.${message ? `\n${message}` : ""}`, path, line, level, rule, test: name };
}

/** The head's failures that the base has too, for the same reason. */
async function failingAtBase({ entry, head, base, baseIfPossible, label }: Evidence): Promise<Set<TestOutcome>> {
  const before = await (entry.findings === "new" ? base() : baseIfPossible());
  const cause = before && causeOf(before);
  if (cause !== undefined && entry.findings === "new") throw brokenBase(label, entry, cause);
  const atBase = testsByKey(before?.tests ?? []);
  const old = [...testsByKey(head.tests)].filter(([key, test]) => {
    const earlier = atBase.get(key);
    return test.status === "failed" && earlier?.status === "failed" && reasonOf(earlier) === reasonOf(test);
  });
  return new Set(old.map(([, test]) => test));
}

/** Where and why it failed, less what differs from run to run: addresses, timings, places and temporary names. */
function reasonOf({ path, message = "" }: TestOutcome): string {
  const varying =
    /0x[\da-f]+|\d[\d.]* ?(m?s|seconds)\b|(:|line )\d+|\d{4}-\d\d-\d\d[T ][\d:.]+|\/(tmp|var\/folders)\/\S+|^\s*>?\s*\d+ ?\|.*/gim;
  return `${path}\0${message.replace(varying, "").replace(/\s+/g, " ")}`;
}
