import { type Attempt, activeHandoff, type Handoff, type History, steerCount } from "../model/history.js";
import type { Report, Verdict } from "../model/report.js";
import { clip } from "../model/text.js";
import { folded, renderMarkdown } from "./markdown.js";
import { code, inline, table } from "./safe-markdown.js";

export interface StatusView {
  report: Report;
  history: History;
  /** Safe Markdown. */
  next?: string;
  /** Set on an agent's pull request. */
  budget?: { cap: number; cost?: number };
  waiversBy?: "non-author" | "writer";
  blobUrl?: string;
  runUrl?: string;
  maxBytes: number;
}

const VERDICT_WORDS: Record<Verdict, string> = {
  pass: "✅ pass",
  review: "👀 review",
  fail: "❌ fail",
  error: "🚧 error",
};
const SHOWN_ATTEMPTS = 6;

/** The part of the status comment that people read. */
export function renderStatus(view: StatusView): string {
  const { report, history, next, blobUrl, runUrl, maxBytes } = view;
  const sections = [attemptsTable(history), budgetLine(view), decisions(history), commandHelp(view)];
  return renderMarkdown(report, {
    maxBytes,
    next,
    blobUrl,
    runUrl,
    fingerprints: true,
    sections: sections.flatMap((section) => section || []),
  });
}

function attemptsTable({ attempts, steers }: History): string | undefined {
  if (attempts.length < 2 && steers.length === 0) return undefined;
  const row = (attempt: Attempt): string[] => {
    const { head, verdict, blocking, fixed, stillFailing, evaded } = attempt;
    const changes = [
      fixed && `${fixed} fixed`,
      stillFailing && `${stillFailing} still failing`,
      evaded && `**${evaded} evaded**`,
    ];
    const numbers = steers.filter((steer) => steer.head === head).map(({ number }) => number);
    return [
      numbers.join(", ") || "–",
      code(head.slice(0, 7)),
      VERDICT_WORDS[verdict],
      blocking.map((id) => code(clip(id, 60))).join("<br>"),
      changes.filter(Boolean).join(", "),
    ];
  };
  const header = ["Attempt", "Commit", "Verdict", "Blocked by", "Earlier failures"];
  return `### Attempts\n\n${table([header, ...attempts.slice(-SHOWN_ATTEMPTS).map(row)])}`;
}

function budgetLine({ history, budget }: StatusView): string | undefined {
  if (!budget) return undefined;
  const limit = budget.cost;
  const spent = history.steers.at(-1)?.spent ?? 0;
  const cost = limit === undefined ? "" : ` Estimated cost: ${spent} of ${limit}.`;
  return `${Math.max(budget.cap - steerCount(history), 0)} of ${budget.cap} attempts left.${cost}`;
}

function decisions({ notes }: History): string {
  return notes
    .map(({ by, accepted, text }) =>
      accepted ? `- ${code(by)} ${inline(text)}` : `- A command by ${code(by)} was refused: ${inline(text)}.`,
    )
    .join("\n");
}

function commandHelp({ report, history, budget, waiversBy }: StatusView): string | undefined {
  if (history.shown.length === 0 || report.results.length === 0 || waiversBy === undefined) return undefined;
  const who = waiversBy === "writer" ? "A person with write access" : "A person with write access, not the author,";
  const rows = [
    [
      "`/steergate waive ID REASON`",
      "Accepts that check's findings as shown here. A fingerprint or a `path:line` picks one",
    ],
    ...(report.results.some(({ status }) => status === "review")
      ? [["An approving review", "Accepts the findings that need review, for this commit"]]
      : []),
    ...(budget
      ? [
          ["`/steergate retry`", "Sends the agent one more attempt"],
          ["`/steergate pause`, `/steergate resume`", "Stops and restarts steering"],
        ]
      : []),
  ];
  return folded("For maintainers", `${who} can answer with:\n\n${table([["Answer", "Effect"], ...rows])}`);
}

export function handoffLine(history: History): string | undefined {
  const handoff = activeHandoff(history);
  return handoff && `**A person must take over.** ${inline(handoff.why)}`;
}

/** It mentions no agent, so that it wakes none. */
export function renderHandoff({ why }: Handoff): string {
  return [
    "## 🙋 Steergate: a person must take over",
    inline(why),
    "The agent gets no more steers, and the gate still judges each push. The status comment shows what blocks. " +
      "Fix it, close the pull request, or comment `/steergate retry` for one more attempt.",
  ].join("\n\n");
}
