import { join } from "node:path";
import { expect, test } from "vitest";
import { readMarker } from "../../src/loop/marker.js";
import { WORKFLOW } from "../support/action.js";
import { JOB_TOKEN, READ_TOKEN, STEER_TOKEN } from "../support/github/index.js";
import { TestRepo } from "../support/repo.js";
import { COPILOT, fetched, NO_TODO, POLICY, STEER, scenario, tracer, writes } from "./scenarios.js";

test("steer-token with a validator that executes is an error before anything runs", async () => {
  const { policy, ran } = tracer();
  const job = await fetched({ ...COPILOT, base: { [POLICY]: policy } });
  const run = await job.run({ inputs: STEER });
  expect(run.code).toBe(2);
  expect(run.report).toMatchObject({
    results: [],
    errors: [{ code: "exec-refused", fix: expect.stringContaining("mode: judge") }],
  });
  expect(ran()).toBe(false);
  expect((await job.run()).statuses["custom:trace"]).toBe("pass");
  expect(ran()).toBe(true);
});

test("execute jobs share the commands and write nothing, and the judge needs every report", async () => {
  const commands = `  custom:good: { command: node -e 0 }\n  custom:bad: { command: "node -e \\"throw 'broken build'\\"" }\n`;
  const job = await fetched({ ...COPILOT, base: { [POLICY]: NO_TODO + commands } });
  const shards = [];
  for (const shard of ["1/2", "2/2"]) shards.push(await job.run({ inputs: { mode: "execute", shard } }));
  expect(shards.map(({ statuses }) => statuses)).toEqual([{ "custom:bad": "fail" }, { "custom:good": "pass" }]);
  expect(shards.flatMap(writes)).toEqual([]);

  const [first, second] = shards.map(({ outputs }) => outputs["report-path"]);
  const judge = (reports: string) => job.run({ inputs: { ...STEER, mode: "judge", "shard-reports": reports } });
  expect((await judge(second)).report.errors).toContainEqual(expect.objectContaining({ code: "missing-shard" }));
  const run = await judge(`${first}\n${join(second, "..", "*.json")}\n${first}`);
  expect(run.statuses).toEqual({ "contract:patterns": "fail", "custom:bad": "fail", "custom:good": "pass" });
  expect(job.pull.comments.map(({ body }) => body).join()).toContain("broken build");
  expect(run.outputs.verdict).toBe("fail");
});

test("a workflow that the pull request edits can tighten the gate but not loosen it", async () => {
  const workflow = (inputs: object) =>
    JSON.stringify({ jobs: { gate: { steps: [{ uses: "acme/steergate@v1", with: inputs }] } } });
  const inputs = {
    "policy-inline": "validators: { contract:patterns: off, boundary:scope: off, boundary:size: on }",
    scope: "**",
    "working-directory": "src",
  };
  const job = await fetched({
    base: { [WORKFLOW]: workflow({ scope: ".github", "policy-inline": "validators: { boundary:scope: on }" }) },
    change: { [WORKFLOW]: workflow(inputs), "src/a.ts": "TODO\n" },
  });
  const run = await job.run({ inputs });
  expect(run.statuses).toEqual({ "contract:patterns": "fail", "boundary:scope": "fail", "boundary:size": "pass" });
  expect(run.report.notices?.[0].code).toBe("workflow-edited");
  expect(readMarker(job.pull.comments[0].body)?.gate).toBe("default");

  const ruleset = await job.run({ inputs, env: { GITHUB_WORKFLOW_REF: `acme/ci-policy/${WORKFLOW}@refs/heads/main` } });
  expect(ruleset.statuses).toEqual({ "boundary:size": "pass" });
});

test("a private org policy is fetched from the same server, and matched on the repository's topics", async () => {
  const job = await fetched({ base: { [POLICY]: "preset: none\n" } });
  const rule =
    "rollout:\n  - match: { topics: [payments] }\n    validators:\n      contract:patterns: { options: { forbid: [TODO] } }\n";
  job.hub.addRepository("acme/ci-policy").gitFolder = TestRepo.create({ "managed.yml": rule }).dir;
  job.hub.topics = ["payments"];
  const run = await job.run({ inputs: { "org-policy": "acme/ci-policy@main", "org-policy-token": READ_TOKEN } });
  expect(run.report.results).toMatchObject([{ id: "contract:patterns", status: "fail", managed: true }]);
});

test("refresh re-runs the gate's job after a waiver, and gives no verdict", async () => {
  const workflow = "jobs: { gate: { steps: [{ uses: acme/steergate@v1 }] } }";
  const job = await fetched({ base: { [WORKFLOW]: workflow } });
  await job.run();
  const { id } = job.hub.addWorkflowRun({ sha: job.pull.headSha, path: WORKFLOW, conclusion: "failure" });
  job.hub.comment(1, "maintainer", "/steergate waive contract:patterns tracked elsewhere");
  job.hub.grant(JOB_TOKEN, { actions: "write" });
  const payload = { issue: { number: 1, pull_request: {} } };
  const run = await job.run({ event: "issue_comment", payload, inputs: { mode: "refresh" } });
  expect(run.code).toBe(0);
  expect(run.outputs).toEqual({});
  expect(job.hub.reruns).toEqual([{ runId: id }]);
});

test("a plugin may provide the tokens, and a provided steer token keeps the change's code from running", async () => {
  const { policy, ran } = tracer();
  const tokens = JSON.stringify({ github: JOB_TOKEN, steer: STEER_TOKEN });
  const plugin = `export default { name: "vault", middleware: { "auth.provide": ({ purpose }) => (${tokens})[purpose] } };`;
  const job = await scenario({ base: { [POLICY]: policy, ".steergate/plugins/vault.mjs": plugin } });
  job.hub.private = false;
  const run = await job.run({ inputs: { token: "" } });
  expect(run.report.errors).toMatchObject([{ code: "exec-refused" }]);
  expect(ran()).toBe(false);
  expect(run.stdout).toContain(`::add-mask::${STEER_TOKEN}`);
  expect((await job.run({ inputs: { token: "", mode: "execute" } })).report.errors).toMatchObject([
    { code: "bad-input" },
  ]);
});

test("refresh publishes a fork's report, which its own run could not", async () => {
  const job = await scenario({ fork: "stranger/shop", author: "stranger" });
  const { outputs } = await job.run({ inputs: { token: READ_TOKEN } });
  const payload = { workflow_run: { head_sha: job.pull.headSha, path: WORKFLOW, pull_requests: [] } };
  await job.run({
    event: "workflow_run",
    payload,
    inputs: { mode: "refresh", "shard-reports": outputs["report-path"] },
  });
  expect(job.pull.comments).toMatchObject([{ body: expect.stringContaining("src/a.ts:2") }]);
});

test("an edited workflow's variables cannot loosen the gate either", async () => {
  const job = await fetched({
    base: { [POLICY]: "validators: { external:checks: on }", [WORKFLOW]: "jobs: {}" },
    change: { [WORKFLOW]: "jobs: {} # edited" },
  });
  job.hub.statuses.push({ sha: job.pull.headSha, context: "unit", state: "failure" });
  const run = await job.run({ env: { STEERGATE_PRESET: "none", STEERGATE_NEEDS: '{"unit":{"result":"success"}}' } });
  expect(run.statuses).toMatchObject({ "boundary:secrets": "pass", "external:checks": "fail" });
});
