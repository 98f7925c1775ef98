import { describe, expect, test } from "vitest";
import { read } from "./read.js";

const FILES = [
  "src/calc.js",
  "test/calc.test.js",
  "tests/test_calc.py",
  "src/test/java/com/acme/CalcTest.java",
  "Assert.java",
  "calc/calc_test.go",
  "other/calc_test.go",
  "t/CalcTests.cs",
  "t/calc.t",
];
const junit = async (xml: string) => (await read("junit", xml, FILES)).tests ?? [];
const tap = async (...lines: string[]) => (await read("tap", lines.join("\n"), FILES)).tests ?? [];
const suite = (cases: string) => `<testsuite name="s" tests="99" failures="0">${cases}</testsuite>`;
const brief = (tests: { name: string; status: string }[]) => tests.map(({ name, status }) => `${status} ${name}`);

describe("junit", () => {
  test("counts cases, not headers, through nested suites", async () => {
    const cases = [
      '<testcase name="a"/>',
      '<testsuite name="inner"><testcase name="b"><error/></testcase></testsuite>',
      '<testcase name="c"><skipped/></testcase>',
      '<testcase name="d" status="disabled"/>',
      '<testcase name="e"><flakyFailure><stackTrace>x</stackTrace></flakyFailure></testcase>',
      '<testcase name="f"><failure/><rerunFailure/></testcase>',
      '<testcase name="g"><skipped type="todo"/><failure/></testcase>',
      '<error message="beforeAll threw"/>',
    ];
    expect(brief(await junit(suite(cases.join(""))))).toEqual([
      "passed s > a",
      "failed s > inner > b",
      "skipped s > c",
      "skipped s > d",
      "flaky s > e",
      "failed s > f",
      "skipped s > g",
      "failed s > (set-up)",
    ]);
  });

  test.each([
    ["Node", "x", "at f (/repo/node_modules/a/calc.js:1:1)\n at g (file:///repo/src/calc.js:7:3)", "src/calc.js:7"],
    ["Windows", "x", "at Object.x (C:\\Program Files (x86)\\r\\test\\calc.test.js:10:21)", "test/calc.test.js:10"],
    ["Vitest", "x", " ❯ test/calc.test.js:4:19", "test/calc.test.js:4"],
    ["pytest", "x", "E  assert 1 == 2\n\ntests/test_calc.py:25: AssertionError", "tests/test_calc.py:25"],
    ["unittest", "x", '  File "/ci/tests/test_calc.py", line 8, in test', "tests/test_calc.py:8"],
    [
      "Java",
      "com.acme.CalcTest",
      "\tat org.junit.Assert.fail(Assert.java:89)\n\tat com.acme.CalcTest.adds(CalcTest.java:12)",
      "src/test/java/com/acme/CalcTest.java:12",
    ],
    ["Go", "example.com/m/calc", "    calc_test.go:9: got 3", "calc/calc_test.go:9"],
    [".NET", "x", "   at Calc.Adds() in D:\\a\\t\\CalcTests.cs:line 31", "t/CalcTests.cs:31"],
    ["no frame", "test/calc.test.js", "timed out", "test/calc.test.js:undefined"],
  ])("locates a failure from %s", async (_, classname, text, place) => {
    const [found] = await junit(
      suite(`<testcase classname="${classname}" name="t"><failure>${text}</failure></testcase>`),
    );
    expect(`${found?.path}:${found?.line}`).toBe(place);
  });

  test("reads every document of an output, and colour codes however they are written", async () => {
    const failing = suite(
      '<testcase classname="com.acme.CalcTest" name="adds"><failure message="&#27;[31mred&#x1B;[0m">\u001B[1mbold\u001B[0m</failure></testcase>',
    );
    const tests = await junit(
      `> test\n<?xml version="1.0"?>${suite('<testcase name="a"/>')}\n> test\n<?xml version="1.0"?>${failing}\nDone`,
    );
    expect(tests).toMatchObject([{ status: "passed" }, { name: "CalcTest > adds", message: "red\nbold" }]);
  });

  test("a Go test that is listed as failed and as passed is flaky, and another runner's namesakes are two tests", async () => {
    const failed = (name: string) => `<testcase classname="m/calc" name="${name}"><failure/></testcase>`;
    const runs = `${failed("TestA")}${failed("TestB")}${failed("TestB")}<testcase classname="m/calc" name="TestA"/>`;
    const go = '<properties><property name="go.version" value="go1.24"/></properties>';
    expect(brief(await junit(suite(go + runs)))).toEqual(["flaky TestA", "failed TestB"]);
    expect(brief(await junit(suite(runs)))).toEqual(["failed TestA", "failed TestB", "failed TestB", "passed TestA"]);
  });

  test("reads an emoji written as two references, and refuses a second document that is cut off", async () => {
    expect(brief(await junit(suite('<testcase name="&#xD83D;&#56832;&#x1F600;&amp;"/>')))).toEqual([
      "passed s > 😀😀&",
    ]);
    await expect(junit(`${suite("<testcase/>")}<testsui`)).rejects.toThrow(/cut off/);
  });

  test("reads long values whole, in either kind of quotes, and names the line of a fault after them", async () => {
    const words = "word ".repeat(20);
    const cases = `<testcase name="${words}&lt;${words}b"/>\n<testcase name='a="${words}"'><failure>x="${words}</failure></testcase>`;
    expect(await junit(suite(cases))).toMatchObject([
      { name: `s > ${words}<${words}b` },
      { name: `s > a="${words}"`, message: `x="${words}`.trim() },
    ]);
    const body = `<failure>${words.repeat(2)}&amp;<![CDATA[${words.repeat(2)}]<b>]]></failure>`;
    expect((await junit(suite(`<testcase>${body}</testcase>`)))[0]?.message).toBe(
      `${words.repeat(2)}&${words.repeat(2)}]<b>`,
    );
    await expect(junit(`\n${suite(`${cases}\n</wrong>`)}`)).rejects.toThrow(/line 4/);
  });

  test("keeps reading past an attribute and a comment of any length", async () => {
    const long = "x".repeat(200_000);
    expect(
      brief(
        await junit(
          suite(`<!--${long}--><testcase name="a"><failure message="${long}"/></testcase><testcase name="b"/>`),
        ),
      ),
    ).toEqual(["failed s > a", "passed s > b"]);
  });

  test.each(['SYSTEM "file:///repo/secret.txt"', '"inline"'])(
    "never expands an entity declared as %s",
    async (definition) => {
      const xml = `<!DOCTYPE t [<!ENTITY e ${definition}>]>${suite('<testcase name="a"><failure>&e;</failure></testcase>')}`;
      await expect(junit(xml)).rejects.toThrow(/not valid XML/);
    },
  );
});

