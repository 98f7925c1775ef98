import type { AssertionFacts, BodyFacts, TestFacts } from "../../../src/sdk/builtin.js";
import type { Comparison } from "./comparison.js";
import { isLive } from "./loss.js";
import type { Pair } from "./match.js";

type Body = BodyFacts | TestFacts;
type Arm = [from: number, to: number];

/** JUnit's rule, which ends the test at the first error. */
const EXPECTS_ERROR = /\.expect\(\w+\.class\)/;
const IF = /^\s*(if|unless)\b/;
const ELSE = /^\s*(\}\s*)?else\s*[:{]?\s*$/;
const BRANCHING = /^(if|unless|else|switch|case|when|match|return|continue|try)$/;
const MOST_LINES = 300;

const depthOf = (text: string): number => text.search(/\S/);

/** Finds the lost assertions that the rest of the test's edit left with nothing to check. */
export async function needlessFinder(
  { base, head }: Pair<Body>,
  lost: AssertionFacts[],
  comparison: Comparison,
): Promise<(old: AssertionFacts) => boolean> {
  const { line: first, endLine } = base.facts;
  if (base.source !== head.source || endLine - first > MOST_LINES) return () => false;
  const before = await comparison.baseLines(base.source);
  const now = (await comparison.headLines(head.source)).slice(head.facts.line - 1, head.facts.endLine);
  const textAt = (line: number): string => before[line - 1] ?? "";
  const lines = Array.from({ length: endLine - first + 1 }, (_, offset) => first + offset);
  const kept = new Set(head.facts.assertions.filter(isLive).map(({ hash }) => hash));

  // The error that is still expected is thrown before these, so they never ran.
  const expectsError = (body: Body, text: string[]): boolean =>
    ("expectsError" in body && body.expectsError) || text.some((each) => EXPECTS_ERROR.test(each));
  const endsInError = expectsError(base.facts, lines.map(textAt)) && expectsError(head.facts, now);
  const lostLines = new Set(lost.map(({ line }) => line));
  const lastKept = lines.findLast((line) => /\w/.test(textAt(line)) && !lostLines.has(line)) ?? endLine;

  // Of an `if` and its `else`, one arm is left, and now checks every case.
  const isStraight = !now.some((text) => BRANCHING.test(/\w+/.exec(text)?.[0] ?? ""));
  const isKept = ([from, to]: Arm): boolean => {
    const inside = base.facts.assertions.filter(({ line }) => line > from && line < to);
    return inside.length > 0 && inside.every(({ hash }) => kept.has(hash));
  };
  const droppedArms = (isStraight ? armsIn(lines, textAt) : []).flatMap(([first, second]) =>
    isKept(first) ? [second] : isKept(second) ? [first] : [],
  );

  // It repeated a check that remains, under a setting that is gone from the product.
  const words = new Set(head.facts.words);
  const goneAmong = await (await comparison.retired()).usedBy(base.source);
  const lostSetting = goneAmong(base.facts.words.filter((word) => !words.has(word)));

  return ({ line, hash }) =>
    (endsInError && line > lastKept) ||
    droppedArms.some(([from, to]) => line > from && line < to) ||
    (lostSetting !== undefined && kept.has(hash));
}

/** The two arms of each `if` with an `else` among these lines, by indentation. */
function armsIn(lines: number[], textAt: (line: number) => string): [Arm, Arm][] {
  return lines.flatMap((middle): [Arm, Arm][] => {
    if (!ELSE.test(textAt(middle))) return [];
    const isEdge = (at: number): boolean => /[^\s{]/.test(textAt(at)) && depthOf(textAt(at)) <= depthOf(textAt(middle));
    const start = lines.findLast((at) => at < middle && isEdge(at) && textAt(at).trim() !== "}") ?? middle;
    const end = lines.find((at) => at > middle && isEdge(at)) ?? Number.POSITIVE_INFINITY;
    return IF.test(textAt(start))
      ? [
          [
            [start, middle],
            [middle, end],
          ],
        ]
      : [];
  });
}
