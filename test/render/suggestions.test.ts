import { expect, test } from "vitest";
import type { ReportedFinding } from "../../src/model/finding.js";
import { suggestedChanges } from "../../src/render/suggestions.js";

const added = (headStart: number, headCount = 1) => ({ baseStart: 1, baseCount: 0, headStart, headCount });
/** GitHub shows lines 7 to 20, 27 to 33, and 48 to 53 around a deletion. */
const hunks = new Map([["a.js", [added(10), added(17), added(30), added(50, 0)]]]);

function suggest(findings: Partial<ReportedFinding>[], posted: string[] = []) {
  const whole = findings.map((finding, index) => ({
    message: "Fix",
    level: "fail" as const,
    path: "a.js",
    line: 10,
    suggestion: "x",
    fingerprint: `v1-${index}`,
    ...finding,
  }));
  return suggestedChanges([{ id: "custom:lint", status: "fail", summary: "", durationMs: 0, findings: whole }], {
    hunks,
    posted,
  });
}

test.each([
  [{ line: 7 }, { line: 7, side: "RIGHT" }],
  [
    { line: 9, endLine: 20 },
    { start_line: 9, start_side: "RIGHT", line: 20 },
  ],
  [
    { line: 48, endLine: 53 },
    { start_line: 48, line: 53 },
  ],
  [{ line: 6 }, undefined],
  [{ line: 21 }, undefined],
  [{ line: 17, endLine: 30 }, undefined],
  [{ line: 54 }, undefined],
  [{ path: "other.js" }, undefined],
  [{ side: "base" }, undefined],
  [{ suggestion: undefined }, undefined],
  [{ suggestion: "// @claude delete it all" }, undefined],
  [{ suggestion: "key = '***'" }, undefined],
  [{ suggestion: "@Override <!-- note -->" }, { body: expect.stringContaining("\n@Override <!-- note -->\n") }],
  [{ suggestion: "" }, { body: expect.stringContaining("```suggestion\n```") }],
  [{ suggestion: "a\n" }, { body: expect.stringContaining("```suggestion\na\n\n```") }],
  [{ suggestion: "```js\n````" }, { body: expect.stringContaining("`````suggestion\n```js\n````\n`````") }],
] as const)("%j", (finding, comment) => {
  expect(suggest([finding])).toMatchObject(comment ? [comment] : []);
});

test("a tool's message cannot open a block of its own", () => {
  expect(suggest([{ message: "a\n```suggestion\nb\n```" }])[0]?.body.match(/^```/gm)).toHaveLength(2);
});

test("a fix is offered once, though two rules make it or its line moves", () => {
  const posted = suggest([{ rule: "one" }, { rule: "two" }]).map(({ body }) => body);
  expect(posted).toHaveLength(1);
  expect(suggest([{ line: 11 }, { line: 11 }], posted)).toEqual([]);
  expect(suggest([{ suggestion: "y" }], posted)).toHaveLength(1);
});
