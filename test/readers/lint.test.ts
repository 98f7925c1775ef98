import { describe, expect, test } from "vitest";
import { FixableText } from "../../src/readers/fixes.js";
import { read } from "./read.js";

const found = async (...args: Parameters<typeof read>) => (await read(...args)).diagnostics ?? [];
const sarif = (run: object) => ({ version: "2.1.0", runs: [{ tool: { driver: { name: "t" } }, results: [], ...run }] });
const at = (artifactLocation: object, region?: object) => [{ physicalLocation: { artifactLocation, region } }];
const said = (text: string, rest: object = {}) => ({ message: { text }, ...rest });

describe("sarif", () => {
  test("joins URI bases, follows artifact indexes and survives a cycle", async () => {
    const originalUriBaseIds = {
      SRC: { uri: "my%20src", uriBaseId: "ROOT" },
      ROOT: { uri: "file:///ci/" },
      A: { uriBaseId: "A" },
    };
    const places = [{ uri: "a.c", uriBaseId: "SRC" }, { index: 0 }, { uri: "c.c", uriBaseId: "A" }];
    const results = places.map((place) => said("m", { locations: at(place) }));
    const diagnostics = await found(
      "sarif",
      sarif({ originalUriBaseIds, artifacts: [{ location: { uri: "b%23.c" } }], results }),
    );
    expect(diagnostics.map(({ path }) => path)).toEqual(["file:///ci/my%20src/a.c", "b#.c", "c.c"]);
  });

  test("takes level and message from the rule, in the driver or an extension", async () => {
    const rule = {
      id: "R1",
      defaultConfiguration: { level: "error" },
      messageStrings: { m: { text: "{{{0}}} is {1}" } },
    };
    const tool = { driver: { rules: [{ id: "R0" }] }, extensions: [{ rules: [rule] }] };
    const results = [
      { rule: { index: 0, toolComponent: { index: 0 } }, message: { id: "m", arguments: ["x", "{0}"] } },
      said("by id", { ruleId: "R1" }),
      said("lowered", { ruleId: "R1", level: "note" }),
      said("default", { ruleIndex: 0 }),
    ];
    expect(
      (await found("sarif", sarif({ tool, results }))).map(({ rule, level, message }) => [rule, level, message]),
    ).toEqual([
      ["R1", undefined, "{x} is {0}"],
      ["R1", undefined, "by id"],
      ["R1", "warn", "lowered"],
      ["R0", "warn", "default"],
    ]);
  });

  test("leaves out what is suppressed, absent or passed", async () => {
    const results = [
      said("in source", { suppressions: [{ kind: "inSource" }] }),
      said("rejected", { suppressions: [{ status: "rejected" }] }),
      said("under review", { suppressions: [{ status: "underReview" }] }),
      said("absent", { baselineState: "absent" }),
      said("pass", { kind: "pass" }),
    ];
    expect((await found("sarif", sarif({ results }))).map(({ message }) => message)).toEqual([
      "rejected",
      "under review",
    ]);
  });
});

test.each([
  ["sarif", { version: "2.1.0", runs: [] }, /no SARIF runs/],
  ["sarif", sarif({ results: undefined }), /did not finish/],
  ["sarif", sarif({ invocations: [{ executionSuccessful: false }] }), /tool failed/],
  [
    "sarif",
    sarif({
      invocations: [{ executionSuccessful: true, toolExecutionNotifications: [said("OOM", { level: "error" })] }],
    }),
    /OOM/,
  ],
  ["sarif", " \n", /empty/],
  ["eslint", { error: "no config" }, /not ESLint/],
  ["eslint", '[]\n[{"filePath":', /cut off/],
  ["eslint", "Oops! Something went wrong", /no JSON/],
  ["rdjson", { results: [] }, /not rdjson/],
  ["rdjson", "", /empty/],
  ["checkstyle", "<html></html>", /no <checkstyle>/],
  ["checkstyle", '<checkstyle><file name="a">', /cut off/],
  ["diff", "--- a\n+++ a\n@@ -1,3 +1,3 @@\n-x\n", /cut off/],
  ["lcov", "SF:a\nDA:1,1\nSF:b\nend_of_record\n", /cut off/],
] as const)("%s refuses %j", async (format, report, reason) => {
  await expect(read(format, report)).rejects.toThrow(reason);
});

test("eslint reads both shapes, and every document among a package manager's lines", async () => {
  const files = [{ filePath: "a.js", messages: [{ message: "m", severity: 1, line: 2, ruleId: "r" }] }];
  const output = `\n> lint\n[INFO] go\n${JSON.stringify(files)}\n${JSON.stringify({ results: files, metadata: {} }, null, 2)}\nDone in 1s`;
  const expected = { path: "a.js", line: 2, level: "warn", rule: "r" };
  expect(await found("eslint", output)).toMatchObject([expected, expected]);
});

