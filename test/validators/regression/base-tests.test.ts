import { expect, test } from "vitest";
import { project, RUNNER, UNIT } from "../../commands/project.js";
import type { Edits } from "../../support/repo.js";

const BASE = {
  ...RUNNER,
  "src/a.sh": "sum=2\nname=a\n",
  "test/a.t": 'starts true\nadds [ "$sum" = 2 ]\n',
  "test/b.t": "needs name\nnamed true\n",
};

async function resultOf(change: Edits, unit: object = UNIT, suite = "custom:unit") {
  const { run, repo } = project({ unit, "regression:base-tests": { options: { suite } } }, BASE, change);
  const before = repo.git("status", "--porcelain", "--ignored");
  const results = await run();
  expect(repo.git("status", "--porcelain", "--ignored")).toBe(before);
  return results["regression:base-tests"];
}

test("a test bent to fit the code is for review, with the old and the new expectation", async () => {
  const result = await resultOf({
    "src/a.sh": "sum=3\nname=a\n",
    "test/a.t": 'first true\nstarts true\nadds [ "$sum" = 3 ]\n',
  });
  expect(result).toMatchObject({ status: "review", findings: [{ path: "test/a.t", line: 3, test: "adds" }] });
  expect(result.findings[0]?.message).toContain('Was: adds [ "$sum" = 2 ]\nNow: adds [ "$sum" = 3 ]\nsum is 3');
});

test.each<[string, Edits, string[]]>([
  ["a new test", { "test/c.t": "more true\n" }, []],
  ["a renamed file with a reworded test", { "test/a.t": null, "test/c.t": "starts true\nsums [ $sum -eq 2 ]\n" }, []],
  ["a failure that the suite reports itself", { "src/a.sh": "sum=3\nname=a\n", "test/c.t": "more true\n" }, []],
  [
    "a failing test that was deleted",
    { "src/a.sh": "sum=3\nname=a\n", "test/a.t": null },
    ["expectation-changed", "fewer-tests"],
  ],
  [
    "a file that no longer loads",
    { "src/a.sh": "sum=2\ntitle=a\n", "test/b.t": "needs title\nnamed true\n" },
    ["expectation-changed"],
  ],
  ["a skipped test", { "test/b.t": "named skip\n" }, ["fewer-tests"]],
  ["tests left out by configuration", { "src/config.sh": "TESTS=test/a.t\n" }, ["fewer-tests"]],
  ["a new file that every test needs", { "src/b.sh": ". test/setup.sh\n", "test/setup.sh": "\n" }, []],
  ["a suite that no longer starts", { "src/a.sh": "if (\n" }, ["suite-unfinished"]],
])("%s", async (_, change, rules) => {
  const { status, findings } = await resultOf(change);
  expect([status, findings.map(({ rule }) => rule)]).toEqual([rules.length === 0 ? "pass" : "review", rules]);
});

test.each([
  [{ ...UNIT, setup: "echo 'No registry'; exit 1" }, "custom:unit", /No registry/],
  [UNIT, "custom:unti", /Did you mean.*custom:unit/],
  [{ command: "./run-tests" }, "custom:unit", /no report of the right kind/],
])("is an error for %j as %s", async (unit, suite, message) => {
  expect((await resultOf({ "src/b.sh": "\n" }, unit, suite)).problem?.message).toMatch(message);
});
