import { expect, test } from "vitest";
import { project, RUNNER, UNIT } from "../../commands/project.js";
import type { Edits } from "../../support/repo.js";

const ID = "regression:tests-prove-change";
const BASE = { ...RUNNER, "src/a.sh": "sum=2\n", "test/a.t": "adds [ $sum -gt 1 ]\n" };
const FIX = { "src/a.sh": "sum=3\nname=a\n" };

async function resultOf(change: Edits, base: Edits = BASE, unit: object = UNIT) {
  return (await project({ unit, [ID]: { options: { suite: "custom:unit" } } }, base, change).run())[ID];
}

test("new tests that all pass on the base's code prove nothing", async () => {
  const result = await resultOf({ ...FIX, "test/b.t": "exists test -n $sum\n" });
  expect(result).toMatchObject({
    status: "fail",
    findings: [{ path: "test/b.t", line: 1, message: expect.stringContaining("exists passes on the base") }],
  });
});

test.each<[string, Edits, RegExp]>([
  [
    "one of two new tests fails at base",
    { ...FIX, "test/b.t": "exists true\nthree [ $sum = 3 ]\n" },
    /^1 test passes only.*three/,
  ],
  ["a new file cannot load at base", { ...FIX, "test/b.t": "needs name\nnamed true\n" }, /^1 test passes only.*named/],
  ["an edited test fails at base", { ...FIX, "test/a.t": "adds [ $sum = 3 ]\n" }, /^1 test passes only.*adds/],
  ["the tests only moved", { ...FIX, "test/a.t": null, "test/b.t": BASE["test/a.t"] }, /adds no tests/],
  ["no test changed", FIX, /adds no tests/],
  ["only tests and prose changed", { "test/b.t": "exists true\n", "README.md": "More tests\n" }, /touches no code/],
])("passes when %s", async (_, change, summary) => {
  expect(await resultOf(change)).toMatchObject({ status: "pass", summary: expect.stringMatching(summary) });
});

test("a project's first tests can be judged", async () => {
  expect((await resultOf({ ...FIX, "test/b.t": "exists true\n" }, { ...RUNNER, "src/a.sh": "sum=2\n" })).status).toBe(
    "fail",
  );
});

test("a copy in which nothing runs is no proof", async () => {
  expect((await resultOf({ ...FIX, "test/b.t": "exists true\n" }, BASE, { ...UNIT, setup: "false" })).status).toBe(
    "error",
  );
});

test("a test that fails in any fresh copy is no proof", async () => {
  const base = { ...BASE, ".gitignore": ".env\n", "test/env.t": "configured [ -f .env ]\n" };
  expect((await resultOf({ ...FIX, ".env": "x", "test/b.t": "exists true\n" }, base)).status).toBe("fail");
});
