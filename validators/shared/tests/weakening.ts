import type { BodyFacts, Finding, TestFacts } from "../../../src/sdk/builtin.js";
import { groupBy } from "../source/lists.js";
import { assertionLosses } from "./assertion-losses.js";
import type { Comparison } from "./comparison.js";
import type { Loss } from "./loss.js";
import type { Pair } from "./match.js";
import { setUpLosses } from "./set-up-losses.js";
import { unheardLosses } from "./unheard.js";

export async function weakeningFindings(comparison: Comparison): Promise<Finding[]> {
  const { tests, helpers, quote } = comparison;
  const findings: Finding[] = [];
  for (const pair of [...tests.pairs, ...helpers.pairs.filter(({ rewritten }) => !rewritten)] as Pair<
    BodyFacts | TestFacts
  >[]) {
    const [base, head] = [pair.base.facts, pair.head.facts];
    const isTest = "cases" in head && "cases" in base;
    // A skip is reported as one, and a test that did not run had nothing to lose.
    if (isTest && (head.skip?.conditional === false || base.skip?.conditional === false)) continue;
    const losses = [
      ...(await unheardLosses(pair, comparison)),
      ...(await assertionLosses(pair, comparison)),
      ...(isTest ? await setUpLosses(pair as Pair, comparison) : []),
    ];
    const unsure = isTest ? head.hasError && !base.hasError : pair.head.source.head?.hasError;
    for (const [kind, [first]] of groupBy(losses, (loss) => loss.kind)) {
      const { line, what } = first as Loss;
      const advice = kind
        ? "Check that the task asks for this."
        : "Restore the check and fix the code; if the check was wrong, a maintainer must accept that.";
      findings.push({
        path: pair.head.source.file.path,
        line,
        rule: kind === "expectation" ? "expectation-changed" : "assertion-weakened",
        level: kind || unsure ? "warn" : "review",
        test: isTest ? head.fullName : undefined,
        message: `The ${isTest ? "test" : "helper"} ${quote(head.fullName)} ${what}. ${advice}`,
      });
    }
  }
  return findings;
}
