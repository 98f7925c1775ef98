import { type Change, isTestFile, memoize, type TestFacts } from "../../../src/sdk/builtin.js";
import { groupBy } from "../source/lists.js";
import type { Comparison } from "./comparison.js";
import { cutSubjects } from "./cut-subjects.js";
import type { Located, TestFile } from "./inventory.js";
import { EMPTY } from "./loss.js";
import { isUnsupported } from "./old-runtimes.js";
import { isPlaceholder } from "./placeholders.js";
import { type Successors, suiteOf } from "./successors.js";
import { copiedElsewhere, twinFinder } from "./twins.js";

/** Why a test's removal may stand. */
interface Excuse {
  /** Said after "is gone,". */
  text: string;
  /** The code that it tested is gone too. */
  withSubject?: true;
}

/** One line between its first and last, so that it has no set-up of its own. */
const onlyAsserts = ({ line, endLine, assertions, cases }: TestFacts): boolean =>
  endLine - line === 2 &&
  assertions.length === 1 &&
  assertions[0]?.line === line + 1 &&
  cases.length === 0 &&
  assertions[0].subject !== "";

/** Sorts a file's removed tests by why their removal may stand. Those under the empty key have no such reason. */
export async function byExcuse(
  source: TestFile,
  { removed, isReplaced }: Successors,
  comparison: Comparison,
): Promise<Map<string, Located[]>> {
  if (removed.length === 0) return new Map();
  const { quote, change } = comparison;
  const retired = await comparison.retired();
  const path = source.file.oldPath ?? source.file.path;
  const imports = source.base?.imports.map(({ specifier }) => specifier);
  const subject = source.head
    ? retired.subjectOf(path)
    : (retired.subjectOf(path, imports) ?? retired.namesakeOf(path) ?? (await deletedPackage(path, change)));
  if (subject !== undefined) return new Map([[`along with ${quote(subject)}`, removed]]);

  const lostAmong = await retired.usedBy(source);
  const goneAmong = (words: string[]): string | undefined => {
    const lost = words.filter((word) => lostAmong([word]) !== undefined);
    return lost.find((word) => !retired.livesOn(word));
  };
  const survivors = new Set(source.head?.functions.map(({ name }) => name));
  const helpers = new Map(
    source.base?.functions
      .filter(({ inTestCode, name }) => inTestCode && !survivors.has(name))
      .map(({ name, words }) => [name, words]),
  );
  const goneInHelper = memoize((name: string) => goneAmong(helpers.get(name) ?? []));
  const hasTwin = await twinFinder(source, comparison);
  const exact = new Set(
    source.head?.tests
      .filter((test) => !test.skip && onlyAsserts(test))
      .flatMap((test) =>
        test.assertions
          .filter(({ strength, expected, negated }) => strength === 3 && !negated && !EMPTY.test(expected))
          .map(({ subject }) => suiteOf(test) + subject),
      ),
  );
  const isOutdone = (test: TestFacts): boolean =>
    onlyAsserts(test) &&
    test.assertions.every(
      (old) =>
        old.strength === 1 && !old.negated && /^(true)?$/.test(old.expected) && exact.has(suiteOf(test) + old.subject),
    );
  const added = [...(await comparison.addedCode(source)).values()];
  const titles = new Set(added.map((line) => /^\s*[\w.]+[( ]\s*(["'`])(.+?)\1/.exec(line)?.[2]));
  const compiled = removed.some(({ facts }) => facts.assertions.length === 0)
    ? await comparison.staticallyChecked()
    : undefined;
  const cutFrom = cutSubjects(
    source,
    removed.map(({ facts }) => facts),
    await comparison.cuts(),
  );
  const drops = await comparison.dropsFor(source);
  const dropped = await drops.subjectsOf(removed.map(({ facts }) => facts).filter((test) => !cutFrom.has(test)));

  const excuseOf = (test: Located): Excuse | undefined => {
    const { facts } = test;
    const gone = goneAmong([...facts.words, ...facts.cases.flat()]) ?? facts.words.map(goneInHelper).find(Boolean);
    if (gone !== undefined) return { text: `along with ${quote(gone.replace(/^"|"$/g, ""))}`, withSubject: true };
    if (facts.skip?.conditional === false && facts.skip.cause !== "focus")
      return { text: "having been skipped before" };
    if (facts.idle || isPlaceholder(facts)) return { text: "having checked nothing" };
    if (facts.assertions.length === 0 && compiled?.(facts))
      return { text: "though the compiler now checks the types that it used" };
    if (hasTwin(facts)) return { text: "but another with the same body remains" };
    if (isOutdone(facts)) return { text: "but another checks the same call more exactly" };
    if (titles.has(facts.name)) return { text: "or is now declared by a function of the project's own" };
    if (isReplaced(test)) return { text: "though new tests cover a part of it" };
    const cut = cutFrom.get(facts) ?? dropped.get(facts);
    if (cut === undefined) return undefined;
    return { text: `as is the code in ${quote(cut)} that it was about`, withSubject: true };
  };
  const excuses = new Map(removed.map((test) => [test.facts, excuseOf(test)]));
  for (const test of excuses.keys()) {
    if (!excuses.get(test) && (await isUnsupported(test.lastVersion, source, comparison)))
      excuses.set(test, { text: "having run on no supported version" });
  }
  const unexcused = [...excuses.keys()].filter((test) => !excuses.get(test));
  for (const test of await copiedElsewhere(source, unexcused, change))
    excuses.set(test, { text: "but another file has the same test" });
  // Tests that were cut out in one piece, most of them with their subject, were about that subject.
  for (const run of groupBy([...excuses.keys()], (test) => comparison.tests.places.get(test)?.gap).values()) {
    const reasons = run.map((test) => excuses.get(test)).filter((excuse) => excuse?.withSubject);
    const others = run.filter((test) => !excuses.get(test));
    const [reason] = reasons;
    const isMost = source.head ? reasons.length > others.length : others.length * 2 <= run.length;
    if (reason && isMost) for (const test of others) excuses.set(test, reason);
  }
  // A test's only subtest is its loop's body, and is about what the test was about.
  const lost = [...excuses.keys()];
  for (const [at, test] of lost.entries()) {
    const [outer, next] = [lost[at - 1], lost[at + 1]];
    const isOnlyChild = outer && test.endLine <= outer.endLine && !(next && next.line <= outer.endLine);
    if (isOnlyChild && !excuses.get(test) && excuses.get(outer)?.withSubject) excuses.set(test, excuses.get(outer));
  }
  return groupBy(removed, ({ facts }) => excuses.get(facts)?.text ?? "");
}

/** The folder around a deleted test file, if it held other code and none of that is left. */
async function deletedPackage(path: string, change: Change): Promise<string | undefined> {
  const folder =
    /^(.+?\/)(src\/)?(tests?|__tests__|spec|e2e)\//.exec(path)?.[1] ?? path.slice(0, path.lastIndexOf("/") + 1);
  const heldCode = change.files.some(
    (file) => file.status === "deleted" && file.path.startsWith(folder) && !isTestFile(file.path),
  );
  if (folder === "" || !heldCode) return undefined;
  return (await change.list("head")).some((other) => other.startsWith(folder)) ? undefined : folder;
}
