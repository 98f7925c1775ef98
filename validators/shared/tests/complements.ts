import { memoizeWeakly, type TestFacts } from "../../../src/sdk/builtin.js";
import { groupBy } from "../source/lists.js";
import type { Comparison } from "./comparison.js";
import type { Located } from "./inventory.js";
import { isGuard, isLive } from "./loss.js";
import { termsOf } from "./terms.js";

const NEGATION = /\bnot\b|!(?!\[)|unless|Disabled(?=On|If)|False(?=\()/gi;
/** The words that stand where an opposite condition has a negation, and punctuation. */
const SPELLING = /if\b|Enabled|True(?=\()|[^\w<>]/gi;
const REASON = /(?:reason|disabledReason)\s*=.*|(?:skip|pending) (["']).*?\1/;
const MOST_COMPARED = 40;

const freshByName = memoizeWeakly(({ tests }: Comparison) => groupBy(tests.fresh, ({ facts }) => facts.fullName));

/** Whether a new test much like this one runs wherever a condition keeps this one from running. */
export async function hasComplement({ source, facts }: Located, comparison: Comparison): Promise<boolean> {
  const { skip } = facts;
  if (!skip?.conditional) return false;
  const checks = ({ assertions }: TestFacts): number =>
    assertions.filter((each) => isLive(each) && !isGuard(each)).length;
  // Go sets a condition for a whole file, so the opposite one is in another.
  const namesakes = freshByName(comparison).get(facts.fullName) ?? [];
  const twins = [...namesakes, ...comparison.freshIn(source)]
    .slice(0, MOST_COMPARED)
    .filter(
      ({ facts: twin }) =>
        (twin.skip ? twin.skip.conditional && twin.skip.cause === skip.cause : twin.fullName === facts.fullName) &&
        checks(twin) >= checks(facts) &&
        comparison.scales.likeness(termsOf(twin), termsOf(facts)) >= 0.6,
    );
  if (twins.length === 0) return false;
  if (twins.some((twin) => !twin.facts.skip)) return true;
  const conditionOf = async (test: Located): Promise<[text: string, negated: boolean]> => {
    const lines = await comparison.headLines(test.source);
    const text = (lines[(test.facts.skip?.line ?? 0) - 1] ?? "").replace(REASON, "");
    return [text.replace(NEGATION, "").replace(SPELLING, ""), (text.match(NEGATION)?.length ?? 0) % 2 === 1];
  };
  const [text, negated] = await conditionOf({ source, facts });
  const others = await Promise.all(twins.map(conditionOf));
  return others.some(([other, opposite]) => other === text && opposite !== negated);
}
