import type { ValidatorResult } from "../../model/report.js";
import { count } from "../../model/text.js";
import type { Coverage } from "../../sdk/suites.js";
import type { Outcome } from "./outcome.js";
import { type Evidence, exitResult } from "./result.js";

/** Coverage alone blocks nothing: regression:diff-coverage judges it. */
export function coverageResult(evidence: Evidence): ValidatorResult {
  if (evidence.head.exitCode !== 0) return exitResult(evidence);
  const hits = [...mergedCoverage(evidence.head).values()].flatMap((lines) => [...lines.values()]);
  const run = hits.filter((times) => times > 0).length;
  return { passed: true, summary: `${evidence.label}: tests run ${run} of ${count(hits.length, "line")}.` };
}

/** A line has run if any report, or any copy of a template, says so. */
export function mergedCoverage({ coverage }: Outcome): Coverage["files"] {
  const files = new Map<string, Map<number, number>>();
  for (const [path, hits] of coverage) {
    const lines = files.get(path) ?? new Map<number, number>();
    files.set(path, lines);
    for (const [line, count] of hits) lines.set(line, Math.max(lines.get(line) ?? 0, count));
  }
  return files;
}
