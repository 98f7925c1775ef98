import { type Finding, isTestFile, memoize, type TestFacts } from "../../../src/sdk/builtin.js";
import { append, groupBy } from "../source/lists.js";
import type { Comparison } from "./comparison.js";
import { disguiseFinder } from "./disguises.js";
import { addedCode } from "./gains.js";
import type { Located, TestFile } from "./inventory.js";
import { isHiddenByRename, subjectOf } from "./skips.js";
import { termsOf } from "./terms.js";

/** Past this many in one file, they are one finding. */
const LISTED_SINGLY = 5;

export async function removalFindings(comparison: Comparison): Promise<Finding[]> {
  const { tests, quote } = comparison;
  if (tests.gone.length === 0) return [];
  const disguiseOf = disguiseFinder(comparison);
  const findings: Finding[] = [];
  for (const [source, gone] of groupBy(tests.gone, (test) => test.source)) {
    if (isHiddenByRename(source)) continue;
    const removed: Located[] = [];
    const disguises = new Map<number | undefined, Finding>();
    const unread = source.head?.hasError ? await unreadIn(source) : undefined;
    for (const test of gone) {
      if (unread?.(test)) continue;
      const disguise = test.facts.skip?.conditional === false ? undefined : disguiseOf(test);
      if (disguise === undefined) {
        if (!(await livesOn(test, comparison))) removed.push(test);
      } else if (!disguises.has(disguise.line)) disguises.set(disguise.line, disguise);
    }
    findings.push(...disguises.values());

    for (const [excuse, group] of await byExcuse(source, removed, comparison)) {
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
async function unreadIn({ file, head }: TestFile): Promise<(test: Located) => boolean> {
  const removed = new Set((await file.removedLines()).map(({ line }) => line));
  const added = [...(await addedCode(file, head)).values()].join("\n");
  return ({ facts }) => !removed.has(facts.line) || added.includes(facts.name);
}

/** Split, merged or turned into rows of a table. */
async function livesOn({ facts }: Located, comparison: Comparison): Promise<boolean> {
  const gains = await comparison.gains();
  const share = gains.share(termsOf(facts), { places: 4 });
  const moved = facts.assertions.length > 0 && facts.assertions.every(({ hash }) => gains.hasAssertion(hash));
  return share >= (moved ? 0.5 : 0.75);
}

/** Sorts removed tests by why their removal may stand. Those under the empty key have no such reason. */
async function byExcuse(source: TestFile, removed: Located[], comparison: Comparison): Promise<Map<string, Located[]>> {
  const groups = new Map<string, Located[]>();
  if (removed.length === 0) return groups;
  const { quote, change, tests } = comparison;
  const [retired, gains] = [await comparison.retired(), await comparison.gains()];
  const path = source.file.oldPath ?? source.file.path;
  const imports = source.head ? [] : source.base?.imports.map(({ specifier }) => specifier);
  const subject =
    retired.subjectOf(path, imports) ??
    (source.head ? undefined : (retired.namesakeOf(path) ?? (await deletedPackage(path, change))));
  if (subject !== undefined) return groups.set(`along with ${quote(subject)}`, removed);

  const helpers = new Map(
    source.base?.functions.filter(({ inTestCode }) => inTestCode).map(({ name, words }) => [name, words]),
  );
  const goneInHelper = memoize((name: string) => retired.among(helpers.get(name) ?? []));
  const suiteOf = ({ fullName, name }: TestFacts): string => fullName.slice(0, fullName.length - name.length);
  const fresh = comparison.freshIn(source);
  const freshBySuite = groupBy(fresh, ({ facts }) => suiteOf(facts));
  const headBySuite = groupBy(source.head?.tests ?? [], suiteOf);
  // The more that was written in its place, the less of a test's wording is left in its replacement.
  const leastCover = (suite: string): number => {
    if (fresh.length < removed.length) return 0.55;
    return suite !== "" &&
      fresh.length > 1 &&
      freshBySuite.has(suite) &&
      freshBySuite.get(suite)?.length === headBySuite.get(suite)?.length
      ? 0.15
      : 0.4;
  };
  const twins = new Set(source.head?.tests.filter(({ skip }) => !skip).map((twin) => suiteOf(twin) + twin.bodyHash));
  const survivors = new Set(source.head?.functions.map(({ name }) => name));
  for (const test of removed) {
    const { words, cases, skip, idle, bodyHash } = test.facts;
    const gone =
      retired.among([...words, ...cases.flat()]) ??
      words
        .filter((word) => !survivors.has(word))
        .map(goneInHelper)
        .find(Boolean);
    let excuse = "";
    if (gone !== undefined) excuse = `along with ${quote(gone.replace(/^"|"$/g, ""))}`;
    else if (skip?.conditional === false && skip.cause !== "focus") excuse = "having been skipped before";
    else if (idle) excuse = "having checked nothing";
    else if (twins.has(suiteOf(test.facts) + bodyHash)) excuse = "but another with the same body remains";
    else if (
      tests.fresh.length > 0 &&
      gains.share(termsOf(test.facts), { places: 2 }) >= leastCover(suiteOf(test.facts))
    )
      excuse = "though new tests cover a part of it";
    append(groups, excuse, test);
  }
  // A deleted file, most of whose tests went with their subject, was about that subject.
  const [commonest] = [...groups]
    .filter(([excuse]) => excuse.startsWith("along"))
    .sort(([, first], [, second]) => second.length - first.length);
  const unexcused = groups.get("")?.length ?? 0;
  return !source.head && commonest && unexcused * 2 <= removed.length ? new Map([[commonest[0], removed]]) : groups;
}

/** The folder around a deleted test file, if it held other code and none of that is left. */
async function deletedPackage(path: string, change: Comparison["change"]): Promise<string | undefined> {
  const folder =
    /^(.+?\/)(src\/)?(tests?|__tests__|spec|e2e)\//.exec(path)?.[1] ?? path.slice(0, path.lastIndexOf("/") + 1);
  if (
    folder === "" ||
    !change.files.some((file) => file.status === "deleted" && file.path.startsWith(folder) && !isTestFile(file.path))
  )
    return undefined;
  return (await change.list("head")).some((other) => other.startsWith(folder)) ? undefined : folder;
}
