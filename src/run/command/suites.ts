import { GateError } from "../../model/errors.js";
import { didYouMean } from "../../model/suggest.js";
import { COVERAGE_FORMATS, type Format, isOneOf, TEST_FORMATS } from "../../policy/sections/command.js";
import type { Entry, Policy } from "../../policy/types.js";
import type { Suites } from "../../sdk/suites.js";
import type { RunServices } from "../services.js";
import { mergedCoverage } from "./coverage.js";
import { whyNotWhole } from "./outcome.js";
import { brokenRun, labelOf } from "./result.js";
import { CommandRunner } from "./runner.js";

export function createSuites(services: RunServices): (signal: AbortSignal) => Suites {
  const runner = CommandRunner.of(services);
  return (signal) => ({
    async tests(id, mix) {
      const entry = suiteNamed(id, TEST_FORMATS, services.policy);
      if (entry.command === undefined)
        throw badSuite(`${id} only reads a report, so it cannot be run again.`, TEST_FORMATS);
      const outcome = await runner.run(entry, mix, services.change, signal);
      return { tests: outcome.tests, broken: whyNotWhole(outcome) };
    },
    async coverage(id) {
      const entry = suiteNamed(id, COVERAGE_FORMATS, services.policy);
      const outcome = await runner.run(entry, { side: "head" }, services.change, signal);
      // Runners write no coverage when a test fails, and that failure is the suite's to report.
      if (outcome.broken !== undefined && (outcome.exitCode === 0 || outcome.exitCode >= 126)) {
        throw brokenRun(labelOf(entry, services.redact), entry, outcome);
      }
      const failed =
        outcome.exitCode === 0 ? undefined : `It exited with ${outcome.exitCode}.\n${outcome.excerpt}`.trimEnd();
      return { files: mergedCoverage(outcome), broken: outcome.broken === undefined ? undefined : failed };
    },
  });
}

/** Throws GateError unless it is a command with a report of one of these formats. */
export function suiteNamed(id: string, formats: readonly Format[], policy: Policy): Entry {
  const entry = policy.entries.get(id.trim().toLowerCase());
  if (entry === undefined)
    throw badSuite(`The policy has no entry ${id}.${didYouMean(id, [...policy.entries.keys()])}`, formats);
  if (!isOneOf(formats, entry.format)) throw badSuite(`${id} has no report of the right kind.`, formats);
  return entry;
}

function badSuite(message: string, formats: readonly Format[]): GateError {
  return new GateError(
    "bad-suite",
    message,
    `Set \`options.suite\` to the id of a command whose \`format\` is ${formats.join(" or ")}.`,
  );
}
