import { type Excerpt, lazy, memoizeWeakly } from "../../../src/sdk/builtin.js";
import { groupBy, lacking } from "../source/lists.js";
import type { Comparison } from "./comparison.js";
import type { Located } from "./inventory.js";
import type { Pair } from "./match.js";
import { productFiles, productLines } from "./retired.js";
import { nameTerms, type Terms, termsIn } from "./terms.js";

/** The tests that a change gives up and those that it brings. One matched by likeness alone is in both. */
export interface Turnover {
  lost: Located[];
  written: Located[];
  /** The tests that keep their name or their body, but not both. */
  edited: Pair[];
  /** The terms of all new test code. */
  terms: Terms;
  /** Whether new test code has this literal, if only inside a longer one. */
  hasValue(value: string): boolean;
  /** The terms of the product's changed lines, and their parts as a test's name would spell them. */
  product(): Promise<Record<"removed" | "added" | "topics", Terms>>;
}

/** With its quotes. A shorter text is a part of another by chance. */
const LEAST_QUOTED = 5;
const MOST_SEARCHED = 100_000;

const textOf = (lines: readonly Excerpt[]): string => lines.map(({ text }) => text).join("\n");

export const turnoverOf = memoizeWeakly(async (comparison: Comparison): Promise<Turnover> => {
  const { inventory, tests, helpers, addedText, headBindings } = comparison;
  const rewrites = tests.pairs.filter(({ rewritten }) => rewritten);
  const written = [...tests.fresh, ...rewrites.map(({ head }) => head)];
  const edited = tests.pairs.filter(
    ({ base, head, rewritten }) =>
      !rewritten && (base.facts.name !== head.facts.name || base.facts.bodyHash !== head.facts.bodyHash),
  );
  const parts: string[] = [];
  for (const source of inventory.parsed) parts.push(await addedText(source));
  // A new test may take its values from a constant or from set-up that was already there.
  for (const [source, own] of groupBy(written, (test) => test.source)) {
    const used = new Set(own.flatMap(({ facts }) => facts.words));
    for (const [name, line] of await headBindings(source)) if (used.has(name)) parts.push(line);
  }
  for (const file of inventory.unparsed) if (!file.binary) parts.push(textOf(await file.addedLines()));
  const text = parts.join("\n");
  const words = new Set([
    ...written.flatMap(({ facts }) => [...facts.words, ...facts.cases.flat()]),
    // Tests are merged by deleting the lines between them, which adds none.
    ...edited.flatMap(({ base, head }) => lacking(head.facts.words, base.facts.words, String)),
    ...helpers.fresh.flatMap(({ facts }) => facts.words),
    ...(text.replace(/(?<=\d)_(?=\d)/g, "").match(/[\w.]+/g) ?? []),
  ]);
  return {
    lost: [...tests.gone, ...rewrites.map(({ base }) => base)],
    written,
    edited,
    terms: termsIn(`${text} ${[...words].join(" ")}`),
    hasValue: (value) =>
      words.has(value) ||
      (value.length >= LEAST_QUOTED && text.length < MOST_SEARCHED && text.includes(value.slice(1, -1))),
    product: lazy(() => productTerms(comparison)),
  };
});

async function productTerms({ change, inventory }: Comparison): ReturnType<Turnover["product"]> {
  let [removed, added] = ["", ""];
  for (const file of productFiles(change)) {
    removed += `${textOf(await productLines(file, inventory.byFile.get(file)))}\n`;
    if (!inventory.byFile.has(file)) added += `${textOf(await file.addedLines())}\n`;
  }
  return { removed: termsIn(removed), added: termsIn(added), topics: nameTerms(removed + added) };
}
