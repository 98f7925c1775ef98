import { once } from "node:events";
import type { Finding } from "../../model/finding.js";
import type { ValidatorResult } from "../../model/report.js";
import { count } from "../../model/text.js";
import { COVERAGE_FORMATS, isOneOf, TEST_FORMATS } from "../../policy/sections/command.js";
import type { Entry } from "../../policy/types.js";
import type { Validator } from "../../sdk/validator.js";
import { DEFAULT_TIMEOUT_MS } from "../invoke.js";
import type { RunServices } from "../services.js";
import { coverageResult } from "./coverage.js";
import { lintResult } from "./lint-result.js";
import type { Outcome } from "./outcome.js";
import { refuseOutsideReport, refuseRepeatedReport } from "./outside-report.js";
import { brokenRun, type Evidence, exitResult, labelOf } from "./result.js";
import { CommandRunner } from "./runner.js";
import { brokenSuiteResult, testResult } from "./test-result.js";

/** How much of its time a command may spend before it gives up comparing with the base. */
const SHARE_OF_TIME = 0.8;

/** A policy's `command` or `reportFile` as a validator. */
export function commandValidator(entry: Entry, services: RunServices): Validator {
  return {
    id: entry.id,
    requires: ["exec"],
    async run({ change, signal }) {
      refuseOutsideReport(entry, services.change);
      const runner = CommandRunner.of(services);
      const deadline = performance.now() + SHARE_OF_TIME * (entry.timeoutMs ?? DEFAULT_TIMEOUT_MS.exec);
      const onBase = (until: AbortSignal): Promise<Outcome> => runner.run(entry, { side: "base" }, change, until);
      const head = await runner.run(entry, { side: "head" }, change, signal);
      runner.onHead.set(entry, head);
      const result = await resultOf({
        entry,
        change: services.change,
        head,
        async base() {
          const base = await onBase(signal);
          await refuseRepeatedReport(entry, { head, base }, (without) =>
            runner.run(entry, { side: "base", without }, change, signal),
          );
          return base;
        },
        baseIfPossible: () => ifDoneBy(deadline, signal, onBase),
        label: labelOf(entry, services.redact),
      });
      const flaked =
        head.failedRuns !== undefined && result.passed && !head.tests.some(({ status }) => status === "flaky");
      const findings =
        flaked && head.exitCode === 0 ? [...(result.findings ?? []), flakeOf(head.failedRuns ?? 1)] : result.findings;
      // A failure's summary is part of its fingerprint, so it must not depend on the cache.
      const summary = head.cached && result.passed ? `${result.summary} (cached)` : result.summary;
      return { ...result, summary, findings };
    },
  };
}

async function resultOf(evidence: Evidence): Promise<ValidatorResult> {
  const { entry, head, label } = evidence;
  const runsTests = isOneOf(TEST_FORMATS, entry.format);
  const measures = isOneOf(COVERAGE_FORMATS, entry.format);
  if (head.idle) return { passed: true, summary: `${label} was not run: the change leaves it no files to check.` };
  if (head.broken !== undefined) {
    if (runsTests || measures) return brokenSuiteResult(evidence);
    throw brokenRun(label, entry, head);
  }
  if (head.expectation) {
    const { passed, summary } = head.expectation;
    return {
      passed,
      summary: `${label}: ${summary}`,
      details: passed ? undefined : head.excerpt || "It printed nothing.",
    };
  }
  if (runsTests) return testResult(evidence);
  if (measures) return coverageResult(evidence);
  return entry.format === undefined ? exitResult(evidence) : lintResult(evidence);
}

async function ifDoneBy(
  deadline: number,
  signal: AbortSignal,
  run: (signal: AbortSignal) => Promise<Outcome>,
): Promise<Outcome | undefined> {
  const limit = AbortSignal.timeout(Math.max(Math.floor(deadline - performance.now()), 0));
  const late = once(limit, "abort").then(() => undefined);
  return Promise.race([run(AbortSignal.any([signal, limit])).catch(() => undefined), late]);
}

function flakeOf(failedRuns: number): Finding {
  return {
    message: `The command is flaky: it failed ${count(failedRuns, "time")} and then passed.`,
    level: "warn",
    rule: "flaky",
  };
}
