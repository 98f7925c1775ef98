import { testsByKey } from "../../sdk/suites.js";
import { failedTests, type Outcome } from "./outcome.js";

function isRed(outcome: Outcome): boolean {
  const { broken, expectation, exitCode } = outcome;
  return broken !== undefined || !(expectation?.passed ?? exitCode === 0) || failedTests(outcome).length > 0;
}

export async function withRetries(retries: number, run: () => Promise<Outcome>): Promise<Outcome> {
  let outcome = await run();
  for (let failedRuns = 1; failedRuns <= retries && isRed(outcome); failedRuns++) {
    outcome = { ...merged(outcome, await run()), failedRuns };
  }
  return outcome;
}

/** A test that both failed and passed is flaky. One that failed and was then skipped or left out has still failed. */
function merged(earlier: Outcome, later: Outcome): Outcome {
  if (later.broken !== undefined) return earlier.broken === undefined ? earlier : later;
  if (earlier.tests.length === 0) return later;
  const tests = testsByKey(earlier.tests);
  for (const [key, test] of testsByKey(later.tests)) {
    const before = tests.get(key);
    if (before === undefined || before.status === "skipped") tests.set(key, test);
    else if (before.status === "failed" && test.status !== "skipped") {
      tests.set(key, test.status === "failed" ? test : { ...before, status: "flaky" });
    } else if (test.status === "failed" || test.status === "flaky") tests.set(key, { ...test, status: "flaky" });
  }
  const outcome = { ...later, tests: [...tests.values()] };
  const onlyFlakes = failedTests(later).length > 0 && failedTests(outcome).length === 0;
  return onlyFlakes ? { ...outcome, exitCode: 0 } : outcome;
}
