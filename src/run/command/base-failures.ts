import { brokenBase } from "../../model/errors.js";
import type { Diagnostic } from "../../readers/reading.js";
import type { TestOutcome } from "../../sdk/suites.js";
import { absentAtBase } from "./filters.js";
import { causeOf, failedTests } from "./outcome.js";
import { replaysReport } from "./outside-report.js";
import type { Evidence } from "./result.js";

/** What differs from run to run: addresses, timings, places, ports, temporary names and quoted source. */
const VARYING =
  /0x[\da-f]+|\d[\d.]* ?(m?s|seconds)\b|((?<!["']):|line )\d+|\d{4}-\d\d-\d\d[T ][\d:.]+|\/(tmp|var\/folders)\/\S+|^\s*>?\s*\d+ ?\|.*/gim;
/** All that node:test's JUnit says of a file that did not load, and gotestsum's of such a package, whatever the cause. */
const NO_REASON = /^(test failed|FAIL\s+\S+ \[(build|setup) failed\])$/;

/** Those of these failures that the base has too: the same test, at the same code, for the same reason. */
export async function failingAtBase(evidence: Evidence, failed: readonly TestOutcome[]): Promise<Set<TestOutcome>> {
  const { entry, change, base, baseIfPossible, label } = evidence;
  const required = entry.findings === "new";
  if (entry.command === undefined || (!required && replaysReport(entry.command, change))) return new Set();
  const added = new Set(change.files.flatMap(({ path, status }) => (status === "added" ? path : [])));
  const suspects = failed.filter((test) => !added.has(fileOf(test)));
  if (suspects.length === 0) return new Set();
  const before = await (required ? base() : baseIfPossible());
  const cause = before && causeOf(before);
  if (cause !== undefined && required) throw brokenBase(entry, cause, label);
  if (before === undefined) return new Set();

  const renamed = new Set(change.files.flatMap(({ path, oldPath }) => (oldPath === undefined ? [] : [path, oldPath])));
  const comparable = (test: TestOutcome): Diagnostic => {
    const { name, group, path, line, message = "" } = test;
    const file = fileOf(test);
    // Runners name a group after its file.
    const [owner, said] = renamed.has(file) ? ["", message.replaceAll(file, "")] : [group, message];
    return { path, line, message: "", rule: [owner, name, said.replace(VARYING, "").replace(/\s+/g, " ")].join("\0") };
  };
  const now = suspects.map(comparable);
  const earlier = failedTests(before).filter(({ message = "" }) => !NO_REASON.test(message));
  const own = new Set(await absentAtBase(now, earlier.map(comparable), change));
  return new Set(suspects.filter((_, index) => !own.has(now[index] as Diagnostic)));
}

function fileOf({ inTest, path }: TestOutcome): string {
  return inTest?.path ?? path ?? "";
}
