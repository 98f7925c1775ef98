import type { Problem } from "../model/errors.js";
import { locationOf, type ReportedFinding, unnamedTest } from "../model/finding.js";
import type { Report, Result, Status, Verdict } from "../model/report.js";
import { clip, count } from "../model/text.js";
import { byUrgency, managedLine, nextStep, tally, unownedErrors, worstFirst } from "./outline.js";
import { code, fenced, inline, table } from "./safe-markdown.js";

export interface MarkdownOptions {
  maxBytes?: number;
  /** Safe Markdown that says what to do next, in place of the general advice. */
  next?: string;
  /** Safe Markdown to put after the findings. */
  sections?: readonly string[];
  /** The address of a file of the head, less its path: `https://host/owner/repo/blob/SHA`. */
  blobUrl?: string;
  runUrl?: string;
  /** Shows each blocking finding's fingerprint, by which a maintainer can waive it. */
  fingerprints?: boolean;
}

/** How much of each part is shown. The first that fits is taken. */
const BUDGETS = [
  { results: 200, findings: 50, message: 600, details: 6000 },
  { results: 100, findings: 20, message: 400, details: 2000 },
  { results: 50, findings: 8, message: 300, details: 600 },
  { results: 20, findings: 3, message: 200, details: 0 },
  { results: 5, findings: 1, message: 120, details: 0 },
  { results: 0, findings: 0, message: 0, details: 0 },
];
type Budget = (typeof BUDGETS)[number];

const ICONS: Record<Status, string> = { error: "🚧", fail: "❌", review: "👀", warn: "⚠️", pass: "✅", skipped: "➖" };
const TITLES: Record<Verdict, string> = {
  pass: "passed",
  review: "needs a maintainer",
  fail: "failed",
  error: "could not tell",
};

/** A report for a job summary or a comment. It leads with what to do next, and says what it left out. */
export function renderMarkdown(report: Report, options: MarkdownOptions = {}): string {
  const { maxBytes = 1_000_000 } = options;
  let text = "";
  for (const budget of BUDGETS) {
    text = document(report, options, budget);
    if (Buffer.byteLength(text) <= maxBytes) break;
  }
  return text;
}

function document(report: Report, options: MarkdownOptions, budget: Budget): string {
  const { verdict, results, notices = [] } = report;
  const { next = nextStep(report), sections = [] } = options;
  const unowned = unownedErrors(report);
  const isLoud = ({ status, waived }: Result): boolean =>
    (status !== "pass" && status !== "skipped") || waived !== undefined;
  const loud = byUrgency(results.filter(isLoud));
  const quiet = byUrgency(results.filter((result) => !isLoud(result)));
  const short = (text: string): string => inline(clip(text, Math.max(budget.message, 120)));
  const parts = [
    `## ${ICONS[verdict]} Steergate: ${TITLES[verdict]}`,
    next,
    ...unowned.slice(0, budget.results).map((problem) => problemMarkdown(problem, budget)),
    ...loud.slice(0, budget.results).map((result) => resultMarkdown(result, options, budget)),
    leftOut(Math.max(loud.length - budget.results, 0) + Math.max(unowned.length - budget.results, 0), "result"),
    ...notices
      .slice(0, budget.findings)
      .map((notice) => `> ℹ️ ${notice.path ? `${code(locationOf(notice))} ` : ""}${short(notice.message)}`),
    leftOut(notices.length - budget.findings, "notice"),
    quiet.length > 0 && quiet.length <= budget.results
      ? folded(
          tally({ ...report, results: quiet }),
          table([
            ["Check", "Result"],
            ...quiet.map(({ id, status, summary }) => [`${ICONS[status]} ${code(id)}`, inline(clip(summary, 160))]),
          ]),
        )
      : "",
    ...sections,
    footer(report, options),
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}

function problemMarkdown({ message, fix }: Problem, budget: Budget): string {
  return `### ${ICONS.error} Error\n\n${prose(message, budget.message * 3)}\n\n**Fix:** ${prose(fix, 600)}`;
}

/** One line of text, in which the `code spans` of our own messages survive. */
function prose(text: string, limit: number): string {
  const pieces = clip(text, limit).split(/`([^`\n]+)`/);
  const spaced = (piece: string): string =>
    `${/^\s/.test(piece) ? " " : ""}${inline(piece)}${/\S\s+$/.test(piece) ? " " : ""}`;
  return pieces
    .map((piece, index) => (index % 2 === 1 ? code(piece) : spaced(piece)))
    .join("")
    .trim();
}

function resultMarkdown(result: Result, options: MarkdownOptions, budget: Budget): string {
  const { id, status, summary, details, findings, waived = [], problem, wouldBe, managed } = result;
  const tags = [wouldBe ? `report-only, would be ${wouldBe}` : status, managed && "managed"].filter(Boolean).join(", ");
  const rows = [
    ...worstFirst(findings)
      .slice(0, budget.findings)
      .map((finding) => findingMarkdown(finding, status, options, budget)),
    ...waived
      .slice(0, budget.findings)
      .map(
        (finding) =>
          `- Accepted by ${code(finding.by)} (${inline(clip(finding.reason, 200))}): ${place(finding, options)}${prose(finding.message, 160)}`,
      ),
  ];
  const output = details?.trim() && budget.details > 0 ? fenced(clip(details, budget.details)) : "";
  const body = [
    prose(summary, budget.message * 3),
    rows.join("\n"),
    leftOut(Math.max(findings.length - budget.findings, 0) + Math.max(waived.length - budget.findings, 0), "finding"),
    output && findings.length > 0 ? folded("Output", output) : output,
    problem ? `**Fix:** ${prose(problem.fix, 600)}` : "",
  ].filter(Boolean);
  return [`### ${ICONS[status]} ${code(id)} (${tags})`, ...body].join("\n\n");
}

