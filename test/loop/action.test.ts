import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { Scenario } from "../support/action.js";
import { tempFolder } from "../support/environment.js";
import { POLICY } from "../support/gate.js";
import { JOB_TOKEN, STEER_TOKEN, startGitHub } from "../support/github/index.js";
import { writeFiles } from "../support/repo.js";

const NO_TODO = "validators:\n  contract:patterns: { options: { forbid: [TODO] }, skill: todos }\n";
const SKILL = {
  ".steergate/skills/todos/SKILL.md": "---\nname: todos\ndescription: TODOs\n---\nFile an issue instead.\n",
};
const inputs = { "steer-token": STEER_TOKEN };

async function scenario(policy: string, options: ConstructorParameters<typeof Scenario>[1] = {}) {
  const given = { author: "Copilot", fetchDepth: 2, change: { "src/a.ts": "// TODO a\n" }, ...options };
  return new Scenario(await startGitHub(), { ...given, base: { [POLICY]: policy, ...SKILL, ...options.base } });
}

test("steers within 12 requests a run, hands over at the cap, and honours a waiver across a rebase", {
  timeout: 90_000,
}, async () => {
  const automation = "automation: { maxValidationAttempts: 3, handoff: { reviewers: [writer, acme/core] } }\n";
  const job = await scenario(NO_TODO + automation, { number: 7, body: "Closes #8" });
  const { hub, pull } = job;
  // As the runner's own token is spelled.
  const token = `ghs_${"a".repeat(36)}`;
  hub.tokens.set(token, hub.tokens.get(JOB_TOKEN));
  hub.openIssue({ labels: ["scope:src"] });
  const run = () => job.run({ inputs: { ...inputs, token } });

  for (const attempt of ["1", "2", "3"]) {
    const { outputs, requests } = await run();
    expect(outputs).toMatchObject({ verdict: "fail", attempt, steered: "true" });
    expect(requests.length, requests.map(({ path }) => path).join("\n")).toBeLessThanOrEqual(12);
    job.push({ "src/a.ts": `// TODO after ${attempt}\n` });
  }
  expect(pull.comments[0]).toMatchObject({
    author: "maintainer",
    body: expect.stringMatching(/src\/a\.ts:1.*File an issue instead/s),
  });
  expect((await run()).outputs).toMatchObject({ attempt: "3", steered: "false" });
  expect(pull).toMatchObject({ labels: ["needs-human"], requestedReviewers: expect.arrayContaining(["writer"]) });

  hub.comment(7, "writer", "/steergate waive contract:patterns tracked elsewhere");
  job.push({ "src/a.ts": "export {};\n// TODO after 3\n" }, { force: true });
  const waived = await run();
  expect(waived.code).toBe(0);
  expect(waived.report.results.flatMap((result) => result.waived ?? [])).toMatchObject([{ by: "writer", line: 2 }]);
  job.push({ "src/a.ts": "export {};\n// TODO something else\n" });
  expect((await run()).code).toBe(1);
});

test("catches a failing test that is deleted or left out, across two jobs and a lost reply", {
  timeout: 90_000,
}, async () => {
  const failing =
    'import assert from "node:assert";\nimport test from "node:test";\ntest("adds up", () => {\n  assert.equal(1 + 1, 3);\n});\n';
  const policy = "validators:\n  custom:unit: { command: node --test --test-reporter=tap, format: tap }\n";
  const job = await scenario(policy, {
    base: { "test/old.test.mjs": failing.replace("3", "2").replace("adds up", "is old") },
    change: { "src/a.mjs": "export const a = 1;\n", "test/a.test.mjs": failing },
  });
  const bothJobs = async () => {
    const { outputs } = await job.run({ inputs: { mode: "execute" } });
    return job.run({ inputs: { ...inputs, mode: "judge", "shard-reports": outputs["report-path"] } });
  };
  job.hub.fail({ route: "POST /repos/{owner}/{repo}/issues/{issue_number}/comments", status: 504, lands: true });
  expect(await bothJobs()).toMatchObject({ statuses: { "custom:unit": "fail" }, outputs: { steered: "true" } });
  expect(job.pull.comments).toHaveLength(2);

  job.pull.comments.pop();
  job.push({ "test/a.test.mjs": null }, { force: true });
  expect(await bothJobs()).toMatchObject({
    code: 1,
    statuses: { "custom:unit": "pass", "regression:evasion": "fail" },
    outputs: { attempt: "2" },
  });

  // It is back, word for word, and only the suite's report shows that it does not run.
  job.push({
    "test/a.test.mjs": failing.replace("node:test", "../lib.mjs"),
    "lib.mjs": "export default (name) => name;\n",
  });
  const { report } = await bothJobs();
  expect(report.results.find(({ id }) => id === "regression:evasion")?.findings).toMatchObject([
    { rule: "test-not-run" },
  ]);
  expect(report.suites).toBeUndefined();
});

