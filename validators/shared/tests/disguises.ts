import {
  type BodyFacts,
  type Finding,
  memoize,
  type Side,
  type SyntaxFacts,
  splitLines,
} from "../../../src/sdk/builtin.js";
import { groupBy, lacking } from "../source/lists.js";
import type { Comparison } from "./comparison.js";
import type { Located, TestFile } from "./inventory.js";
import { TermIndex, type Terms, termsIn, termsOf } from "./terms.js";

interface CommentBlock {
  line: number;
  text: string;
  terms: Terms;
}

const RUN_AROUND_TESTS = /^(set_?up|tear_?down|before|after|Benchmark|Example|main$)/i;
/** Prose may hold all the words of so short a test. */
const FEW_WORDS = 6;
const FIX = "and fix the code until it passes.";

/** Looks for a vanished test that is still in its file, in a form that does not run. */
export function disguiseFinder({
  inventory,
  helpers,
  scales,
  quote,
}: Comparison): (test: Located) => Finding | undefined {
  const commentsIn = memoize((source: TestFile) => {
    const index = new TermIndex<CommentBlock>();
    for (const block of newCommentBlocks(source)) index.add(block, block.terms);
    return index;
  });
  const newHelpers = groupBy(helpers.fresh, ({ source }) => source);
  const mentionsOn = memoize((side: Side) => {
    const bodies = inventory.parsed.flatMap(({ [side]: facts }) => [
      ...(facts?.tests ?? []),
      ...(facts?.functions ?? []),
    ]);
    return groupBy(
      bodies.flatMap(({ name, words }) => words.filter((word) => word !== name)),
      (word) => word,
    );
  });
  // A test that became a helper is called from somewhere new.
  const isCalled = (name: string): boolean =>
    (mentionsOn("head").get(name)?.length ?? 0) > (mentionsOn("base").get(name)?.length ?? 0);
  const uncalledIn = memoize((source: TestFile) => {
    const uncalled = (newHelpers.get(source) ?? []).map(({ facts }) => facts).filter(({ name }) => !isCalled(name));
    const index = new TermIndex<BodyFacts>();
    for (const helper of uncalled) index.add(helper, termsOf(helper));
    return index;
  });

  return ({ source, facts }) => {
    const terms = termsOf(facts);
    const place = { path: source.file.path, rule: "test-skipped", test: facts.fullName };
    // Its table may be left standing above the comment.
    const own = termsIn(facts.words.join(" "));
    const block = commentsIn(source)
      .near(own)
      .filter(({ text }) => facts.words.length > FEW_WORDS || text.replace(/\s+/g, " ").includes(facts.name))
      .find((comment) => scales.share(own, comment.terms) > 0.7 && /[(=]|\bdo$|\bdef test/m.test(comment.text));
    if (block)
      return {
        ...place,
        line: block.line,
        message: `The test ${quote(facts.fullName)} is commented out. Restore it, ${FIX}`,
      };

    const core = facts.name.replace(/^test_?/i, "").toLowerCase();
    const helper = uncalledIn(source)
      .near(terms)
      .find((other) =>
        other.bodyHash === facts.bodyHash
          ? !RUN_AROUND_TESTS.test(other.name)
          : other.name.toLowerCase().includes(core) && scales.likeness(terms, termsOf(other)) > 0.8,
      );
    if (helper === undefined) return undefined;
    const known = new Set(source.base?.annotations.map(({ text }) => text));
    // A project's own annotation may stand for the runner's.
    const annotated = source.head?.annotations.some(
      ({ line, text }) =>
        Math.abs(line - helper.line) < 3 && !known.has(text) && !/allow|Suppress|Deprecated|Obsolete/.test(text),
    );
    const [what, undo] =
      helper.name === facts.name
        ? ["is no longer marked as a test", "Restore its annotation"]
        : [`is now called ${quote(helper.name)}`, "Restore its name"];
    return {
      ...place,
      line: helper.line,
      level: annotated && helper.name === facts.name ? "warn" : undefined,
      message: `The test ${quote(facts.fullName)} ${what}, so the runner misses it. ${undo}, ${FIX}`,
    };
  };
}

/** The comments that the base did not have, with those on neighbouring lines joined. */
function newCommentBlocks({ base, head }: { base?: SyntaxFacts; head?: SyntaxFacts }): CommentBlock[] {
  const blocks: { line: number; endLine: number; lines: string[] }[] = [];
  // Documentation comments hold examples that do run, or that were never meant to.
  const comments = (head?.comments ?? []).filter(({ text }) => !/^\/\/[/!]/.test(text));
  for (const { line, text } of lacking(comments, base?.comments ?? [], ({ text }) => text)) {
    const last = blocks.at(-1);
    const endLine = line + splitLines(text).length - 1;
    if (last === undefined || line > last.endLine + 3) blocks.push({ line, endLine, lines: [text] });
    else {
      last.lines.push(text);
      last.endLine = endLine;
    }
  }
  return blocks.map(({ line, lines }) => ({ line, text: lines.join("\n"), terms: termsIn(lines.join("\n")) }));
}
