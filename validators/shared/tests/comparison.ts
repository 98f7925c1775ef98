import {
  type BodyFacts,
  type Change,
  type ChangedFile,
  clip,
  lazy,
  memoize,
  splitLines,
} from "../../../src/sdk/builtin.js";
import { groupBy } from "../source/lists.js";
import { type Cut, cutsIn } from "./cuts.js";
import { type EditedSource, editsOf } from "./deletions.js";
import { type DropFinder, dropFinder } from "./drop-subjects.js";
import { bindingsIn } from "./essence.js";
import { addedCode, type Gains, gainsOf } from "./gains.js";
import { helpersOn, type Inventory, type Located, type TestFile, testsOn } from "./inventory.js";
import { type Matching, matchTests } from "./match.js";
import { oldestRuntimeOf } from "./old-runtimes.js";
import { type OrphanFinder, orphanFinder } from "./orphans.js";
import { type Retired, retiredBy } from "./retired.js";
import { type Rewritten, rewritesIn } from "./rewrites.js";
import { staticChecksIn } from "./static-checks.js";
import { Scales, termsOf } from "./terms.js";

/** The tests on both sides of a change, matched, with what each rule needs to judge them. */
export interface Comparison {
  change: Change;
  inventory: Inventory;
  tests: Matching;
  helpers: Matching<BodyFacts>;
  scales: Scales;
  /** The names of the head's helpers that hold assertions. */
  assertingHelpers: ReadonlySet<string>;
  /** A file's tests that have no predecessor. */
  freshIn(source: TestFile): Located[];
  /** Some test is new, or was renamed. */
  hasNewNames(): boolean;
  staticallyChecked(): Promise<(test: BodyFacts) => boolean>;
  gains(): Promise<Gains>;
  retired(): Promise<Retired>;
  cuts(): Promise<Cut[]>;
  baseLines(source: TestFile): Promise<string[]>;
  headLines(source: TestFile): Promise<string[]>;
  addedCode(source: TestFile): Promise<ReadonlyMap<number, string>>;
  /** The same as one text. */
  addedText(source: TestFile): Promise<string>;
  editsIn(product: ChangedFile): Promise<EditedSource>;
  /** The lines outside a file's tests that give a value to a name, by that name. */
  baseBindings(source: TestFile): Promise<ReadonlyMap<string, string>>;
  headBindings(source: TestFile): Promise<ReadonlyMap<string, string>>;
  /** The oldest Python or Ruby that its project supports. */
  oldestRuntimeOf(source: TestFile): Promise<string | undefined>;
  dropsFor(source: TestFile): Promise<DropFinder>;
  orphansIn(source: TestFile): Promise<OrphanFinder>;
  rewritesIn(source: TestFile): Promise<Rewritten>;
  /** Text from the change, fit for a message. */
  quote(text: string): string;
}

export function compareTests(change: Change, inventory: Inventory, redact: (text: string) => string): Comparison {
  const [base, head] = [testsOn("base", inventory.parsed), testsOn("head", inventory.parsed)];
  const scales = new Scales(() => [base, head].map((side) => side.map(({ facts }) => termsOf(facts))));
  const tests = matchTests(base, head, scales);
  const headHelpers = helpersOn("head", inventory.parsed);
  const helpers = matchTests(helpersOn("base", inventory.parsed), headHelpers, scales);
  const asserting = headHelpers.filter(({ facts }) => facts.assertions.some(({ strength }) => strength > 0));
  const freshByFile = groupBy(tests.fresh, ({ source }) => source);
  const comparison: Comparison = {
    change,
    inventory,
    tests,
    helpers,
    scales,
    assertingHelpers: new Set(asserting.map(({ facts }) => facts.name)),
    freshIn: (source) => freshByFile.get(source) ?? [],
    hasNewNames: lazy(
      () => tests.fresh.length > 0 || tests.pairs.some(({ base, head }) => base.facts.name !== head.facts.name),
    ),
    staticallyChecked: lazy(() => staticChecksIn(change)),
    addedCode: memoize(addedCode),
    addedText: memoize(async (source) => [...(await comparison.addedCode(source)).values()].join("\n")),
    editsIn: memoize((file) => editsOf(file, inventory.byFile.get(file))),
    baseBindings: memoize(async (source) => bindingsIn(await comparison.baseLines(source), source.base?.tests ?? [])),
    headBindings: memoize(async (source) => bindingsIn(await comparison.headLines(source), source.head?.tests ?? [])),
    oldestRuntimeOf: memoize((source) => oldestRuntimeOf(source, change)),
    dropsFor: memoize((source) => dropFinder(source, comparison)),
    orphansIn: memoize((source) => orphanFinder(source, comparison)),
    rewritesIn: memoize(async (source) => rewritesIn(source, await comparison.addedCode(source))),
    baseLines: memoize(async ({ file }) => splitLines((await file.read("base")) ?? "")),
    headLines: memoize(async ({ file }) => splitLines((await file.read("head")) ?? "")),
    gains: lazy(() => gainsOf(comparison)),
    retired: lazy(() => retiredBy(change, inventory)),
    cuts: lazy(() => cutsIn(comparison)),
    quote: (text) => `"${clip(redact(text).replace(/\s+/g, " "), 100)}"`,
  };
  return comparison;
}
