import type { BodyFacts, SkipFacts, TestFacts } from "../../../src/sdk/builtin.js";
import { groupBy } from "../source/lists.js";
import type { Located } from "./inventory.js";
import { type Kinship, kinshipIn } from "./kinship.js";
import { type Places, placesOf } from "./places.js";
import { EVEN, nameTerms, type Scales, TermIndex, termsOf } from "./terms.js";

export interface Pair<Facts extends BodyFacts = TestFacts> {
  base: Located<Facts>;
  head: Located<Facts>;
  /** Matched by likeness alone: both its name and its body changed. */
  rewritten?: true;
}

export interface Matching<Facts extends BodyFacts = TestFacts> {
  pairs: Pair<Facts>[];
  gone: Located<Facts>[];
  fresh: Located<Facts>[];
  places: Places;
  areKin: Kinship;
}

const NEARLY_THE_SAME = 0.8;

/** Finds each base test's successor anywhere in the change. Every step is linear in the number of tests. */
export function matchTests<Facts extends BodyFacts>(
  base: Located<Facts>[],
  head: Located<Facts>[],
  scales: Scales,
): Matching<Facts> {
  type Test = Located<Facts>;
  const [gone, fresh] = [new Set(base), new Set(head)];
  const pairs: Pair<Facts>[] = [];
  const join = (pair: Pair<Facts>): void => {
    gone.delete(pair.base);
    fresh.delete(pair.head);
    pairs.push(pair);
  };
  const likeness = (first: Test, second: Test): number => scales.likeness(termsOf(first.facts), termsOf(second.facts));
  const joinBy = (keyOf: (test: Test) => string | undefined, leastLikeness = 0): void => {
    if (gone.size === 0) return;
    const waiting = groupBy([...fresh].reverse(), keyOf);
    waiting.delete(undefined);
    for (const test of gone) {
      const list = waiting.get(keyOf(test)) ?? [];
      // Of a few namesakes, the likeliest is the successor.
      if (list.length > 1 && list.length < 9)
        list.sort((first, second) => likeness(test, first) - likeness(test, second));
      const next = list.at(-1);
      if (next === undefined || (leastLikeness > 0 && likeness(test, next) < leastLikeness)) continue;
      join({ base: test, head: next });
      list.pop();
    }
  };

  joinBy(({ source, facts }) => `${source.file.path}\0${facts.fullName}\0${facts.bodyHash}`);
  // Before names alone, since renumbering gives a test's name to its neighbour.
  joinBy(({ source, facts }) => `${source.file.path}\0${facts.fullName}`, 0.5);
  joinBy(({ facts }) => `${facts.name}\0${facts.bodyHash}`);
  joinBy(({ source, facts }) => (facts.words.length > 0 ? facts.bodyHash : `${source.file.path}\0${facts.bodyHash}`));
  joinBy(({ source, facts }) => `${source.file.path}\0${facts.fullName}`);
  joinBy(({ source, facts }) => `${source.file.path}\0${facts.name}`, 0.1);
  joinBy(({ facts }) => [...nameTerms(facts.name)].join(" ") || undefined, 0.25);
  const places: Places = gone.size > 0 ? placesOf([base, head], pairs) : new Map();
  const areKin = kinshipIn(pairs, gone.size, places);
  if (gone.size > 0 && fresh.size > 0) {
    for (const pair of likelyPairs([...gone], [...fresh], places, likeness)) {
      if (!gone.has(pair.base) || !fresh.has(pair.head)) continue;
      if (areKin(pair.base, pair.head) || likeness(pair.base, pair.head) >= NEARLY_THE_SAME) join(pair);
    }
  }
  return { pairs, gone: [...gone], fresh: [...fresh], places, areKin };
}

const skipOf = ({ facts }: Located<BodyFacts | TestFacts>): SkipFacts | undefined =>
  "cases" in facts ? facts.skip : undefined;

/** Likeliest first. A like name, or standing in the same place, makes up for a less alike body. */
function likelyPairs<Facts extends BodyFacts>(
  gone: Located<Facts>[],
  fresh: Located<Facts>[],
  places: Places,
  likeness: (first: Located<Facts>, second: Located<Facts>) => number,
): Pair<Facts>[] {
  const [byBody, byName] = [new TermIndex<Located<Facts>>(), new TermIndex<Located<Facts>>()];
  const names = new Map([...gone, ...fresh].map((test) => [test, nameTerms(test.facts.name)]));
  const nameOf = (test: Located<Facts>): ReadonlySet<string> => names.get(test) ?? new Set();
  for (const test of fresh) {
    byBody.add(test, termsOf(test.facts));
    byName.add(test, nameOf(test));
  }
  const placeOf = ({ facts }: Located<Facts>): string => `${places.get(facts)?.gap}\0${places.get(facts)?.rank}`;
  const byPlace = groupBy(fresh, placeOf);
  const scored = gone.flatMap((base) => {
    const inPlace = byPlace.get(placeOf(base)) ?? [];
    const candidates = new Set([
      ...inPlace,
      ...byBody.near(termsOf(base.facts)).slice(0, 6),
      ...byName.near(nameOf(base)).slice(0, 3),
    ]);
    const likely = [...candidates].flatMap((head) => {
      const body = likeness(base, head);
      const score = body + 0.45 * EVEN.likeness(nameOf(base), nameOf(head)) + (inPlace.includes(head) ? 0.15 : 0);
      return body >= 0.15 && score >= 0.62 ? [{ base, head, score }] : [];
    });
    // Tests that merged share one successor, so a less alike test under a condition is not theirs.
    const best = Math.max(0, ...likely.filter(({ head }) => !skipOf(head)).map(({ score }) => score));
    return likely.filter(({ head, score }) => score >= best || !skipOf(head)?.conditional || skipOf(base));
  });
  return scored
    .sort((first, second) => second.score - first.score)
    .map(({ base, head }) => ({ base, head, rewritten: true }));
}
