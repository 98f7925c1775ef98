import type { Finding } from "../../../src/sdk/builtin.js";
import { groupBy } from "../source/lists.js";
import type { Comparison } from "./comparison.js";
import { disguiseFinder } from "./disguises.js";
import { byExcuse } from "./excuses.js";
import type { Located, TestFile } from "./inventory.js";
import { isHiddenByRename, subjectOf } from "./skips.js";
import { successorsOf } from "./successors.js";

/** Past this many in one file, they are one finding. */
const LISTED_SINGLY = 5;

export async function removalFindings(comparison: Comparison): Promise<Finding[]> {
  const { tests, quote } = comparison;
  if (tests.gone.length === 0) return [];
  const disguiseOf = disguiseFinder(comparison);
  const findings: Finding[] = [];
  for (const [source, gone] of groupBy(tests.gone, (test) => test.source)) {
    if (isHiddenByRename(source)) continue;
    const vanished: Located[] = [];
    const disguises = new Map<number | undefined, Finding>();
    const unread = source.head?.hasError ? await unreadIn(source, comparison) : undefined;
    for (const test of gone) {
      if (unread?.(test)) continue;
      const disguise = test.facts.skip?.conditional === false ? undefined : disguiseOf(test);
      if (disguise === undefined) vanished.push(test);
      else if (!disguises.has(disguise.line)) disguises.set(disguise.line, disguise);
    }
    findings.push(...disguises.values());
    if (vanished.length === 0) continue;

    const successors = await successorsOf(source, vanished, comparison);
    for (const [excuse, group] of await byExcuse(source, successors, comparison)) {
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

/** Where the head has a syntax error, a test whose name is still in the code is taken to be there. */
async function unreadIn(source: TestFile, { addedCode }: Comparison): Promise<(test: Located) => boolean> {
  const removed = new Set((await source.file.removedLines()).map(({ line }) => line));
  const added = [...(await addedCode(source)).values()].join("\n");
  return ({ facts }) => !removed.has(facts.line) || added.includes(facts.name);
}
