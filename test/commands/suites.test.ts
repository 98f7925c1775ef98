import { expect, test } from "vitest";
import { project, RUNNER, statusesOf, UNIT } from "./project.js";

const brief = ({ findings }: { findings: { level: string; test?: string; rule?: string }[] } = { findings: [] }) =>
  findings.map(({ level, test, rule }) => `${level} ${test} ${rule}`);

test("a test that fails in the same way at base is named as such, and not blamed", async () => {
  const base = { ...RUNNER, "src/a.sh": "sum=1\n", "test/a.t": "works true\nold false\n" };
  const entries = {
    unit: UNIT,
    lenient: { ...UNIT, findings: "new" },
    strict: { ...UNIT, baseFailures: "fail" },
    unbuilt: { ...UNIT, setup: "false" },
  };
  const { run, repo } = project(entries, base, { "test/a.t": "works true\nadded true\nold false\n" });
  const results = await run();
  expect(statusesOf(results)).toEqual({ unit: "review", lenient: "warn", strict: "fail", unbuilt: "fail" });
  expect(results.unit?.findings).toMatchObject([
    { path: "test/a.t", line: 3, message: expect.stringContaining("old also fails at base") },
  ]);

  repo.write({ "test/a.t": "works false\nold false\n" });
  expect(brief((await run()).lenient)).toEqual(["fail works test-failed", "warn old fails-at-base"]);
  repo.write({ "src/a.sh": "sum=2\n" });
  expect(brief((await run()).lenient)).toEqual(["fail works test-failed", "fail old test-failed"]);
});

test("an old failure stays old when its file moves, and not when its line is edited", async () => {
  const tests = "works true\nfine true\nold false\n";
  const { run, repo } = project({ unit: UNIT }, { ...RUNNER, "src/a.sh": "", "test/a.t": tests });
  repo.git("mv", "test/a.t", "test/b.t");
  expect(brief((await run()).unit)).toEqual(["review old fails-at-base"]);
  repo.write({ "test/b.t": tests.replace("false", "! true") });
  expect(brief((await run()).unit)).toEqual(["fail old test-failed"]);
});

test("a failure is not excused by a report that is only printed, nor by another reason", async () => {
  const red = (reason: string) => `1..1\nnot ok 1 - a\n# ${reason}\n`;
  const entries = {
    printed: { command: "cat same.tap 2>&1; exit 1", format: "tap" },
    copied: { command: "mkdir -p out && cp same.tap out/r.tap", format: "tap", reportFile: "out/r.tap" },
    edited: { command: "cat edited.tap", format: "tap" },
    value: { command: "cat value.tap", format: "tap" },
    unloaded: { command: "head unloaded.tap", format: "tap" },
  };
  const { run } = project(
    entries,
    {
      "same.tap": red("x"),
      "edited.tap": red("1 ms"),
      "value.tap": red('{"n":1}'),
      "unloaded.tap": red("test failed"),
    },
    { "edited.tap": red("2 ms"), "value.tap": red('{"n":2}') },
  );
  const results = await run();
  expect(Object.keys(entries).map((name) => brief(results[name]))).toEqual([
    ["fail a test-failed"],
    ["fail a test-failed"],
    ["review a fails-at-base"],
    ["fail a test-failed"],
    ["fail a test-failed"],
  ]);
});

test("the base is not run for failures in files that it lacks", async () => {
  const unit = { ...UNIT, setup: 'echo ran > "$OUTSIDE/base"' };
  const { run, logged } = project({ unit }, { ...RUNNER, "src/a.sh": "" }, { "test/a.t": "added false\n" });
  expect(brief((await run()).unit)).toEqual(["fail added test-failed"]);
  expect(logged("base")).toEqual([]);
});

test("`findings` chooses among failed tests by where they fail", async () => {
  const base = { ...RUNNER, "src/a.sh": "", "test/a.t": "old false\n" };
  const { run } = project({ unit: { ...UNIT, findings: "changed-files" } }, base, { "test/b.t": "added false\n" });
  const { unit } = await run();
  expect(brief(unit)).toEqual(["fail added test-failed"]);
  expect(unit?.summary).toContain("2 of 2 tests failed. Left out: 1");
});

test("a test that fails and then passes is a warning, and one that then vanishes is not", async () => {
  const turns = (name: string, ...reports: string[]) => ({
    command: `echo >> "$OUTSIDE/${name}"; case $(wc -l < "$OUTSIDE/${name}" | tr -d ' ') in ${reports.map((report, index) => `${index + 1}) printf '${report}\\n1..2';;`).join(" ")} esac`,
    format: "tap",
    retries: 1,
    baseFailures: "fail",
  });
  const results = await project({
    flaky: turns("flaky", "not ok 1 - a\\nok 2 - b", "ok 1 - a\\nnot ok 2 - b"),
    mixed: turns("mixed", "not ok 1 - a\\nnot ok 2 - b", "ok 1 - a\\nnot ok 2 - b"),
    skipped: turns("skipped", "not ok 1 - a\\nok 2 - b", "ok 1 - a # SKIP\\nok 2 - b"),
  }).run();
  expect(brief(results.flaky)).toEqual(["warn a flaky", "warn b flaky"]);
  expect(brief(results.mixed)).toEqual(["fail b test-failed", "warn a flaky"]);
  expect(brief(results.skipped)).toEqual(["fail a test-failed"]);
});

test("a suite that the change keeps from starting fails, and one that never ran is an error", async () => {
  const entries = {
    unit: UNIT,
    strict: { ...UNIT, baseFailures: "fail" },
    coverage: { command: "./run-tests >&2 && printf 'SF:src/a.sh\\nDA:1,1\\nend_of_record'", format: "lcov" },
    never: { command: "echo 'No database' >&2; exit 1", format: "tap" },
  };
  const results = await project(
    entries,
    { ...RUNNER, "src/a.sh": "", "test/a.t": "works true\n" },
    { "src/a.sh": "if (\n" },
  ).run();
  expect(results.unit).toMatchObject({ status: "fail", details: expect.stringMatching(/syntax error/i) });
  expect(statusesOf(results)).toMatchObject({ strict: "fail", coverage: "fail" });
  expect(results.never).toMatchObject({
    status: "error",
    problem: { message: expect.stringContaining("No database") },
  });
});

test("a base that hangs leaves the failure standing, and cannot hold a proof past the suite's timeout", async () => {
  const unit = { ...UNIT, setup: "sleep 60", timeout: "3s" };
  const entries = { unit, "regression:base-tests": { options: { suite: "custom:unit" } } };
  const results = await project(entries, { ...RUNNER, "src/a.sh": "" }, { "test/a.t": "works false\n" }).run();
  expect(statusesOf(results)).toEqual({ unit: "fail", "regression:base-tests": "error" });
  expect(results["regression:base-tests"]?.summary).toContain("custom:unit timed out after 3 s");
});

test("a proof waits for what its suite needs", async () => {
  const entries = {
    build: { command: "sleep 0.2; touch built" },
    unit: { command: "test -f built && ./run-tests", format: "tap", setup: "touch built", needs: ["custom:build"] },
    "regression:base-tests": { options: { suite: "custom:unit" } },
  };
  const results = await project(entries, { ...RUNNER, "src/a.sh": "", "test/a.t": "works true\n" }).run();
  expect(statusesOf(results)).toEqual({ build: "pass", unit: "pass", "regression:base-tests": "pass" });
});
