import { memoizeWeakly, type SyntaxFacts, type TestFacts } from "../../../src/sdk/builtin.js";
import type { Comparison } from "./comparison.js";
import type { Located } from "./inventory.js";
import type { Pair } from "./match.js";
import { suiteOf } from "./successors.js";
import { nameTerms } from "./terms.js";

/** Names that projects give their own conditional skips: as decorators, and as calls in a test. */
const OWN_MARK =
  /(^|[._])(skip|requires?|needs?|only|unless)(_|$)|(Skip|Requires?|Needs|Only|EnabledIf|DisabledIf)|^(skip|requires?|needs|only)[A-Z]|(Windows|Linux|Unix|Mac|Platform|Core|Framework)\w*(Fact|Theory)/;
const OWN_CALL = /^(maybe_?skip|(skip|assume|omit)_?(if|unless|on|when|without|short|test))/i;
const OWN_IT = /^\s*((?:it|test)[A-Z]\w*)\(/;
const MARK_WORD = /^(skip(if)?|requir|need|only|if|unless|fact|theory|mark|pytest)$/;
const MOST_MARK_LINES = 8;
const MOST_COMPARED = 40;

/** The test's old body still runs under another name, so the skipped test is the new one. */
export function stillRuns({ base, head }: Pair, { freshIn }: Comparison): boolean {
  const old = base.facts;
  return (
    old.words.length > 0 &&
    old.bodyHash !== head.facts.bodyHash &&
    freshIn(head.source)
      .slice(0, MOST_COMPARED)
      .some(
        ({ facts }) =>
          !facts.skip &&
          facts.bodyHash === old.bodyHash &&
          facts.cases.length >= old.cases.length &&
          suiteOf(facts) === suiteOf(old),
      )
  );
}

/** Whether a conditional skip may only restate one that is not read as such: a project's own, or its old file's. */
export async function mayRestate({ base, head, rewritten }: Pair, comparison: Comparison): Promise<boolean> {
  const { skip } = head.facts;
  if (!skip?.conditional) return false;
  const kept = new Set(ownSkips(head, "head"));
  const around = (await comparison.headLines(head.source)).slice(Math.max(0, skip.line - 2), skip.line).join(" ");
  const asked = nameTerms(around);
  const isRestated = (name: string): boolean =>
    [...nameTerms(name)].some((term) => !MARK_WORD.test(term) && asked.has(term));
  if (ownSkips(base, "base").some((name) => !kept.has(name) && isRestated(name))) return true;
  // A branch around all of its checks gave way to a skip.
  const arms = new Set(base.facts.assertions.map(({ arm }) => arm && `${arm.condition} ${arm.holds}`));
  if (arms.size === 1 && !arms.has(undefined) && head.facts.assertions.some(({ arm }) => !arm)) return true;
  const ownIt = OWN_IT.exec((await comparison.baseLines(base.source))[base.facts.line - 1] ?? "")?.[1];
  if (ownIt && !(await comparison.headLines(head.source))[head.facts.line - 1]?.includes(ownIt)) return true;
  const oldPath = base.source.file.oldPath ?? base.source.file.path;
  if (oldPath === head.source.file.path) return false;
  if (rewritten) return true;
  // Rust gates a module where it is declared, and Go a file by its name.
  if (!/\.(rs|go)$/.test(oldPath)) return false;
  const names = new Set(oldPath.split(/[/_.]/));
  return [...around.matchAll(/(?:feature =|GOOS !=|GOARCH !=|go:build|cfg\((?!feature)) ?"?(\w+)/g)].some(
    ([, name = ""]) => name !== "test" && names.has(name),
  );
}

const marksByLine = memoizeWeakly(({ annotations }: SyntaxFacts): Map<number, string> => {
  const names = annotations.map(({ line, text }) => [line, /[\w.]+/.exec(text)?.[0] ?? ""] as const);
  return new Map(names.filter(([, name]) => OWN_MARK.test(name)));
});
const endsOf = memoizeWeakly(
  ({ tests, functions }: SyntaxFacts): Set<number> => new Set([...tests, ...functions].map(({ endLine }) => endLine)),
);

function ownSkips({ source, facts }: Located<TestFacts>, side: "base" | "head"): string[] {
  const syntax = source[side];
  const names = facts.words.filter((word) => OWN_CALL.test(word));
  if (syntax === undefined) return names;
  // Some grammars count a test's annotations among its lines, and some put them above it.
  for (let line = Math.min(facts.endLine, facts.line + MOST_MARK_LINES); line >= facts.line - MOST_MARK_LINES; line--) {
    if (line < facts.line && endsOf(syntax).has(line)) break;
    const name = marksByLine(syntax).get(line);
    if (name !== undefined) names.push(name);
  }
  return names;
}