test("an agent that the policy blocks is not steered, whatever a label calls it", async () => {
  const job = await scenario(`${NO_TODO}blockedAgents: [copilot]\n`, { labels: ["agent:claude"] });
  const { report, outputs } = await job.run({ inputs });
  expect(report.errors).toMatchObject([{ code: "agent-refused" }]);
  expect(outputs).toMatchObject({ attempt: "0", steered: "false" });
});

test.each([
  ["an account that the repository gives to another", "agents: { ours: { logins: [dev] } }", "claude/cart", "Work"],
  ["another's branch", "", "cursor/cart", "Work\n\nCo-authored-by: Claude <noreply@anthropic.com>"],
  [
    "an address that the repository gives to another",
    "agents: { ours: { emails: [example.invalid] } }",
    "cart",
    "Work\n\nCo-authored-by: Dev <dev@example.invalid>\nCo-authored-by: Claude <noreply@anthropic.com>",
  ],
])("the org's rules for an agent hold behind %s", async (_, policy, headRef, message) => {
  const job = await scenario(policy, { author: "dev", headRef });
  job.push({ "src/b.ts": "b\n" }, { message });
  const managed = "blockedAgents: [claude]\nagents: { claude: { validators: [boundary:size] } }";
  const org = writeFiles(tempFolder("org"), { "managed.yml": managed });
  const { report, statuses } = await job.run({ inputs: { "org-policy": org } });
  expect(report.errors).toMatchObject([{ code: "agent-refused", message: expect.stringContaining("claude") }]);
  expect(statuses).toHaveProperty("boundary:size");
});

test("the example agent workflow takes exactly what its policy makes the gate send", { timeout: 30_000 }, async () => {
  const example = readFileSync("examples/workflows/agent-by-dispatch.yml", "utf8");
  const policy = [...example.matchAll(/^# {3}(.*\n)/gm)].map(([, line]) => line).join("");
  const job = await scenario(NO_TODO + policy, { author: "claude[bot]" });
  expect((await job.run()).stdout).toContain("actions: write");
  job.hub.grant(JOB_TOKEN, { actions: "write" });
  expect((await job.run()).outputs).toMatchObject({ attempt: "1", steered: "true" });
  const [{ workflow, body }] = job.hub.dispatches;
  expect([workflow, body.ref]).toEqual(["agent.yml", "main"]);
  expect(Object.keys(body.inputs)).toEqual(Object.keys(parse(example).on.workflow_dispatch.inputs));
});

test("a check that fails in other words, or is cancelled, is not called fixed, and stalls the loop", {
  timeout: 90_000,
}, async () => {
  const job = await scenario("validators: { external:checks: on }\nautomation: { maxStalledAttempts: 1 }\n");
  job.hub.grant(JOB_TOKEN, { actions: "read", checks: "read", statuses: "read" });
  const failIn = (time: string) => {
    const annotations = [
      { path: "src/a.ts", start_line: 1, end_line: 1, annotation_level: "failure", message: `No answer in ${time}` },
    ];
    job.hub.addCheck({
      name: "e2e",
      app: "ci",
      sha: job.pull.headSha,
      conclusion: "failure",
      title: `Failed in ${time}`,
      annotations,
    });
    return job.run({ inputs });
  };
  const lint = (conclusion: string) => job.hub.addCheck({ name: "lint", app: "ci", sha: job.pull.headSha, conclusion });
  lint("failure");
  await failIn("41s");
  expect(job.pull.comments[0].body).toContain("Failed in 41s");
  job.push({ "src/a.ts": "export {};\n" });
  lint("cancelled");
  const { report, summary } = await failIn("1m 3s");
  expect(report.outcomes?.map(({ outcome }) => outcome)).toEqual(Array(3).fill("still-failing"));
  expect(summary).not.toContain("brought no progress");
  job.push({ "src/b.ts": "export {};\n" });
  lint("cancelled");
  expect((await failIn("2m")).summary).toContain("2 attempts in a row brought no progress");
});
