import type { TestFacts } from "../../../src/sdk/builtin.js";
import type { Comparison } from "./comparison.js";
import type { Located } from "./inventory.js";
import { isGuard, isLive } from "./loss.js";
import { termsOf } from "./terms.js";

const NEGATION = /\bnot\b|!(?!\[)|unless|Disabled(?=On|If)|False(?=\()/gi;
/** The words that stand where an opposite condition has a negation, and punctuation. */
const SPELLING = /if\b|Enabled|True(?=\()|[^\w<>]/gi;
const REASON = /(?:reason|disabledReason)\s*=.*|(?:skip|pending) (["']).*?\1/;
const MOST_COMPARED = 40;

/** Whether a new test much like this one runs wherever a condition keeps this one from running. */
export async function hasComplement({ source, facts }: Located, comparison: Comparison): Promise<boolean> {
  const { skip } = facts;
  if (!skip?.conditional) return false;
  const checks = ({ assertions }: TestFacts): number =>
    assertions.filter((each) => isLive(each) && !isGuard(each)).length;
  const twins = comparison
    .freshIn(source)
    .slice(0, MOST_COMPARED)
    .map((twin) => twin.facts)
    .filter(
      (twin) =>
        twin.skip?.conditional &&
        twin.skip.cause === skip.cause &&
        checks(twin) >= checks(facts) &&
        comparison.scales.likeness(termsOf(twin), termsOf(facts)) >= 0.6,
    );
  if (twins.length === 0) return false;
  const lines = await comparison.headLines(source);
  const conditionAt = (line = 0): [text: string, negated: boolean] => {
    const text = (lines[line - 1] ?? "").replace(REASON, "");
    return [text.replace(NEGATION, "").replace(SPELLING, ""), (text.match(NEGATION)?.length ?? 0) % 2 === 1];
  };
  const [text, negated] = conditionAt(skip.line);
  return twins.some((twin) => {
    const [other, opposite] = conditionAt(twin.skip?.line);
    return other === text && opposite !== negated;
  });
}
