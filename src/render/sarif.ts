import { VERSION } from "../installation.js";
import type { ReportedFinding } from "../model/finding.js";
import type { Report, WaivedFinding } from "../model/report.js";
import { renderJson } from "./json.js";
import { findingsOf } from "./outline.js";

const SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json";
const LEVELS = { fail: "error", review: "error", warn: "warning" } as const;

/** One SARIF 2.1 run. Waived findings are suppressed results, and errors are the invocation's notifications. */
export function renderSarif(report: Report): string {
  const rules = new Map<string, { index: number; validator: string }>();
  const results = report.results.flatMap((result) =>
    [...findingsOf(result), ...(result.waived ?? [])].map((finding) => {
      const ruleId = finding.rule === undefined ? result.id : `${result.id}/${finding.rule}`;
      const rule = rules.get(ruleId) ?? { index: rules.size, validator: result.id };
      rules.set(ruleId, rule);
      return { ruleId, ruleIndex: rule.index, ...resultOf(finding) };
    }),
  );
  const notifications = report.errors.map(({ code, message, fix }) => ({
    level: "error",
    descriptor: { id: code },
    message: { text: `${message}\n${fix}` },
  }));
  const descriptors = [...rules].map(([id, { validator }]) => ({
    id,
    shortDescription: { text: id },
    properties: { validator },
  }));
  const run = {
    tool: { driver: { name: "Steergate", version: VERSION, rules: descriptors } },
    invocations: [{ executionSuccessful: report.verdict !== "error", toolExecutionNotifications: notifications }],
    columnKind: "utf16CodeUnits",
    results,
    properties: { verdict: report.verdict, base: report.base, head: report.head },
  };
  return renderJson({ $schema: SCHEMA, version: "2.1.0", runs: [run] }, 0);
}

function resultOf(finding: ReportedFinding | WaivedFinding): object {
  const { message, level, path, side, column, suggestion, fingerprint } = finding;
  const line = side === "base" ? undefined : finding.line;
  const endLine = line === undefined ? undefined : Math.max(finding.endLine ?? line, line);
  const artifactLocation = path === undefined ? undefined : { uri: uriOf(path), uriBaseId: "%SRCROOT%" };
  const region = line === undefined ? undefined : { startLine: line, endLine, startColumn: column };
  const replacement = {
    deletedRegion:
      suggestion === ""
        ? { startLine: line, startColumn: 1, endLine: (endLine ?? 0) + 1, endColumn: 1 }
        : { startLine: line, endLine },
    insertedContent: { text: suggestion },
  };
  return {
    level: LEVELS[level],
    message: { text: message },
    locations: artifactLocation && [{ physicalLocation: { artifactLocation, region } }],
    partialFingerprints: { "steergate/v1": fingerprint },
    fixes:
      artifactLocation && region && suggestion !== undefined
        ? [{ artifactChanges: [{ artifactLocation, replacements: [replacement] }] }]
        : undefined,
    suppressions:
      "by" in finding
        ? [{ kind: "external", status: "accepted", justification: `${finding.by}: ${finding.reason}` }]
        : undefined,
    properties: { level },
  };
}

function uriOf(path: string): string {
  // A lone surrogate has no encoding.
  return path
    .replace(/\p{Cs}/gu, "\uFFFD")
    .split("/")
    .map(encodeURIComponent)
    .join("/");
}
