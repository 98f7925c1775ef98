import type { TestFacts } from "../../../src/sdk/builtin.js";
import { claimOf } from "./assertion-pairs.js";
import type { Located } from "./inventory.js";
import { isLive } from "./loss.js";

/** In distinct assertions. */
const LONG_TEST = 8;

/** How many of a long test's claims these new tests make between them, from 0 to 1. */
export function splitFinder(fresh: readonly Located[]): (test: TestFacts) => number {
  const made = new Set(fresh.flatMap(({ facts }) => facts.assertions.filter(isLive).map(claimOf)));
  return ({ assertions }) => {
    const claims = [...new Set(assertions.map(claimOf))];
    return claims.length < LONG_TEST ? 0 : claims.filter((claim) => made.has(claim)).length / claims.length;
  };
}
