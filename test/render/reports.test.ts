import fc from "fast-check";
import type { Nodes } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { describe, expect, test } from "vitest";
import type { Report, Result } from "../../src/model/report.js";
import { renderJson } from "../../src/render/json.js";
import { renderMarkdown } from "../../src/render/markdown.js";
import { renderText } from "../../src/render/text.js";

const finding = (message: string, path = "src/a (1).ts") => ({
  message,
  path,
  line: 3,
  level: "fail" as const,
  fingerprint: "v1-0",
});
const failing = (id: string, rest: Partial<Result>): Result => ({
  id,
  status: "fail",
  summary: "It failed.",
  findings: [],
  durationMs: 1,
  ...rest,
});
const reportOf = (results: Result[], rest: Partial<Report> = {}): Report => ({
  version: 1,
  verdict: "fail",
  base: "a".repeat(40),
  head: "b".repeat(40),
  results,
  errors: [],
  ...rest,
});

/** The same text in every field that a change, a tool or a person can write. */
function saturated(text: string) {
  const problem = { code: "x", message: text, fix: text };
  const flagged = { ...finding(text, text), rule: text, test: text };
  return reportOf(
    [
      failing("custom:a", {
        summary: text,
        details: text,
        findings: [flagged],
        waived: [{ ...flagged, by: text, reason: text }],
        problem,
      }),
    ],
    {
      errors: [{ ...problem, message: `other ${text}` }],
      notices: [{ code: "x", message: text, path: text }],
      policy: { digest: "", managedBy: text, policyVersion: text, policyUrl: text },
    },
  );
}

const hostile = fc
  .array(
    fc.constantFrom(
      "\n",
      "\r",
      " ",
      "`",
      "```",
      "::error::x",
      "##[group]",
      "@copilot",
      "<!-- steergate",
      "/steergate waive",
      "\u001B[2J",
      "\u202E",
      "<img src=x>",
      "[a](b)",
      "|",
      "# ",
    ),
    { maxLength: 8 },
  )
  .map((parts) => `${parts.join("")}x`);

/** The kinds of node in a document, in order, but for its words. */
function markupIn(node: Nodes): string[] {
  if (node.type === "text" || node.type === "inlineCode") return [];
  return [node.type, ...("children" in node ? node.children.flatMap(markupIn) : [])];
}
const seeded = { seed: 11, numRuns: 300 };

describe("untrusted text stays text", () => {
  test("in a terminal or a log", () => {
    fc.assert(
      fc.property(hostile, (text) => {
        for (const output of [renderText(saturated(text)), renderJson(saturated(text))]) {
          expect(output).not.toMatch(/^\s*::|##\[|\r|\u202E/m);
          expect(output).not.toContain("\u001B");
        }
        expect(JSON.parse(renderJson(saturated(text)))).toEqual(saturated(text));
      }),
      seeded,
    );
  });

  test("in Markdown", () => {
    fc.assert(
      fc.property(hostile, (text) => {
        const output = renderMarkdown(saturated(text));
        expect(output).not.toMatch(/@copilot|<!--|(?<![\w./-])\/steergate|\u202E/);
        expect(markupIn(fromMarkdown(output))).toEqual(markupIn(fromMarkdown(renderMarkdown(saturated("plain")))));
      }),
      seeded,
    );
  });
});

describe("Markdown", () => {
  test("leads with what to do, puts the worst first and links each finding", () => {
    const results = [
      failing("custom:fine", { status: "pass" }),
      failing("custom:warns", { status: "warn" }),
      failing("custom:a", { findings: [finding("Run `npm test`.")] }),
    ];
    const text = renderMarkdown(reportOf(results), { blobUrl: "https://example.invalid/blob/b" });
    expect(text.split("\n\n").slice(0, 3)).toEqual([
      "## ❌ Steergate: failed",
      "Fix the failing check, then run the gate again.",
      "### ❌ `custom:a` (fail)",
    ]);
    expect(text).toContain(
      "- [`src/a (1).ts:3`](https://example.invalid/blob/b/src/a%20%281%29.ts#L3) Run `npm test`.",
    );
  });

  test.each([60_000, 5000, 400])("fits %i bytes and says what it left out", (maxBytes) => {
    const findings = Array.from({ length: 2000 }, (_, index) => finding(`${index} ${"語".repeat(900)}`));
    const results = Array.from({ length: 40 }, (_, index) =>
      failing(`custom:c${index}`, { findings, details: "x".repeat(100_000) }),
    );
    const text = renderMarkdown(reportOf(results), { maxBytes });
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(maxBytes);
    expect(text).toMatch(/\d+ more \w+ are left out/);
  });
});

test("a terminal gets path:line findings, and colour only when asked", () => {
  const report = reportOf([failing("custom:a", { findings: [finding("Wrong.")] })]);
  expect(renderText(report)).toContain("    src/a (1).ts:3  Wrong.");
  expect(renderText(report)).not.toContain("\u001B");
  expect(renderText(report, { color: true })).toContain("\u001B[31m");
});