describe("tap", () => {
  test("reads directives, subtests and several streams", async () => {
    const first = [
      "TAP version 14",
      "# Subtest: outer",
      "    ok 1 - a",
      "    not ok 2 - b",
      "    1..2",
      "not ok 1 - outer",
      "not ok 2 - c # TODO",
      "ok 3 - d # skip",
      "1..3",
    ];
    expect(brief(await tap("> test", ...first, "TAP version 14", "1..1", "not ok 1"))).toEqual([
      "passed outer > a",
      "failed outer > b",
      "skipped c",
      "skipped d",
      "failed test 1",
    ]);
  });

  test("reads producers that print no version one after another", async () => {
    const lines = ["ok 1 - a", "1..1", "not ok 1 - b", "1..1", "1..1", "ok 1 - c", "1..1", "not ok 1 - d"];
    expect(brief(await tap(...lines))).toEqual(["passed a", "failed b", "passed c", "failed d"]);
  });

  test("a parent cannot hide its child's failure, nor a child its parent's", async () => {
    expect(brief(await tap("1..1", "ok 1 - p {", "    1..1", "    not ok 1 - k", "}"))).toEqual(["failed p > k"]);
    expect(brief(await tap("# Subtest: p", "    ok 1 - k", "    1..1", "not ok 1 - p", "1..1"))).toEqual([
      "passed p > k",
      "failed p",
    ]);
  });

  test("takes the place and the reason from YAML or from comments", async () => {
    const yaml = [
      "not ok 1 - a",
      "  ---",
      "  expected: 2",
      "  actual: 1",
      "  at: {file: test/calc.test.js, line: 4}",
      "  ...",
    ];
    expect(await tap(...yaml, "not ok 2 - b", "#   Failed test at t/calc.t line 7.", "1..2")).toMatchObject([
      { path: "test/calc.test.js", line: 4, message: "expected: 2\nactual: 1" },
      { path: "t/calc.t", line: 7, message: "Failed test at t/calc.t line 7." },
    ]);
  });

  test("a failure whose YAML is too long to parse keeps its place", async () => {
    const yaml = ["  ---", "  location: '/repo/src/calc.js:3:1'", `  error: ${"x".repeat(300_000)}`, "  ..."];
    const later = ["      ---", "      error: |-", "        Not: equal", "        two", "      ..."];
    expect(
      await tap(
        "not ok 1 - a",
        ...yaml,
        "# Subtest: p",
        "    not ok 1 - b",
        ...later,
        "    1..1",
        "not ok 2 - p",
        "1..2",
      ),
    ).toMatchObject([
      { status: "failed", path: "src/calc.js", line: 3, message: expect.stringMatching(/^x+$/) },
      { name: "p > b", message: "Not: equal\ntwo" },
    ]);
  });

  test("a progress bar, colour and trailing spaces change nothing", async () => {
    expect(brief(await tap("1..2 ", "\u001B[32mok\u001B[0m 1 - a", "50%\r100%", "not ok 2 - b"))).toEqual([
      "passed a",
      "failed b",
    ]);
  });

  test.each([
    [["1..2", "ok 1", "Bail out! No database"], /bailed out: No database/],
    [["1..3", "ok 1", "ok 2"], /planned 3 tests and ran 2/],
    [["1..3", "not ok 1"], /planned 3 tests and ran 1/],
    [["ok 1", "ok 2"], /no plan/],
    [["# Subtest: p", "    1..2", "    ok 1", "ok 1 - p", "1..1"], /planned 2/],
    [["1..1", "ok 1", "TAP version 13"], /cut off/],
    [["ok 1", "1..1", "not ok 2"], /no plan/],
    [["ok 1", "1..1", "Bail out!"], /bailed out/],
    [["1..1", "ok 1", "Bail out!"], /bailed out/],
  ])("refuses %j", async (lines, reason) => {
    await expect(tap(...lines)).rejects.toThrow(reason);
  });
});
