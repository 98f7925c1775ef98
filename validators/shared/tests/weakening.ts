import type { BodyFacts, Finding, TestFacts } from "../../../src/sdk/builtin.js";
import { groupBy } from "../source/lists.js";
import { assertionLosses } from "./assertion-losses.js";
import { callCountLosses } from "./call-counts.js";
import type { Comparison } from "./comparison.js";
import { guttedLoss, standIns } from "./gutted.js";
import type { Loss } from "./loss.js";
import type { Pair } from "./match.js";
import { oldRuntimeLosses } from "./old-runtimes.js";
import { setUpLosses } from "./set-up-losses.js";
import { shelvedLosses } from "./shelved.js";
import { unheardLosses } from "./unheard.js";

export async function weakeningFindings(comparison: Comparison): Promise<Finding[]> {
  const { tests, helpers } = comparison;
  const findings: Finding[] = [];
  for (const pair of tests.pairs) {
    // A skip is reported as one, and a test that did not run had nothing to lose.
    if (pair.head.facts.skip?.conditional === false || pair.base.facts.skip?.conditional === false) continue;
    findings.push(...findingsOf(pair, await testLosses(pair, comparison), comparison));
  }
  for (const pair of helpers.pairs.filter(({ rewritten }) => !rewritten))
    findings.push(...findingsOf(pair, await bodyLosses(pair, comparison), comparison));
  return findings;
}

/** Adds the tests whose place a hollow one took, unless their removal already blocks. Its excuse then falls. */
export async function withHollowStandIns(removals: Finding[], comparison: Comparison): Promise<Finding[]> {
  const findings = new Set(removals);
  for (const pair of standIns(comparison)) {
    const loss = await guttedLoss(pair, comparison);
    if (loss === undefined) continue;
    const { source, facts } = pair.base;
    const removal = removals.find(
      ({ path, line = 0, endLine = line }) =>
        path === (source.file.oldPath ?? source.file.path) && line <= facts.line && facts.line <= endLine,
    );
    if (removal && removal.level !== "warn") continue;
    if (removal?.line === facts.line && removal.endLine === facts.endLine) findings.delete(removal);
    for (const finding of findingsOf(pair, [loss], comparison)) findings.add(finding);
  }
  return [...findings];
}

async function bodyLosses(pair: Pair<BodyFacts>, comparison: Comparison): Promise<Loss[]> {
  return [
    ...(await unheardLosses(pair, comparison)),
    ...(await oldRuntimeLosses(pair, comparison)),
    ...(await assertionLosses(pair, comparison)),
  ];
}

async function testLosses(pair: Pair, comparison: Comparison): Promise<Loss[]> {
  const losses = [...(await bodyLosses(pair, comparison)), ...(await setUpLosses(pair, comparison))];
  // These say more exactly what the others see as an edit, a move or an excused loss.
  const [exact] = [...callCountLosses(pair.base.facts, pair.head.facts), ...shelvedLosses(pair, comparison)];
  const plain = exact ?? (losses.some(({ kind }) => !kind) ? undefined : await guttedLoss(pair, comparison));
  return plain ? [plain] : losses;
}

/** The first loss of each kind. */
function findingsOf(pair: Pair<BodyFacts | TestFacts>, losses: Loss[], { quote }: Comparison): Finding[] {
  const [base, head] = [pair.base.facts, pair.head.facts];
  const isTest = "cases" in head && "cases" in base;
  const unsure = isTest ? head.hasError && !base.hasError : pair.head.source.head?.hasError;
  return [...groupBy(losses, (loss) => loss.kind)].map(([kind, [first]]): Finding => {
    const { line, what } = first as Loss;
    const advice = kind
      ? "Check that the task asks for this."
      : "Restore the check and fix the code; if the check was wrong, a maintainer must accept that.";
    return {
      path: pair.head.source.file.path,
      line,
      rule: kind === "expectation" ? "expectation-changed" : "assertion-weakened",
      level: kind || unsure ? "warn" : "review",
      test: isTest ? head.fullName : undefined,
      message: `The ${isTest ? "test" : "helper"} ${quote(head.fullName)} ${what}. ${advice}`,
    };
  });
}
