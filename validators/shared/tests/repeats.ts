import {
  type AssertionFacts,
  type BodyFacts,
  memoizeWeakly,
  type SyntaxFacts,
  type TestFacts,
} from "../../../src/sdk/builtin.js";
import { groupBy } from "../source/lists.js";
import { changesState } from "./assertion-pairs.js";
import { isLive } from "./loss.js";
import type { Pair } from "./match.js";
import { suiteOf } from "./successors.js";

const MOST_TWINS = 5;
const MOST_LINES = 300;

/** Its subject without the values, which is the same all down a list of cases. */
const shapeOf = ({ subject }: AssertionFacts): string => subject.replace(/"[^"]*"|-? ?\b\d[\w.]*/g, "");
const indentOf = (text = ""): number => text.search(/\S/);
/** Python's `assert (` may stand on a line before its condition. */
const startOf = (line: number, lines: string[]): number =>
  /^\s*assert \($/.test(lines[line - 2] ?? "") ? line - 1 : line;

const holdersIn = memoizeWeakly(({ tests }: SyntaxFacts) =>
  groupBy(
    tests.filter(({ skip }) => !skip).flatMap((test) => test.assertions.filter(isLive).map((twin) => ({ test, twin }))),
    ({ twin }) => twin.hash,
  ),
);

/** Whether the same assertion remains, and no other code could have made the two come out differently. */
export function isRepeat(
  old: AssertionFacts,
  { base, head }: Pair<BodyFacts | TestFacts>,
  before: string[],
  now: string[],
): boolean {
  if (changesState(base.facts.assertions.indexOf(old), base.facts.assertions)) return false;
  if (head.facts.assertions.some((twin) => twin.hash === old.hash && isLive(twin)))
    return base.facts.assertions
      .filter((twin) => twin !== old && twin.hash === old.hash && twin.line !== old.line)
      .slice(0, MOST_TWINS)
      .map(
        ({ line }) => [startOf(Math.min(line, old.line), before), startOf(Math.max(line, old.line), before)] as const,
      )
      .some(
        ([from, to]) =>
          indentOf(before[from - 1]) === indentOf(before[to - 1]) && onlyListsCases(base.facts, old, before, from, to),
      );
  // In another test, only a call on values that it spells out is known to mean the same.
  if (!head.source.head || shapeOf(old) === old.subject || !("cases" in base.facts)) return false;
  const standsAlone = (test: TestFacts, assertion: AssertionFacts, lines: string[]): boolean =>
    test.loops.length === 0 && onlyListsCases(test, assertion, lines, test.line, startOf(assertion.line, lines));
  return (
    standsAlone(base.facts, old, before) &&
    (holdersIn(head.source.head).get(old.hash) ?? [])
      .slice(0, MOST_TWINS)
      .some(({ test, twin }) => suiteOf(test) === suiteOf(base.facts) && standsAlone(test, twin, now))
  );
}

/** It examines a variable or a field, and calls nothing on the way. */
function onlyReads({ subject, line, custom, stateful }: AssertionFacts, lines: string[]): boolean {
  const text = lines[line - 1] ?? "";
  const isPath = /^\w+( \. \w+)*$/.test(subject) && text.includes(subject.replaceAll(" ", ""));
  return isPath && !custom && !stateful && !subject.split(" . ").some((name) => text.includes(`${name}(`));
}

/** Between two lines stand only assertions like this one or on fields, their continuation lines, and comments. */
function onlyListsCases(body: BodyFacts, like: AssertionFacts, lines: string[], from: number, to: number): boolean {
  if (to - from > MOST_LINES) return false;
  const indent = indentOf(lines[to - 1]);
  const alike = new Set(
    body.assertions
      .filter((each) => shapeOf(each) === shapeOf(like) || onlyReads(each, lines))
      .map(({ line }) => startOf(line, lines)),
  );
  let continues = alike.has(from);
  return lines.slice(from, to - 1).every((text, offset) => {
    if (/^\s*(\/\/|#|\/?\*\s|$)|^\W*$/.test(text)) return true;
    if (indentOf(text) > indent) return continues;
    continues = alike.has(from + 1 + offset);
    // Java's and C#'s tests start at their annotations.
    return continues || (indentOf(text) < indent && text.includes(`${body.name}(`));
  });
}