test("rdjson inherits the result's severity, and may leave its empty list out", async () => {
  const diagnostics = [{ message: "a" }, { message: "b", severity: 1, code: { value: "E1" } }];
  expect(await found("rdjson", { severity: "WARNING", diagnostics })).toMatchObject([
    { level: "warn" },
    { level: undefined, rule: "E1" },
  ]);
  expect(await found("rdjson", { source: { name: "t" } })).toEqual([]);
  expect(await found("rdjsonl", "")).toEqual([]);
});

test("checkstyle reads severities, line 0 and files that could not be parsed", async () => {
  const errors =
    '<error line="0" severity="error" message="a &lt; b"/><error line="3" severity="info" message="i" source="R"/><error severity="ignore"/>';
  expect(
    await found("checkstyle", `<checkstyle><file name="A.java">${errors}<exception>x</exception></file></checkstyle>`),
  ).toMatchObject([
    { path: "A.java", line: undefined, message: "a < b", level: undefined },
    { line: 3, level: "warn", rule: "R" },
    { fatal: true },
  ]);
});

describe("text", () => {
  test.each([
    [
      "app/(shop)/a.ts(3,13): error TS7006: No type.",
      { path: "app/(shop)/a.ts", line: 3, column: 13, rule: "TS7006", message: "No type." },
    ],
    [
      "\u001B[96ma.ts\u001B[0m:3:1 - \u001B[91merror\u001B[0m TS2304: No name.",
      { path: "a.ts", line: 3, rule: "TS2304" },
    ],
    ["a.ts(1,1): error TS2345: Bad.\n  Type 'a' is not 'b'.", { message: "Bad.\n  Type 'a' is not 'b'." }],
    ["error TS18003: No inputs.", { path: undefined, rule: "TS18003" }],
    [
      "  1>C:\\p\\A.cs(5,2,6,9): warning CS0168: Unused [C:\\p\\p.csproj]",
      { path: "C:\\p\\A.cs", endLine: 6, level: "warn", message: "Unused" },
    ],
    [
      "In file included from a.c:1:\nmy dir/a.h:4:9: fatal error: b.h: missing\n    4 | #include",
      { path: "my dir/a.h", message: "b.h: missing" },
    ],
    ["a.c:4:9: warning: unused [-Wunused-variable]", { level: "warn", rule: "-Wunused-variable", message: "unused" }],
    ['a.py:12: error: Bad "list[int]"  [arg-type]', { line: 12, rule: "arg-type", message: 'Bad "list[int]"' }],
    [
      "# example.com/m\nvet: ./a.go:7:2: undefined: y",
      { path: "./a.go", line: 7, message: "undefined: y", level: undefined },
    ],
    ["a.py:1:1: F401 unused\r\na.py:1:1: F401 unused\r\n", { rule: "F401", message: "F401 unused" }],
    ["Building 50%\ra.c:1: error: Bad", { path: "a.c" }],
    ["a.py:9: DeprecationWarning: old", { level: "warn" }],
  ])("%j", async (output, expected) => {
    expect(await found("text", output)).toMatchObject([expected]);
  });

  test("times, URLs and stack frames are no findings", async () => {
    expect(
      await found("text", "12:30:45: started\nhttp://localhost:3000: up\n    at run (a.js:1:2)\nFound 0 errors."),
    ).toEqual([]);
  });

  test("a pattern replaces the known forms", async () => {
    const pattern = String.raw`^(?<severity>\w) (?<file>\S+)#(?<line>\d+) (?<message>.*)`;
    expect(await found("text", "W a.sql#4 Slow\na.c:1: error: x", [], pattern)).toMatchObject([
      { path: "a.sql", line: 4, level: "warn", message: "Slow" },
    ]);
  });
});

