import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { freshRepo, manifest } from "../adopt/projects.js";
import { Scenario } from "../support/action.js";
import { steergate } from "../support/cli.js";
import { startGitHub } from "../support/github/index.js";
import type { Edits } from "../support/repo.js";
import { act } from "./act.js";

const TEST = `const { test } = require("node:test");
test("adds", () => require("node:assert").equal(require("./cart.js")(1, 2), 3));
`;
const cart = (sum: string) => ({ "cart.js": `module.exports = (a, b) => ${sum};\n` });
const CODE = { ...cart("a + b"), "cart.test.js": TEST };

/** An agent's pull request, on a base with these files and all that the built `init` adds to them. */
async function afterInit(files: Edits, change: Edits) {
  const { dir } = freshRepo(files);
  const { stdout } = await steergate(["init"], { cwd: dir });
  const written = stdout.match(/(?<=^Wrote ).*/gm).map((path) => [path, readFileSync(join(dir, path))]);
  const base = { ...files, ...Object.fromEntries(written) };
  return new Scenario(await startGitHub(), { author: "Copilot", headRef: "copilot/cart", base, change });
}

test("the one step that init writes fails a skipped test, and steers", async () => {
  const job = await afterInit(CODE, { "cart.test.js": TEST.replace('test("', 'test.skip("') });
  const run = await act(job);
  expect(run, run.log).toMatchObject({ jobs: { Gate: "failure" }, outputs: { verdict: "fail", steered: "true" } });
  expect(job.pull.comments[0].body).toMatch(/@copilot.*regression:test-integrity/s);
});

test("the two jobs that init writes run the project's tests, steer on a failure, and pass the fix", async () => {
  const job = await afterInit({ ...CODE, "package.json": manifest({ test: "node --test" }) }, cart("a - b"));
  const first = await act(job);
  expect(first, first.log).toMatchObject({ jobs: { Gate: "failure" }, outputs: { verdict: "fail", steered: "true" } });
  expect(job.pull.comments[0]).toMatchObject({
    author: "maintainer",
    body: expect.stringMatching(/@copilot.*custom:test.*adds failed/s),
  });

  job.push(cart("b + a"));
  const second = await act(job);
  expect(second.jobs, second.log).toEqual({ Execute: "success", Gate: "success" });
  expect(second.summary).toContain("1 test passed");
});
