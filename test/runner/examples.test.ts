import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Scenario, WORKFLOW } from "../support/action.js";
import { tempFolder } from "../support/environment.js";
import { POLICY, policyOf } from "../support/gate.js";
import { READ_TOKEN, startGitHub } from "../support/github/index.js";
import { act } from "./act.js";

const example = (name: string) => readFileSync(`examples/workflows/${name}.yml`, "utf8");

test("the sharded example joins the results of four jobs", async () => {
  const commands = [0, 0, 1, 0].map((code, index) => [`custom:part-${index}`, { command: `exit ${code}` }]);
  const base = {
    [WORKFLOW]: example("sharded-monorepo"),
    [POLICY]: policyOf(Object.fromEntries(commands)),
    "package.json": "{}",
    "package-lock.json": '{ "lockfileVersion": 3, "packages": {} }',
  };
  const run = await act(new Scenario(await startGitHub(), { base }));
  expect(run, run.log).toMatchObject({ jobs: { Gate: "failure" }, outputs: { verdict: "fail" } });
  expect(run.summary).toMatch(/❌ `custom:part-2`.*3 passed/s);
});

test("the fork examples post the report that a read-only token could not", async () => {
  const job = new Scenario(await startGitHub(), {
    fork: "stranger/shop",
    author: "stranger",
    base: {
      [WORKFLOW]: example("forks"),
      ".github/workflows/publish.yml": example("forks-publish"),
      [POLICY]: policyOf({ "custom:unit": { command: "exit 1" } }),
    },
  });
  const artifacts = tempFolder("artifacts");
  const judged = await act(job, [], { token: READ_TOKEN, artifacts });
  expect([judged.jobs, job.pull.comments], judged.log).toEqual([{ Gate: "failure" }, []]);

  const workflow_run = { head_sha: job.pull.headSha, path: WORKFLOW, head_repository: { full_name: job.pull.fork } };
  const published = await act(job, [], { event: "workflow_run", payload: { workflow_run }, artifacts });
  expect(published.jobs, published.log).toEqual({ Publish: "success" });
  expect(job.pull.comments).toMatchObject([{ body: expect.stringContaining("❌ `custom:unit`") }]);
});
