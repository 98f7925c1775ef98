import type { BodyFacts } from "../../../src/sdk/builtin.js";
import type { Located } from "./inventory.js";
import { type Places, shareGap } from "./places.js";
import { stemOf } from "./stems.js";
import { EVEN, nameTerms } from "./terms.js";

/** Whether a test stands where a lost one's successor could. */
export type Kinship = (lost: Located<BodyFacts>, other: Located<BodyFacts>) => boolean;

/** More than this many seldom all resemble new tests by chance. */
const FEW_LOST = 2;

/**
 * The tests of a project share most of their words, so some new test resembles almost any lost one.
 * Unless the change reorganises tests, a new successor in the same file must stand in the lost one's place, and one in
 * another file must have a like name, or its file must.
 */
export function kinshipIn(
  pairs: readonly Record<"base" | "head", Located<BodyFacts>>[],
  lost: number,
  places: Places,
): Kinship {
  if (lost > FEW_LOST || pairs.some(({ base, head }) => base.source !== head.source)) return () => true;
  return ({ source, facts }, other) => {
    // Helpers are shared, so they move anywhere.
    if (!("cases" in facts)) return true;
    if (source === other.source) return !places.has(other.facts) || shareGap(places, facts, other.facts);
    const [from, to] = [stemOf(source.file.path), stemOf(other.source.file.path)];
    return (
      source.head === undefined ||
      from.includes(to) ||
      to.includes(from) ||
      EVEN.likeness(nameTerms(facts.name), nameTerms(other.facts.name)) >= 0.5
    );
  };
}
