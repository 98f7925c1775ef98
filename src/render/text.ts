import { styleText } from "node:util";
import { locationOf, type ReportedFinding, unnamedTest } from "../model/finding.js";
import type { Report, Result, Status } from "../model/report.js";
import { clip, count } from "../model/text.js";
import { byUrgency, managedLine, nextStep, tally, unownedErrors, worstFirst } from "./outline.js";
import { oneLine, plain } from "./safe-text.js";

type Style = "red" | "green" | "yellow" | "magenta" | "cyan" | "dim" | "bold";
export type Paint = (style: Style, text: string) => string;

const LOOKS: Record<Status, [mark: string, style: Style]> = {
  error: ["!", "red"],
  fail: ["✗", "red"],
  review: ["?", "magenta"],
  warn: ["▲", "yellow"],
  pass: ["✓", "green"],
  skipped: ["-", "dim"],
};
const MOST = { findings: 50, message: 2000, details: 8000 };
const SLOW_MS = 1000;

export function painter(color: boolean): Paint {
  return (style, text) => (color ? styleText(style, text, { validateStream: false }) : text);
}

/** A report for a terminal or a log. */
export function renderText(report: Report, { color = false }: { color?: boolean } = {}): string {
  const paint = painter(color);
  const { verdict, results, notices = [], pluginEvents = [] } = report;
  const width = Math.max(0, ...results.map(({ id }) => id.length));
  // The worst go last, where the terminal stops scrolling.
  const blocks = byUrgency(results.toReversed())
    .toReversed()
    .map((result) => resultText(result, width, paint));
  const remarks = [
    ...notices.map(
      (notice) =>
        `${paint("yellow", "note:")} ${plain([locationOf(notice), notice.message].filter(Boolean).join(": "))}`,
    ),
    ...pluginEvents
      .filter(
        ({ type, message = "" }) =>
          type === "plugin.error" && !report.errors.some((shown) => shown.message.endsWith(message)),
      )
      .map(({ plugin, message }) => `${paint("yellow", "note:")} ${plain(`${plugin}: ${message}`)}`),
    ...unownedErrors(report).map(({ message, fix }) => problemText(message, fix, paint)),
  ];
  const managed = managedLine(report.policy);
  const scale = [
    tally(report),
    report.changedFiles === undefined ? "" : `${count(report.changedFiles, "file")} changed`,
  ].filter(Boolean);
  const ending = [
    ...(managed ? [paint("dim", plain(managed))] : []),
    `${paint("bold", paint(LOOKS[verdict][1], verdict.toUpperCase()))}  ${nextStep(report)}${scale.length > 0 ? paint("dim", ` (${scale.join("; ")})`) : ""}`,
  ];
  return `${[blocks, remarks, ending]
    .filter((part) => part.length > 0)
    .map((part) => part.join("\n"))
    .join("\n\n")}\n`;
}

export function problemText(message: string, fix: string, paint: Paint): string {
  return `${paint("red", "error:")} ${plain(message)}\n${paint("bold", "  fix:")} ${plain(fix)}`;
}

function resultText(result: Result, width: number, paint: Paint): string {
  const { id, status, summary, details, findings, waived = [], problem, wouldBe, durationMs } = result;
  const [mark, style] = LOOKS[status];
  const quiet = status === "pass" || status === "skipped";
  const [first = "", ...rest] = plain(clip(summary, MOST.message)).split("\n");
  const asides = [
    wouldBe && `report-only: would be ${wouldBe}`,
    durationMs >= SLOW_MS && `${(durationMs / 1000).toFixed(1)} s`,
  ].filter(Boolean);
  const heading = `${paint(style, `${mark} ${status.padEnd(7)}`)} ${paint(quiet ? "dim" : "bold", id.padEnd(width))}  ${quiet ? paint("dim", first) : first}${
    asides.length > 0 ? paint("dim", ` (${asides.join(", ")})`) : ""
  }`;
  const body = [
    ...rest,
    ...worstFirst(findings)
      .slice(0, MOST.findings)
      .map((finding) => findingText(finding, status, paint)),
    ...(findings.length > MOST.findings
      ? [paint("dim", `and ${findings.length - MOST.findings} more: --format json lists them all`)]
      : []),
    ...waived
      .slice(0, MOST.findings)
      .map((finding) =>
        paint(
          "dim",
          plain(
            oneLine(
              `waived by ${finding.by} (${finding.reason}): ${locationOf(finding)} ${clip(finding.message, 200)}`,
            ),
          ),
        ),
      ),
    ...(details && !quiet ? [plain(clip(details.trimEnd(), MOST.details))] : []),
    ...(problem ? [`${paint("bold", "fix:")} ${plain(problem.fix)}`] : []),
  ];
  return [heading, ...body.map((text) => text.replace(/^(?=.)/gm, "    "))].join("\n");
}

function findingText(finding: ReportedFinding, status: Status, paint: Paint): string {
  const { message, level, rule, side } = finding;
  const location = plain(locationOf(finding).replaceAll("\n", "\\n"));
  const asides = [side === "base" && "in the base", level !== status && level, rule].filter(Boolean).join(", ");
  const about = [unnamedTest(finding), message].filter(Boolean).join(": ");
  const text = plain(clip(about, MOST.message)).replaceAll("\n", "\n  ");
  return [location && paint("cyan", location), text, asides && paint("dim", `[${plain(oneLine(asides))}]`)]
    .filter(Boolean)
    .join("  ");
}
