import { expect, test } from "vitest";
import { errorReport } from "../../src/model/report.js";
import { annotationsOf, forTheLog, overflowsLog } from "../../src/render/annotations.js";

const result = (id: string, findings: object[], status = "fail") => ({
  id,
  status,
  summary: `Summary of ${id}`,
  findings: findings.map((finding) => ({ level: "fail", message: "Wrong", ...finding })),
});
const annotate = (...results) => annotationsOf({ ...errorReport([]), results });

test.each([
  [
    { line: 3, column: 2 },
    { level: "failure", line: 3, endLine: 3, column: 2 },
  ],
  [
    { line: 3, endLine: 5, column: 2 },
    { line: 3, endLine: 5, column: undefined },
  ],
  [
    { line: 3, endLine: 1 },
    { line: 3, endLine: 3 },
  ],
  [
    { level: "warn", rule: "r" },
    { level: "warning", title: "a:b (r)" },
  ],
  [{ level: "review" }, { level: "failure", title: expect.stringContaining("maintainer") }],
  [{ message: "\u001B[31mred\n::error::x" }, { message: "red\n: :error::x" }],
])("%j", (finding, annotation) => {
  expect(annotate(result("a:b", [{ path: "a.ts", ...finding }]))).toMatchObject([{ path: "a.ts", ...annotation }]);
});

test("a removed line is shown on its file", () => {
  expect(annotate(result("a:b", [{ path: "a.ts", line: 9, side: "base" }]))[0]).not.toHaveProperty("line");
});

test("a failure with no findings is shown by its summary, and long text is cut to GitHub's limits", () => {
  const [bare, long] = annotate(
    result("a:b", []),
    result("c:d", [], "pass"),
    result("e:f", [{ message: "m".repeat(9000), rule: "r".repeat(999) }]),
  );
  expect(bare.message).toBe("Summary of a:b");
  expect([long.message.length, long.title.length]).toEqual([4096, 255]);
});

test("a noisy validator leaves room in the log for the others", () => {
  const all = annotate(
    result("a:noisy", Array(50).fill({})),
    result("b:quiet", [{}]),
    result("c:mild", [{ level: "warn" }]),
  );
  expect(overflowsLog(all)).toBe(true);
  expect(forTheLog(all)).toHaveLength(11);
  expect(new Set(forTheLog(all).map(({ title }) => title))).toEqual(new Set(["a:noisy", "b:quiet", "c:mild"]));
});
