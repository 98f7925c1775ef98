import { type BodyFacts, lazy, splitLines, type TestFacts } from "../../../src/sdk/builtin.js";
import { lacking } from "../source/lists.js";
import type { Comparison } from "./comparison.js";
import type { Located, TestFile } from "./inventory.js";
import { type Scales, TermIndex, type Terms, termsIn, termsOf } from "./terms.js";

/** A test, a helper or the rest of a file, to which the change added something. */
export interface Gain {
  body?: BodyFacts | TestFacts;
  /** Set when the body is a test's. */
  test?: Located;
  /** It only took over the table of a test that was cut out from above it. */
  inherited?: boolean;
  added: Terms;
  all: Terms;
}

/** What the change added to test code: where a check that vanished may have gone. */
export class Gains {
  readonly #index = new TermIndex<Gain>();
  readonly #added = new Map<BodyFacts, Terms>();
  readonly #assertions = new Set<string>();

  constructor(readonly scales: Scales) {}

  add(gain: Gain): void {
    if (gain.body) this.#added.set(gain.body, gain.added);
    this.#index.add(gain, gain.added);
  }

  addAssertion(hash: string): void {
    this.#assertions.add(hash);
  }

  /** Whether the very same assertion was added somewhere. */
  hasAssertion(hash: string): boolean {
    return this.#assertions.has(hash);
  }

  addedTo(body: BodyFacts): Terms {
    return this.#added.get(body) ?? new Set();
  }

  /** How much of these terms is in the few places that gained the most of them, from 0 to 1. */
  share(terms: Terms, { places, where = () => true }: { places: number; where?: (gain: Gain) => boolean }): number {
    const found: Terms[] = [];
    let missing = terms;
    while (found.length < places && missing.size > 0) {
      const ranked = this.#index
        .near(missing)
        .filter(where)
        .map((gain) => ({ gain, share: this.scales.share(missing, gain.added) }));
      const best = ranked.sort((first, second) => second.share - first.share)[0]?.gain;
      if (best === undefined) break;
      found.push(best.all);
      missing = new Set([...missing].filter((term) => !best.all.has(term)));
    }
    return this.scales.share(terms, ...found);
  }
}

export async function gainsOf({ inventory, tests, helpers, scales, addedCode }: Comparison): Promise<Gains> {
  const { parsed, unparsed } = inventory;
  const matchings = [tests, helpers];
  const gains = new Gains(scales);
  const fresh = new Set(matchings.flatMap((matching) => matching.fresh.map(({ facts }) => facts)));
  const bases = new Map(matchings.flatMap(({ pairs }) => pairs.map(({ base, head }) => [head.facts, base.facts])));
  for (const source of parsed) {
    const { head } = source;
    const lines = await addedCode(source);
    const rest = new Map(lines);
    const written = lazy(() => termsIn([...lines.values()].join("\n")));
    for (const body of [...(head?.tests ?? []), ...(head?.functions.filter(({ inTestCode }) => inTestCode) ?? [])]) {
      const own: string[] = [];
      for (let line = body.line; line <= body.endLine; line++) {
        if (lines.has(line)) own.push(lines.get(line) as string);
        rest.delete(line);
      }
      const base = bases.get(body);
      // What only moved, or was only reformatted, gained nothing.
      if (base?.bodyHash === body.bodyHash && termsOf(base).size === termsOf(body).size) continue;
      const all = termsOf(body);
      const added = fresh.has(body)
        ? all
        : new Set([...termsIn(own.join("\n")), ...[...all].filter((term) => !base || !termsOf(base).has(term))]);
      const inherited = base?.bodyHash === body.bodyHash && ![...added].some((term) => written().has(term));
      gains.add({ body, test: "cases" in body ? { source, facts: body } : undefined, inherited, added, all });
      const live = body.assertions.filter(({ strength }) => strength > 0);
      for (const { hash } of lacking(live, base?.assertions ?? [], ({ hash }) => hash)) gains.addAssertion(hash);
    }
    // In a source file with inline tests, the rest is product code.
    if (head?.functions.every(({ inTestCode }) => inTestCode)) addRest(gains, [...rest.values()]);
  }
  for (const file of unparsed)
    if (!file.binary)
      addRest(
        gains,
        (await file.addedLines()).map(({ text }) => text),
      );
  return gains;
}

function addRest(gains: Gains, lines: string[]): void {
  const terms = termsIn(lines.join("\n"));
  gains.add({ added: terms, all: terms });
}

/** Each added line by its number, without its comments. */
export async function addedCode({ file, head }: TestFile): Promise<Map<number, string>> {
  const lines = new Map((await file.addedLines()).map(({ line, text }) => [line, text]));
  for (const { line, text } of head?.comments ?? []) {
    for (const [offset, part] of splitLines(text).entries()) {
      const code = lines.get(line + offset);
      if (code !== undefined) lines.set(line + offset, code.replace(part, ""));
    }
  }
  return lines;
}
