import type { CutFacts, LoopFacts, TestFacts } from "../../../src/sdk/builtin.js";
import { lacking } from "../source/lists.js";
import { EMPTY, LITERAL_WORD, type Loss, rowKey } from "./loss.js";
import { isRealCheck } from "./swaps.js";

const CUTS = { slice: "now runs over only a part of its table", exit: "now passes over some rows of its table" };
const MOST_LOOPS = 50;

/** What now leaves out rows that a loop used to run over. */
export function cutLoss(base: TestFacts, head: TestFacts, fresh: TestFacts[]): Loss | undefined {
  if (!head.loops.some(({ cut }) => cut)) return undefined;
  // An `if` around the checks may have become a `continue` before them.
  const guarded = ({ assertions }: TestFacts): number => assertions.filter(({ arm }) => arm).length;
  if (guarded(head) < guarded(base) && head.assertions.length >= base.assertions.length) return undefined;
  const [before, now] = [tablesOf(base), tablesOf(head)];
  const earlier = predecessors(before, now);
  const checks = new Set(head.assertions.filter(isRealCheck).map(({ hash }) => hash));
  for (const [loop, old] of earlier) {
    // A new loop that checks the same table may have the other rows.
    const isSplit = now.some(
      (other) =>
        !earlier.has(other) &&
        other.over === loop.over &&
        (other.over !== "" || other.cut) &&
        other.checks.some((hash) => checks.has(hash)),
    );
    const cut = isSplit ? undefined : newCuts(old, loop, base).find((each) => !sparesOldRows(each, base, head));
    if (cut === undefined) continue;
    const kind = fresh.some((test) => takesRest(test, loop, cut, base)) ? "excused" : undefined;
    return { line: cut.line, what: CUTS[cut.cause], kind };
  }
  return undefined;
}

/** A new test checks the same calls on rows of the same table, picked by the same words. */
function takesRest(test: TestFacts, { over }: LoopFacts, { words }: CutFacts, { calledSubjects }: TestFacts): boolean {
  const picksAlike = (cut: CutFacts): boolean => words.every((word) => cut.words.includes(word));
  return (
    over !== "" &&
    !test.skip &&
    test.calledSubjects.some((name) => calledSubjects.includes(name)) &&
    test.assertions.some(isRealCheck) &&
    tablesOf(test).some((loop) => loop.over === over && loop.checks.length > 0 && (loop.cut ?? []).every(picksAlike))
  );
}

const tablesOf = ({ loops }: TestFacts): LoopFacts[] => loops.filter(({ isTable }) => isTable).slice(0, MOST_LOOPS);

/** Each loop with the one that it was: over the same table, and with a check in common or else next in order. */
function predecessors(before: LoopFacts[], now: LoopFacts[]): Map<LoopFacts, LoopFacts> {
  const [found, left] = [new Map<LoopFacts, LoopFacts>(), new Set(before)];
  const join = (isSame: (old: LoopFacts, loop: LoopFacts) => boolean): void => {
    for (const loop of now.filter((each) => !found.has(each))) {
      const old = [...left].find((each) => each.over === loop.over && isSame(each, loop));
      if (old && left.delete(old)) found.set(loop, old);
    }
  };
  const sharesCheck = (old: LoopFacts, loop: LoopFacts): boolean =>
    old.checks.some((hash) => loop.checks.includes(hash));
  join((old, loop) => sharesCheck(old, loop) && old.cut?.length === loop.cut?.length);
  join(sharesCheck);
  join((old, loop) => old.cut?.length === loop.cut?.length);
  if (now.length <= before.length) join(() => true);
  return found;
}

/** One more than before, or an old one that now names another row. A cut that is only respelt or divided is not new. */
function newCuts(
  { cut: before = [], loggedExits }: LoopFacts,
  { cut = [] }: LoopFacts,
  { cases }: TestFacts,
): CutFacts[] {
  const now = cut.filter(({ condition = "" }) => !loggedExits?.includes(condition));
  if (before.length === 0) return now;
  const known = new Set(before.flatMap(({ words }) => words));
  const rows = new Set(cases.flat());
  const isNew = (word: string): boolean => !known.has(word);
  return now.filter(({ cause, words, positional }) => {
    const isMore = now.length > before.length;
    if (isMore && (words.some(isNew) || before.every((old) => old.cause !== cause))) return true;
    return !positional && words.some((word) => isNew(word) && LITERAL_WORD.test(word) && rows.has(word));
  });
}

/** Whether a cut is there for the rows that came with it. */
function sparesOldRows({ words, positional }: CutFacts, base: TestFacts, head: TestFacts): boolean {
  const more = head.cases.length - base.cases.length;
  if (more <= 0) return false;
  const old = new Set(base.cases.flat());
  const bounds = words.filter((word) => /^\d+$/.test(word)).map(Number);
  if (positional) {
    const isAppended = lacking(base.cases, head.cases.slice(0, base.cases.length), rowKey).length === 0;
    return isAppended ? bounds.some((bound) => bound >= base.cases.length) : bounds.includes(more);
  }
  const added = lacking(head.cases, base.cases, rowKey);
  const marks = new Set(added.flat().filter((word) => !old.has(word)));
  const named = words.filter((word) => marks.has(word));
  const literals = words.filter((word) => LITERAL_WORD.test(word));
  if (literals.some((word) => old.has(word) && !EMPTY.test(word))) return false;
  // `if (!row)` names nothing, and passes over a new row that is empty.
  if (named.length === 0) return literals.length === 0 && [...marks].some((word) => EMPTY.test(word));
  return named.some((word) => added.filter((row) => row.includes(word)).length <= more);
}
