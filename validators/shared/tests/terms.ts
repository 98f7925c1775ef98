import { type BodyFacts, lazy, memoizeWeakly, type TestFacts } from "../../../src/sdk/builtin.js";
import { append } from "../source/lists.js";

/** The words of a piece of code, in one spelling. */
export type Terms = ReadonlySet<string>;

const TERM = /[\p{L}\p{N}_]+|"[^\p{L}\p{N}_"\s]+"/gu;
/** Every test has these, so they say nothing about which test it is. */
const FRAMEWORK =
  /^(assert|refute|expect$|require$|should|to(be|equal|strictequal|throw|have|match|contain)|(is|are|deep|strict|deepstrict)?equals?(to)?$|(self|this|t|to|eq|be|not|errorf|fatalf?|pytest|var)$)/;
const NAME_FILLER = /^(tests?|it|should|the|a|an|to|is|be|of|with|when|for|and|in|on)$/;

export function termsIn(text: string): Set<string> {
  const terms = new Set<string>();
  for (const word of text.replaceAll("'", '"').match(TERM) ?? []) {
    // RSpec's `be_valid` asks `valid?`.
    const term = word
      .toLowerCase()
      .replace(/^be_(?=\w{3})/, "")
      .replaceAll("_", "");
    if (term !== "" && !FRAMEWORK.test(term)) terms.add(term);
  }
  return terms;
}

/** With the rows of its tables. */
export const termsOf = memoizeWeakly(
  (body: BodyFacts | TestFacts): Terms =>
    termsIn([...body.words, ...("cases" in body ? body.cases.slice(0, 200).flat() : [])].join(" ")),
);

export function isWithin(part: Terms, whole: Terms): boolean {
  return [...part].every((term) => whole.has(term));
}

/** The words in a test's name, whether it is a sentence, camelCase or snake_case. */
export function nameTerms(name: string): Terms {
  const words = name
    .replace(/([a-z\d])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^\p{L}\p{N}]+/u);
  return new Set(
    words.filter((word) => word !== "" && !NAME_FILLER.test(word)).map((word) => word.replace(/(e?s|ed|ing|e)$/, "")),
  );
}

/** Weighs each term by how few tests use it. */
export class Scales {
  readonly #uses: () => Map<string, number>;

  /** `sides` gives the terms of each test in the base and in the head. Most changes never ask. */
  constructor(sides: () => Terms[][]) {
    this.#uses = lazy(() => {
      const most = new Map<string, number>();
      for (const side of sides()) {
        const uses = new Map<string, number>();
        for (const terms of side) for (const term of terms) uses.set(term, (uses.get(term) ?? 0) + 1);
        for (const [term, amount] of uses) most.set(term, Math.max(amount, most.get(term) ?? 0));
      }
      return most;
    });
  }

  weigh(terms: Iterable<string>): number {
    const uses = this.#uses();
    let total = 0;
    for (const term of terms) total += (term.length < 2 ? 0.5 : 1) / Math.sqrt(uses.get(term) ?? 1);
    return total;
  }

  /** How much of `terms` is in any of the others, from 0 to 1. */
  share(terms: Terms, ...others: Terms[]): number {
    return terms.size === 0
      ? 0
      : this.weigh([...terms].filter((term) => others.some((other) => other.has(term)))) / this.weigh(terms);
  }

  likeness(first: Terms, second: Terms): number {
    const shared = this.weigh([...first].filter((term) => second.has(term)));
    return shared === 0 ? 0 : (2 * shared) / (this.weigh(first) + this.weigh(second));
  }
}

/** Weighs all terms alike. */
export const EVEN = new Scales(() => []);

const RAREST_TERMS = 10;
const CANDIDATES = 24;

/** Finds the items that share rare terms with a query, in time that does not grow with their number. */
export class TermIndex<Item> {
  readonly #items = new Map<string, Item[]>();

  add(item: Item, terms: Terms): void {
    for (const term of terms) append(this.#items, term, item);
  }

  near(terms: Terms): Item[] {
    const lists = [...terms].map((term) => this.#items.get(term) ?? []).filter((list) => list.length > 0);
    const votes = new Map<Item, number>();
    for (const list of lists.sort((first, second) => first.length - second.length).slice(0, RAREST_TERMS)) {
      for (const item of list.slice(0, CANDIDATES)) votes.set(item, (votes.get(item) ?? 0) + 1 / list.length);
    }
    return [...votes]
      .sort((first, second) => second[1] - first[1])
      .slice(0, CANDIDATES / 2)
      .map(([item]) => item);
  }
}
