import type { AssertionFacts, BodyFacts, CatchFacts, TestFacts } from "../../../src/sdk/builtin.js";
import type { AssertionPairs } from "./assertion-pairs.js";
import type { Comparison } from "./comparison.js";
import { followsFromNeighbour } from "./implied.js";
import { handlersIn } from "./inventory.js";
import { EMPTY, isLive, LITERAL_WORD, ROW_SOURCE } from "./loss.js";
import type { Pair } from "./match.js";
import { isMessageMoved } from "./merged-errors.js";
import { isRepeat } from "./repeats.js";
import { supersededFinder } from "./superseded.js";
import { isWithin, termsIn, termsOf } from "./terms.js";

type Body = BodyFacts | TestFacts;

/** JUnit's rule, which ends the test at the first error. */
const EXPECTS_ERROR = /\.expect\(\w+\.class\)/;
const CATCHES = /^(catch|suppress|recover|catch_unwind)$/;
const MOST_LINES = 300;
/** So near, two assertions are parts of one passage. */
const NEARBY_LINES = 10;

/** Finds the lost assertions that the rest of the test's edit left with nothing to check. */
export async function needlessFinder(
  { base, head }: Pair<Body>,
  lost: AssertionFacts[],
  { edited, gained }: AssertionPairs,
  comparison: Comparison,
): Promise<(old: AssertionFacts) => boolean> {
  const { line: first, endLine } = base.facts;
  if (endLine - first > MOST_LINES) return () => false;
  const before = await comparison.baseLines(base.source);
  const after = await comparison.headLines(head.source);
  const now = after.slice(head.facts.line - 1, head.facts.endLine);
  const textAt = (line: number): string => before[line - 1] ?? "";
  const lines = Array.from({ length: endLine - first + 1 }, (_, offset) => first + offset);
  const kept = new Map(head.facts.assertions.filter(isLive).map((facts) => [facts.hash, facts]));

  // The error that is still expected is thrown before these, so they never ran.
  const expectsError = (body: Body, text: string[]): boolean =>
    ("expectsError" in body && body.expectsError) || text.some((each) => EXPECTS_ERROR.test(each));
  const endsInError = expectsError(base.facts, lines.map(textAt)) && expectsError(head.facts, now);
  const lostLines = new Set(lost.map(({ line }) => line));
  const lastKept = lines.findLast((line) => /\w/.test(textAt(line)) && !lostLines.has(line)) ?? endLine;

  // Its condition is gone, and another arm of the same branch now checks those cases too.
  const successors = new Map(edited);
  const isTakenOver = ({ arm }: AssertionFacts): boolean =>
    arm !== undefined &&
    !now.some((text) => text.trim() === textAt(arm.condition).trim()) &&
    base.facts.assertions.some((other) => {
      if (other.arm?.branch !== arm.branch || (other.arm.condition === arm.condition && other.arm.holds === arm.holds))
        return false;
      const heir = successors.get(other) ?? kept.get(other.hash);
      return heir !== undefined && (heir.arm === undefined || (arm.holds && !heir.arm.holds));
    });

  // The code is still run, and an error in it still fails the test.
  const [oldHandlers, handlers] = [handlersIn(base.source.base, base.facts), handlersIn(head.source.head, head.facts)];
  // A handler that was there for another kind of error does not hide this one.
  const isBystander = ({ line, broad }: CatchFacts, failure: number): boolean =>
    !broad &&
    oldHandlers.some((old) => textAt(old.line).trim() === after[line - 1]?.trim()) &&
    oldHandlers.some(
      (old) =>
        old.line <= failure && failure <= old.endLine && !now.some((text) => text.trim() === textAt(old.line).trim()),
    );
  const catches = head.facts.words.some((word) => CATCHES.test(word));
  const stillRuns = ({ onlyRuns, subject, line }: AssertionFacts): boolean => {
    if (!onlyRuns || catches || !handlers.every((each) => isBystander(each, line))) return false;
    const code = subject === "" ? [] : [...termsIn(subject)].filter((term) => termsOf(base.facts).has(term));
    return code.every((term) => termsOf(head.facts).has(term));
  };

  // It repeated a check that remains, under a setting that is gone from the product.
  const words = new Set(head.facts.words);
  const goneAmong = await (await comparison.retired()).usedBy(base.source);
  const lostSetting = goneAmong(base.facts.words.filter((word) => !words.has(word)));

  // Its subject is now compared with a parameter, and its value is in a new row that is kept outside the test.
  const added = await comparison.addedCode(head.source);
  const isInRows = ({ subject, expected, strength }: AssertionFacts): boolean =>
    LITERAL_WORD.test(expected) &&
    now.some((text) => ROW_SOURCE.test(text)) &&
    gained.some((each) => each.subject === subject && each.strength >= strength && /^[a-z]\w*$/.test(each.expected)) &&
    [...added].some(([line, text]) => (line < head.facts.line || line > head.facts.endLine) && text.includes(expected));

  const isSuperseded = supersededFinder({
    textAt,
    before: lines.map(textAt),
    now,
    added,
    stillChecks: kept.size > 0,
  });

  return (old) =>
    followsFromNeighbour(old, base.facts, kept, textAt) ||
    isSuperseded(old) ||
    isMessageMoved(old, gained) ||
    isRepeat(old, { base, head }, before, after) ||
    (endsInError && old.line > lastKept) ||
    isTakenOver(old) ||
    isInRows(old) ||
    stillRuns(old) ||
    edited.some(([other, heir]) => isRestated(old, other, heir)) ||
    (lostSetting !== undefined && kept.has(old.hash));
}

/** A neighbour on the same subject, or on another place in the same list, took over its value. */
function isRestated(old: AssertionFacts, neighbour: AssertionFacts, heir: AssertionFacts): boolean {
  if (Math.abs(old.line - neighbour.line) > NEARBY_LINES || heir.expected === neighbour.expected) return false;
  if (heir.strength < old.strength || EMPTY.test(old.expected)) return false;
  const unnumbered = ({ subject }: AssertionFacts): string => subject.replace(/ \d+\b/g, "");
  const values = termsIn(heir.expected);
  return unnumbered(old) === unnumbered(heir) && values.size > 0 && isWithin(termsIn(old.expected), values);
}