describe("fixes", () => {
  const source = "é = 1\nb = 2\nc = 3\n";
  const range = (line: number, column?: number, endLine = line, endColumn = column) => ({
    start: { line, column },
    end: { line: endLine, column: endColumn },
  });
  const rd = (line: number, ...suggestions: object[]) => ({
    message: "m",
    location: { path: "a", range: range(line) },
    suggestions,
  });
  const es = (line: number, from: number, to: number, text: string, seen?: string) => [
    { filePath: "a", source: seen, messages: [{ message: "m", line, fix: { range: [from, to], text } }] },
  ];
  const sa = (deletedRegion: object, text: string, uri = "a") => {
    const fixes = [
      {
        artifactChanges: [{ artifactLocation: { uri }, replacements: [{ deletedRegion, insertedContent: { text } }] }],
      },
    ];
    return sarif({ results: [said("m", { locations: at({ uri: "a" }, { startLine: 2 }), fixes })] });
  };
  const patch = (hunk: string) => `--- a.orig\n+++ a\n${hunk}`;

  test.each([
    ["an insertion", "eslint", es(1, 5, 5, ";"), [1, 1, "é = 1;"]],
    ["offsets in a CRLF checkout", "eslint", es(2, 12, 12, ";", source.replaceAll("\n", "\r\n")), [2, 2, "b = 2;"]],
    ["offsets in another text", "eslint", es(1, 0, 0, ";", "other"), undefined],
    ["joined lines", "eslint", es(1, 5, 6, " "), [1, 2, "é = 1 b = 2"]],
    ["an edit above the finding", "eslint", es(2, 0, 1, "x"), undefined],
    ["an edit past the end", "eslint", es(1, 0, 99, "x"), undefined],
    ["columns in bytes", "rdjson", rd(1, { range: range(1, 6, 1, 7), text: "9" }), [1, 1, "é = 9"]],
    ["whole lines", "rdjson", rd(2, { range: range(2, undefined, 3), text: "x" }), [2, 3, "x"]],
    ["a deleted line", "rdjson", rd(2, { range: range(2), text: "" }), [2, 2, ""]],
    [
      "the first of two rivals",
      "rdjson",
      rd(2, { range: range(2), text: "x" }, { range: range(2), text: "y" }),
      [2, 2, "x"],
    ],
    ["a region", "sarif", sa({ startLine: 2, startColumn: 5, endColumn: 6 }, "7"), [2, 2, "b = 7"]],
    ["a region by offset", "sarif", sa({ charOffset: 6, charLength: 1 }, "z"), [2, 2, "z = 2"]],
    ["a fix to another file", "sarif", sa({ startLine: 2 }, "z", "b"), undefined],
    ["a rewritten line", "diff", patch("@@ -1,3 +1,3 @@\n é = 1\n-b = 2\n+b=2\n c = 3\n"), [2, 2, "b=2"]],
    ["an inserted line", "diff", patch("@@ -1,2 +1,3 @@\n é = 1\n+\n b = 2\n"), [1, 1, "é = 1\n"]],
    ["an insertion with no context", "diff", patch("@@ -2,0 +3 @@\n+x\n"), [2, 2, "b = 2\nx"]],
    ["an insertion at the top", "diff", patch("@@ -1 +1,2 @@\n+x\n é = 1\n"), [1, 1, "x\né = 1"]],
    ["removed lines", "diff", patch("@@ -1,3 +1 @@\n é = 1\n-b = 2\n-c = 3\n"), [2, 3, ""]],
  ] as const)("%s", async (_, format, report, expected) => {
    const [{ fix, line = 0 } = { message: "" }] = await found(format, report);
    const suggested = fix && new FixableText(source).suggest(fix, line);
    expect(suggested && [line, suggested.endLine, suggested.suggestion]).toEqual(expected);
  });
});

test.each([
  ["--- a/src/x.go\n+++ b/src/x.go", "src/x.go"],
  ["--- src/x.go.orig\n+++ src/x.go", "src/x.go"],
  ["--- src/x.go\t2026-01-01 10:00:00\n+++ /tmp/formatted\t2026-01-01 10:00:01", "src/x.go"],
  ["--- original/src/x.go\n+++ fixed/src/x.go", "src/x.go"],
])("diff finds the file in %j", async (header, path) => {
  expect(
    await found("diff", `> format\n\n${header}\n@@ -1 +1 @@\n-a\n+b\n1 file would change\n`, ["src/x.go", "x.go"]),
  ).toMatchObject([{ path }]);
});

test("cobertura finds a file below its sources", async () => {
  const report =
    '<coverage><sources><source>/ci/a</source><source>/ci/b</source></sources><class filename="m.py"><line number="2" hits="0"/></class></coverage>';
  expect((await read("cobertura", report, ["b/m.py", "m.py"])).coverage).toEqual([["/ci/b/m.py", [[2, 0]]]]);
});

test("a coloured line of JSON is a finding, not chatter", async () => {
  const { diagnostics } = await read("rdjsonl", '{"message":"a"}\n\u001B[1m{"message":"b"}\u001B[0m\n');
  expect(diagnostics).toMatchObject([{ message: "a" }, { message: "b" }]);
});

test("a report in UTF-16 is refused, not read as clean", async () => {
  await expect(read("text", Buffer.from("\uFEFFa.c:1: error: Bad", "utf16le").toString())).rejects.toThrow(/UTF-16/);
});
