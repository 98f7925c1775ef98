import type { Change } from "../../model/change.js";
import { brokenBase } from "../../model/errors.js";
import type { Finding } from "../../model/finding.js";
import type { ValidatorResult } from "../../model/report.js";
import { count } from "../../model/text.js";
import { FixableText } from "../../readers/fixes.js";
import type { Diagnostic } from "../../readers/reading.js";
import { absentAtBase, inChange } from "./filters.js";
import { type Outcome, whyNotWhole } from "./outcome.js";
import { type Evidence, exitResult } from "./result.js";

const UNEXPLAINED = ", and no finding says why";
const WHERE = {
  all: { kept: "", others: "" },
  "changed-files": { kept: " in changed files", others: "in other files" },
  "added-lines": { kept: " on added lines", others: "on other lines" },
  new: { kept: " that the base does not have", others: "that the base has too" },
};

const isError = ({ level }: Diagnostic): boolean => level === undefined;

export async function lintResult(evidence: Evidence): Promise<ValidatorResult> {
  const { entry, change, head, label } = evidence;
  const { findings: mode = "all" } = entry;
  const all = head.diagnostics;
  if (all.length === 0) return exitResult(evidence, UNEXPLAINED);

  const base = mode === "new" ? await wholeBase(evidence) : undefined;
  const kept =
    mode === "all"
      ? all
      : mode === "new"
        ? await absentAtBase(all, base?.diagnostics ?? [], change)
        : await inChange(all, change, mode);
  const failsOnWarnings = head.exitCode !== 0 && !all.some(isError);
  if (failsOnWarnings && !warningsExplain(evidence, kept, base)) return exitResult(evidence, UNEXPLAINED);

  const findings = await withSuggestions(kept, change);
  if (failsOnWarnings) for (const finding of findings) finding.level = undefined;
  const errors = findings.filter(isError).length;
  const tally = [
    errors > 0 && count(errors, "problem"),
    findings.length > errors && count(findings.length - errors, "warning"),
  ];
  const found = `${label} found ${tally.filter(Boolean).join(" and ") || "no problems"}${WHERE[mode].kept}.`;
  const left = all.length - kept.length;
  return {
    passed: errors === 0,
    summary: left === 0 ? found : `${found} Left out: ${left} ${WHERE[mode].others}.`,
    details: (errors > 0 && entry.format === "text" && head.excerpt) || undefined,
    findings,
  };
}

async function wholeBase({ base, entry, label }: Evidence): Promise<Outcome> {
  const outcome = await base();
  const cause = whyNotWhole(outcome);
  if (cause !== undefined) throw brokenBase(entry, cause, label);
  return outcome;
}

/**
 * A linter may fail on warnings, as with `--max-warnings 0`. A build, though, may print an old warning
 * and then fail for a reason that no form of `text` knows, which the warning must not excuse.
 */
function warningsExplain({ entry, head }: Evidence, kept: readonly Diagnostic[], base: Outcome | undefined): boolean {
  if (kept.length > 0 || base?.exitCode === head.exitCode) return true;
  return base === undefined && (entry.format !== "text" || (entry.pattern !== undefined && head.exitCode === 1));
}

async function withSuggestions(diagnostics: readonly Diagnostic[], change: Change): Promise<Finding[]> {
  const paths = new Set(diagnostics.flatMap(({ path, fix }) => (fix && path) || []));
  const reads = [...paths].map(
    async (path) => [path, new FixableText((await change.read("head", path)) ?? "")] as const,
  );
  const texts = new Map<string | undefined, FixableText>(await Promise.all(reads));
  return diagnostics.map(({ fix, fatal: _, ...finding }) => {
    const suggested = fix && finding.line && texts.get(finding.path)?.suggest(fix, finding.line);
    if (!suggested) return finding;
    return { ...finding, ...suggested, endLine: suggested.endLine === finding.line ? undefined : suggested.endLine };
  });
}
