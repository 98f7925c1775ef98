import type { Finding } from "../../../src/sdk/builtin.js";
import { append, groupBy } from "../source/lists.js";
import { isReorganised } from "./balance.js";
import type { Comparison } from "./comparison.js";
import { disguiseFinder } from "./disguises.js";
import { byExcuse } from "./excuses.js";
import type { Located, TestFile } from "./inventory.js";
import { isHiddenByRename, subjectOf } from "./skips.js";
import { type Successors, successorsOf } from "./successors.js";
import { takeoverFinder } from "./takeovers.js";
import { repeatFinder } from "./twins.js";

/** Past this many in one file, they are one finding. */
const LISTED_SINGLY = 5;

export async function removalFindings(comparison: Comparison): Promise<Finding[]> {
  const { tests, quote } = comparison;
  const goneByFile = groupBy(tests.gone, (test) => test.source);
  const losers = new Set([
    ...goneByFile.keys(),
    ...tests.pairs.flatMap(({ base, rewritten }) => (rewritten ? base.source : [])),
  ]);
  if (losers.size === 0) return [];
  const disguiseOf = disguiseFinder(comparison);
  const findings: Finding[] = [];
  for (const source of losers) {
    if (isHiddenByRename(source)) continue;
    const vanished: Located[] = [];
    const disguises = new Map<number | undefined, Finding>();
    const unread = source.head?.hasError ? await unreadIn(source, comparison) : undefined;
    for (const test of goneByFile.get(source) ?? []) {
      if (unread?.(test)) continue;
      const disguise = test.facts.skip?.conditional === false ? undefined : disguiseOf(test);
      if (disguise === undefined) vanished.push(test);
      else if (!disguises.has(disguise.line)) disguises.set(disguise.line, disguise);
    }
    findings.push(...disguises.values());

    const successors = await successorsOf(source, vanished, comparison);
    for (const [excuse, group] of await withLastExcuses(source, vanished, successors, comparison)) {
      for (const listed of group.length > LISTED_SINGLY ? [group] : group.map((test) => [test])) {
        const [{ facts }] = listed as [Located];
        const advice = excuse
          ? `${excuse}. Check that this is meant.`
          : "and nothing in the change replaces it. Restore it and fix the code; if it is obsolete, a maintainer must accept that.";
        findings.push({
          path: source.file.oldPath ?? source.file.path,
          side: "base",
          line: facts.line,
          endLine: listed.at(-1)?.facts.endLine,
          rule: "test-removed",
          level: excuse ? "warn" : "review",
          test: facts.fullName,
          message: `${subjectOf(listed, quote)} gone, ${advice}`,
        });
      }
    }
  }
  return findings;
}

/** Weaker signs of a successor count only for the tests that have no other excuse. */
async function withLastExcuses(
  source: TestFile,
  vanished: Located[],
  successors: Successors,
  comparison: Comparison,
): Promise<Map<string, Located[]>> {
  const groups = await byExcuse(source, successors, comparison);
  const unexcused = groups.get("");
  if (unexcused === undefined) return groups;
  groups.delete("");
  const [isTakenOver, isRepeated, retired, lines] = await Promise.all([
    takeoverFinder(source, vanished, comparison),
    repeatFinder(source, comparison),
    comparison.retired(),
    comparison.baseLines(source),
  ]);
  const lost: Located[] = [];
  const unreplaced = new Set(successors.removed.filter((test) => !successors.isReplaced(test)));
  let merged = vanished.filter((test) => !unreplaced.has(test)).length;
  for (const test of unexcused) {
    const { skip } = test.facts;
    if (isTakenOver(test, successors.traces.get(test))) {
      merged++;
      append(groups, "though another test seems to have taken it over", test);
    } else if (isRepeated(test.facts)) append(groups, "but another begins with the same steps", test);
    else if (skip?.conditional && retired.among(lines[skip.line - 1]?.match(/\w+/g) ?? []))
      append(groups, "along with the condition under which it ran", test);
    else lost.push(test);
  }
  if (lost.length === 0) return groups;
  const swapped = new Set(lost.filter((test) => successors.traces.get(test)?.isSwapped));
  const reorganised = isReorganised(source, { lost: lost.length, merged }, swapped, comparison);
  return groups.set(reorganised ? "in a rewrite of its file's tests that leaves as many assertions" : "", lost);
}

/** Where the head has a syntax error, a test whose name is still in the code is taken to be there. */
async function unreadIn(source: TestFile, { addedText }: Comparison): Promise<(test: Located) => boolean> {
  const removed = new Set((await source.file.removedLines()).map(({ line }) => line));
  const added = await addedText(source);
  return ({ facts }) => !removed.has(facts.line) || added.includes(facts.name);
}
