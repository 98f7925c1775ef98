import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import addFormats from "ajv-formats";
import { expect, test } from "vitest";
import type { Report } from "../../src/model/report.js";
import { FixableText } from "../../src/readers/fixes.js";
import { renderJunit } from "../../src/render/junit.js";
import { renderSarif } from "../../src/render/sarif.js";
import { read } from "../readers/read.js";

const SCHEMA = join(import.meta.dirname, "../../../shared/samples/reports/schema/sarif-2.1.0.json");
const PATH = "src/a b#1.js";
const AWKWARD = '</failure> ]]> & "q" \u0000 \uD800 \u001B[31mred';
const finding = { level: "fail", fingerprint: "v1-a", path: PATH } as const;
const result = { summary: "Summary", findings: [], durationMs: 1500 };

const report: Report = {
  version: 1,
  verdict: "fail",
  base: "b",
  head: "h",
  errors: [],
  results: [
    {
      ...result,
      id: "custom:lint",
      status: "fail",
      findings: [
        { ...finding, line: 2, column: 3, rule: "semi", message: AWKWARD, suggestion: "two;" },
        { ...finding, line: 1, message: "Remove", level: "warn", suggestion: "" },
        { ...finding, line: 9, side: "base", message: "Removed", level: "review" },
      ],
      waived: [{ ...finding, message: "Waived", by: "maintainer", reason: "Agreed" }],
    },
    { ...result, id: "custom:build", status: "fail", details: "Output" },
    { ...result, id: "custom:fine", status: "pass" },
    { ...result, id: "custom:idle", status: "skipped", skipReason: "No paths" },
  ],
};
const errored: Report = {
  ...report,
  verdict: "error",
  errors: [{ code: "bad-policy", message: "Typo", fix: "Mend it." }],
};

test("SARIF reads back as the same findings and fixes", async () => {
  const { diagnostics = [] } = await read("sarif", renderSarif(report));
  expect(diagnostics).toMatchObject([
    { path: PATH, line: 2, column: 3, rule: "custom:lint/semi", message: AWKWARD, level: undefined },
    { line: 1, level: "warn" },
    { path: PATH, line: undefined },
    { path: undefined, rule: "custom:build", message: "Summary\nOutput" },
  ]);
  const suggestions = diagnostics
    .slice(0, 2)
    .map(({ fix = [], line = 0 }) => new FixableText("one\ntwo\n").suggest(fix, line)?.suggestion);
  expect(suggestions).toEqual(["two;", ""]);
});

test("SARIF of an error does not read as clean", async () => {
  await expect(read("sarif", renderSarif(errored))).rejects.toThrow(/Typo/);
});

test.skipIf(!existsSync(SCHEMA))("SARIF is valid against its schema", () => {
  const ajv = addFormats(new Ajv({ strict: false, unicodeRegExp: false }));
  const validate = ajv.compile(JSON.parse(readFileSync(SCHEMA, "utf8")));
  for (const sample of [report, errored, { ...errored, results: [] }]) {
    validate(JSON.parse(renderSarif(sample)));
    expect(validate.errors).toBeNull();
  }
});

test("JUnit has a case for each validator and each general error, and text stays text", async () => {
  const xml = renderJunit(errored);
  const { tests = [] } = await read("junit", xml);
  expect(tests.map(({ name, status }) => `${status} ${name}`)).toEqual([
    "failed custom:lint",
    "failed custom:build",
    "passed custom:fine",
    "skipped custom:idle",
    "failed bad-policy",
  ]);
  expect(tests[0]?.message).toContain(`${PATH}:2:3: fail: </failure> ]]> & "q" \\u0000 \uFFFD red`);
  expect(xml).toContain('tests="5" failures="2" errors="1" skipped="1"');
});
