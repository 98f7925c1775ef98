import type { BodyFacts } from "../../../src/sdk/builtin.js";
import type { Located, TestFile } from "./inventory.js";

type Test = Located<BodyFacts>;

/** Where an unmatched test stands. A rewrite usually shares its gap with the test that it replaces. */
export interface Place {
  /** Names its file, and the matched test that it comes after. */
  gap: string;
  /** How many other unmatched tests come before it there. */
  rank: number;
}

export type Places = ReadonlyMap<BodyFacts, Place>;

export const shareGap = (places: Places, first: BodyFacts, second: BodyFacts): boolean =>
  places.get(first)?.gap === places.get(second)?.gap;

export function placesOf(sides: readonly Test[][], pairs: readonly Record<"base" | "head", Test>[]): Places {
  const anchors = new Map(pairs.flatMap(({ base, head }) => [base, head].map((test) => [test, base.facts.line])));
  const places = new Map<BodyFacts, Place>();
  for (const tests of sides) {
    let source: TestFile | undefined;
    let [anchor, rank] = [0, 0];
    for (const test of tests) {
      if (test.source !== source) [source, anchor, rank] = [test.source, 0, 0];
      const line = anchors.get(test);
      if (line === undefined) places.set(test.facts, { gap: `${source.file.path}\0${anchor}`, rank: rank++ });
      else [anchor, rank] = [line, 0];
    }
  }
  return places;
}
