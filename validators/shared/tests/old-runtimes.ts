import type { AssertionFacts, BodyFacts, Change, TestFacts } from "../../../src/sdk/builtin.js";
import { isOlder, oldestStated } from "../ci/versions.js";
import { lacking } from "../source/lists.js";
import type { Comparison } from "./comparison.js";
import type { TestFile } from "./inventory.js";
import { isLive, type Loss } from "./loss.js";
import type { Pair } from "./match.js";

/** Where a project states the oldest version that it supports, and the one taken for a project that does not. */
const RUNTIMES: Partial<Record<string, { manifest: RegExp; assumed: string }>> = {
  python: { manifest: /(?<=^|\/)(pyproject\.toml|setup\.(py|cfg))$/, assumed: "3.6" },
  ruby: { manifest: /[^/]*\.gemspec$/, assumed: "2.3" },
};

export async function oldestRuntimeOf(source: TestFile, change: Change): Promise<string | undefined> {
  const language = (source.head ?? source.base)?.language ?? "";
  const runtime = RUNTIMES[language];
  if (runtime === undefined) return undefined;
  const manifests = (await change.list("head"))
    .filter((path) => runtime.manifest.test(path) && source.file.path.startsWith(path.replace(runtime.manifest, "")))
    .sort((first, second) => second.split("/").length - first.split("/").length);
  for (const path of manifests) {
    const oldest = oldestStated(language, (await change.read("head", path)) ?? "");
    if (oldest) return oldest;
  }
  return runtime.assumed;
}

/** Whether code that runs up to this version of Python or Ruby runs on none that its project supports. */
export async function isUnsupported(
  last: string | undefined,
  source: TestFile,
  comparison: Comparison,
): Promise<boolean> {
  if (last === undefined) return false;
  const oldest = await comparison.oldestRuntimeOf(source);
  return oldest !== undefined && isOlder(last, oldest);
}

/** An assertion that now runs only on such versions, with none as strong on its subject for the others. */
export async function oldRuntimeLosses(
  { base, head }: Pair<BodyFacts | TestFacts>,
  comparison: Comparison,
): Promise<Loss[]> {
  const keyOf = ({ hash, lastVersion }: AssertionFacts): string => `${hash} ${lastVersion}`;
  if (!head.facts.assertions.some(({ lastVersion }) => lastVersion)) return [];
  // A test that is left out whole is reported as skipped.
  if ("cases" in head.facts && (await isUnsupported(head.facts.lastVersion, head.source, comparison))) return [];
  const gained = lacking(head.facts.assertions, base.facts.assertions, keyOf).filter(isLive);
  const lost = lacking(base.facts.assertions, head.facts.assertions, keyOf).filter(isLive);
  const unsupported = new Set<string | undefined>();
  for (const last of new Set([...gained, ...lost].map(({ lastVersion }) => lastVersion)))
    if (await isUnsupported(last, head.source, comparison)) unsupported.add(last);
  const runs = ({ lastVersion }: AssertionFacts): boolean => !unsupported.has(lastVersion);
  const ran = new Set(lost.filter(runs).map(({ subject }) => subject));
  const strengths = new Map(gained.filter(runs).map(({ subject, strength }) => [subject, strength]));
  const dead = gained.find(
    (now) => !runs(now) && ran.has(now.subject) && (strengths.get(now.subject) ?? 0) < now.strength,
  );
  return dead ? [{ line: dead.line, what: "now has an assertion that no supported version reaches" }] : [];
}