function findingMarkdown(finding: ReportedFinding, status: Status, options: MarkdownOptions, budget: Budget): string {
  const { message, level, fingerprint } = finding;
  const test = unnamedTest(finding);
  const name = test === undefined ? "" : `**${inline(clip(test, 160))}**: `;
  const asides = [level !== status && level, options.fingerprints && level !== "warn" && code(fingerprint)].filter(
    Boolean,
  );
  return `- ${place(finding, options)}${name}${prose(message, budget.message)}${asides.length > 0 ? ` <sub>${asides.join(" ")}</sub>` : ""}`;
}

function place(finding: ReportedFinding, { blobUrl }: MarkdownOptions): string {
  const { path, line, side } = finding;
  if (path === undefined) return "";
  const label = code(clip(locationOf(finding), 300));
  if (side === "base") return `${label} (removed) `;
  if (blobUrl === undefined || path.length > 300) return `${label} `;
  const address = Buffer.from(path)
    .toString()
    .split("/")
    .map(encodeURIComponent)
    .join("/")
    .replace(/[()]/g, (bracket) => (bracket === "(" ? "%28" : "%29"));
  return `[${label}](${blobUrl}/${address}${line === undefined ? "" : `#L${line}`}) `;
}

function leftOut(amount: number, what: string): string {
  return amount > 0
    ? `_${count(amount, `more ${what} is`, `more ${what}s are`)} left out here. The JSON report has them all._`
    : "";
}

export function folded(title: string, body: string): string {
  return `<details><summary>${title}</summary>\n\n${body}\n\n</details>`;
}

function footer({ head, base, policy, changedFiles }: Report, { runUrl }: MarkdownOptions): string {
  const managed = managedLine(policy);
  const link = policy?.policyUrl?.match(/^https?:\/\/[\w./~%#?=&+:-]+$/)?.[0];
  const facts = [
    [head, base].flatMap((commit) => (commit ? code(commit.slice(0, 7)) : [])).join(" against "),
    changedFiles !== undefined && `${count(changedFiles, "file")} changed`,
    managed && (link ? `[${inline(clip(managed, 300))}](${link})` : inline(clip(managed, 300))),
    runUrl && `[Run log](${runUrl})`,
  ].filter(Boolean);
  return facts.length > 0 ? `<sub>${facts.join(" · ")}</sub>` : "";
}
