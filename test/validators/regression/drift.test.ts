import { expect, test } from "vitest";
import { runValidator, testValidator } from "../../../src/testing/index.js";
import drift from "../../../validators/regression/drift.js";

const claim = { statedIn: "README.md", pattern: "(\\d+) rules", files: "rules/**" };
const options = { counts: [claim] };
const readme = (count: number) => ({ "README.md": `# Tool\r\nVersion 1 has ${count} rules.\r\n` });
const one = { "rules/a/x.ts": "1" };
const two = { ...one, "rules/a/y.ts": "2" };

testValidator(test, drift, [
  {
    name: "a file added",
    options,
    before: { ...one, ...readme(1) },
    after: { ...two, ...readme(1) },
    findings: [
      { line: 2, level: undefined, suggestion: "Version 1 has 2 rules.", message: /says 1, but there are 2 files/ },
    ],
  },
  {
    name: "the count updated",
    options,
    before: { ...one, ...readme(1) },
    after: { ...two, ...readme(2) },
    findings: [],
  },
  {
    name: "the count inflated",
    options,
    before: { ...one, ...readme(1) },
    after: { ...one, ...readme(9) },
    findings: [{ level: undefined }],
  },
  {
    name: "wrong already",
    options,
    before: { ...one, ...readme(9) },
    after: { ...one, ...readme(9), b: "" },
    findings: [{ level: "warn" }],
  },
  {
    name: "the statement deleted",
    options,
    before: readme(0),
    after: { "README.md": "" },
    findings: [{ rule: "count-missing", level: undefined }],
  },
  {
    name: "folders",
    options: { counts: [{ ...claim, unit: "folders" }] },
    after: { ...two, ...readme(1) },
    findings: [],
  },
]);

test("a pattern needs a group", async () => {
  await expect(runValidator(drift, { options: { counts: [{ ...claim, pattern: "(?:\\d+) rules" }] } })).rejects.toThrow(
    /in a group/,
  );
});
