import { expect, test } from "vitest";
import { runValidator, testValidator } from "../../../src/testing/index.js";
import patterns from "../../../validators/contract/patterns.js";

const forbid = ["debugger"];

testValidator(test, patterns, [
  {
    name: "finds a plain pattern only where it was added",
    options: { forbid: ["\\bx\\b"] },
    before: { a: "x\n" },
    after: { a: "y\n", b: "xy\nx\r\n" },
    findings: [{ path: "b", line: 2 }],
  },
  {
    name: "reports added lines only",
    options: { forbid },
    before: { a: "debugger\n" },
    after: { a: "debugger\nok\ndebugger;\n" },
    findings: [{ path: "a", line: 3 }],
  },
  {
    name: "anchors at each line, whatever its ending",
    options: { forbid: ["^x$"] },
    after: { a: "y\r\nx\r\nxx\r\n" },
    findings: [{ line: 2 }],
  },
  {
    name: "uses the policy's message",
    options: { forbid: [{ pattern: "var ", message: "Use const." }] },
    after: { a: "var x\n" },
    findings: [{ message: "Use const." }],
  },
  {
    name: "can ignore case",
    options: { forbid, ignoreCase: true },
    after: { a: "DEBUGGER\n" },
    findings: [{ line: 1 }],
  },
  {
    name: "reads (?i) and Unicode classes",
    options: { forbid: ["(?i)todo", "^\\p{Lu}$", "/components/ui"] },
    after: { a: "ToDo\nÉ\né\n" },
    findings: [{ line: 1 }, { line: 2 }],
  },
  {
    name: "finds a required pattern in any file",
    options: { require: ["^## "] },
    after: { a: "x\n", b: "## New\n" },
    findings: [],
  },
  {
    name: "does not count an old line as required",
    options: { require: ["^## "] },
    before: { a: "## Old\n" },
    after: { a: "## Old\nx\n" },
    findings: [{ message: /required pattern/ }],
  },
  { name: "misses a required pattern in an empty change", options: { require: ["x"] }, findings: [{ rule: "x" }] },
]);

test("stops a runaway pattern and names it", async () => {
  const run = runValidator(patterns, { options: { forbid: ["^(a+)+$"] }, after: { "a.txt": `${"a".repeat(60)}!\n` } });
  await expect(run).rejects.toMatchObject({ code: "runaway-pattern", message: expect.stringContaining("a.txt") });
});

test.each([{ forbid: ["("] }, {}, { forbidden: ["x"] }])("refuses the options %j", async (options) => {
  await expect(runValidator(patterns, { options })).rejects.toMatchObject({ code: "bad-options" });
});

test.each([
  ["(", "Unterminated group"],
  ["/todo/i", "without slashes"],
  ["[[:digit:]]+", "no classes"],
])("says what is wrong with the pattern %s", async (pattern, cause) => {
  for (const rule of [pattern, { pattern }])
    await expect(runValidator(patterns, { options: { forbid: [rule] } })).rejects.toThrow(cause);
});
