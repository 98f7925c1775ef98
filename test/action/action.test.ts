import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readMarker } from "../../src/loop/marker.js";
import { logCommands, Scenario, WORKFLOW } from "../support/action.js";
import { tempFolder } from "../support/environment.js";
import { JOB_TOKEN, READ_TOKEN, STEER_TOKEN, startGitHub } from "../support/github/index.js";

import { TestRepo } from "../support/repo.js";

const POLICY = ".steergate/policy.yml";
const NO_TODO = "preset: none\nvalidators:\n  contract:patterns: { options: { forbid: [TODO] } }\n";
const COPILOT = { author: "Copilot", headRef: "copilot/work" };
const STEER = { "steer-token": STEER_TOKEN };

async function scenario(options: ConstructorParameters<typeof Scenario>[1] = {}) {
  const base = { [POLICY]: NO_TODO, ...options.base };
  return new Scenario(await startGitHub(), { change: { "src/a.ts": "ok\n// TODO\n" }, ...options, base });
}

const writes = ({ requests }) => requests.filter(({ route }) => !/^GET|graphql/.test(route));

/** A command that leaves a file behind, so that a test can tell whether the change's code ran. */
function tracer() {
  const trace = join(tempFolder("trace"), "ran");
  const command = `node -e "require('fs').writeFileSync(process.env.TRACE, '')"`;
  const entry = JSON.stringify({ command, env: { TRACE: trace } });
  return { policy: `${NO_TODO}  custom:trace: ${entry}\n`, ran: () => existsSync(trace) };
}

test("fails an agent's pull request, annotates it and steers it, then passes the fix", async () => {
  const job = await scenario({
    ...COPILOT,
    number: 7,
    body: "Closes #8",
    base: { [POLICY]: NO_TODO.replace("none", "recommended") },
  });
  job.hub.openIssue({ labels: ["scope:src"] });
  job.push({ "docs/stray.md": "Out of scope\n" });

  const failed = await job.run({ inputs: STEER });
  expect(failed).toMatchObject({ code: 1, stderr: "", outputs: { verdict: "fail", attempt: "1", steered: "true" } });
  expect(failed.annotations).toEqual(
    expect.arrayContaining([
      expect.objectContaining({
        name: "error",
        file: "src/a.ts",
        line: "2",
        title: expect.stringContaining("contract:patterns"),
      }),
      expect.objectContaining({ name: "error", file: "docs/stray.md" }),
    ]),
  );
  expect(failed.summary).toContain(`${job.hub.url}/acme/shop/blob/${job.pull.headSha}/src/a.ts`);
  expect(job.pull.comments.map(({ author }) => author)).toEqual(["maintainer", "github-actions[bot]"]);
  expect(job.pull.comments[0].body).toContain("@copilot");
  expect(failed.requests.length).toBeLessThanOrEqual(12);

  job.push({ "src/a.ts": "ok\n", "docs/stray.md": null });
  const passed = await job.run({ inputs: STEER });
  expect(passed).toMatchObject({ code: 0, annotations: [], outputs: { verdict: "pass", steered: "false" } });
  expect(job.pull.comments).toHaveLength(2);
});

test("a moved base brings its policy but not its changes, and lines are those of the head", async () => {
  const text = Array.from({ length: 10 }, (_, line) => `${line}\n`).join("");
  const job = await scenario({
    base: { [POLICY]: "preset: none\n", "a.txt": text },
    change: { "a.txt": `${text}TODO\n` },
  });
  job.commitOn("main", { "a.txt": `new\nlines\n${text}`, "theirs.txt": "TODO\n" });
  const merge = job.testMerge();
  job.commitOn("main", { [POLICY]: NO_TODO });
  const run = await job.run({ checkout: merge });
  expect(run.annotations).toMatchObject([{ file: "a.txt", line: "11" }]);
  expect(run.report).toMatchObject({ head: job.pull.headSha, changedFiles: 1 });
});

test("a read-only token gives the same verdict, annotations and summary", async () => {
  const job = await scenario({ fork: "stranger/shop", author: "stranger", change: { "a.ts": "TODO\n".repeat(12) } });
  const run = await job.run({ inputs: { token: READ_TOKEN } });
  expect(run).toMatchObject({ code: 1, outputs: { verdict: "fail" } });
  expect([...job.pull.comments, ...job.hub.checkRuns]).toEqual([]);
  const writable = await job.run();
  expect(run.annotations).toEqual(writable.annotations);
  expect(run.summary).toBe(writable.summary);
  expect(run.summary).toContain("a.ts:12");
});

test("past ten annotations, all go on a neutral check run in batches of 50", async () => {
  const job = await scenario({ change: { "a.ts": "TODO\n".repeat(120) } });
  const run = await job.run();
  expect(run.annotations).toHaveLength(10);
  const batches = writes(run).filter(({ route }) => route.includes("check-runs"));
  expect(batches.map(({ body }) => body.output.annotations.length)).toEqual([50, 50, 20]);
  expect(job.hub.checkRuns).toMatchObject([{ sha: job.pull.headSha, conclusion: "neutral" }]);
  expect(new Set(job.hub.checkRuns[0].annotations.map((annotation) => annotation.start_line)).size).toBe(120);
});

test("fixes become suggested changes, inside the diff and only once", async () => {
  const findings = [2, 20].map((line) => ({ path: "a.txt", line, message: "Spell it out.", suggestion: "fixed" }));
  const plugin = `export default { name: "fix", validators: [{ id: "custom:fix", run: () => (${JSON.stringify({ passed: false, summary: "Typos", findings })}) }] };`;
  const text = Array.from({ length: 20 }, (_, line) => `${line}\n`).join("");
  const job = await scenario({
    base: {
      [POLICY]: "preset: none\nplugins: [./fix.mjs]\nvalidators: { custom:fix: on }",
      ".steergate/fix.mjs": plugin,
      "a.txt": text,
    },
    change: { "a.txt": text.replace("1\n", "typo\n") },
  });
  job.commitOn("main", { "other.txt": "moved\n" });
  await job.run();
  await job.run();
  expect(job.pull.reviewComments).toMatchObject([
    { path: "a.txt", line: 2, body: expect.stringContaining("```suggestion\nfixed\n```") },
  ]);
  expect(job.pull.reviews).toHaveLength(1);
});

test("no output holds a token or a secret, and the change's text commands nothing", async () => {
  const secret = "canary-value-0123456789";
  const hostile = `TODO ${secret} ${JOB_TOKEN} ##[add-mask]a %0A::add-mask::b\r::stop-commands::c`;
  const job = await scenario({ change: { "a,title=x::##[debug].ts": `${hostile}\n` } });
  const run = await job.run({ env: { DEPLOY_SECRET: secret } });
  const everything = JSON.stringify([run.stdout, run.stderr, run.summary, run.report, job.pull.comments]);
  expect(everything).not.toMatch(new RegExp(`${secret}|${JOB_TOKEN}`));
  expect(logCommands(run.stdout)).toMatchObject([{ name: "error", file: "a,title=x::##[debug].ts" }]);
});

test("steer-token with a validator that executes is an error before anything runs", async () => {
  const { policy, ran } = tracer();
  const job = await scenario({ ...COPILOT, base: { [POLICY]: policy } });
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

test.each(["pull_request_target", "workflow_run"])(
  "under %s the change is judged from git, and never run",
  async (event) => {
    const { policy, ran } = tracer();
    const job = await scenario({ fork: "stranger/shop", base: { [POLICY]: policy } });
    job.commitOn("main", { "theirs.txt": "TODO\n" });
    const payload = { workflow_run: { head_sha: job.pull.headSha, path: WORKFLOW, pull_requests: [] } };
    const refused = await job.run({ event, payload, checkout: job.testMerge() });
    expect(refused.report.errors).toMatchObject([{ code: "exec-refused", message: expect.stringContaining(event) }]);
    expect(ran()).toBe(false);
    const judged = await job.run({ event, payload, inputs: { "policy-inline": "validators: { custom:trace: off }" } });
    expect(judged.annotations).toMatchObject([{ file: "src/a.ts", line: "2" }]);
  },
);

test("execute jobs share the commands and write nothing, and the judge needs every report", async () => {
  const commands = `  custom:good: { command: node -e 0 }\n  custom:bad: { command: "node -e \\"throw 'broken build'\\"" }\n`;
  const job = await scenario({ ...COPILOT, base: { [POLICY]: NO_TODO + commands } });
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

test("a merge group is judged alone, with its pull request's task, and nothing is written", async () => {
  const job = await scenario({ labels: ["scope:docs", "validator:boundary:scope"], change: { "src/a.ts": "ok\n" } });
  const base_sha = job.commitOn("queue", { "ahead.txt": "TODO\n" });
  const head_sha = job.commitOn("queue", { "src/a.ts": "ok\n" });
  const head_ref = `refs/heads/gh-readonly-queue/main/pr-1-${base_sha}`;
  const payload = { merge_group: { base_sha, head_sha, head_ref, base_ref: "refs/heads/main" } };
  const run = await job.run({ event: "merge_group", payload, checkout: "queue" });
  expect(run.statuses).toEqual({ "contract:patterns": "pass", "boundary:scope": "fail" });
  expect(writes(run)).toEqual([]);
});

test("a push is judged by what it added on a trusted branch, and as a whole on any other", async () => {
  const job = await scenario({ base: { [POLICY]: `${NO_TODO}trustedBranches: [release]\n` } });
  const push = async (branch: string) => {
    const before = job.commitOn(branch, { [`${branch}.txt`]: "TODO\n" });
    const after = job.commitOn(branch, { [`${branch}-2.txt`]: "TODO\n" });
    const run = await job.run({
      event: "push",
      payload: { ref: `refs/heads/${branch}`, before, after },
      checkout: branch,
    });
    return run.annotations.map(({ file }) => file).sort();
  };
  expect(await push("release")).toEqual(["release-2.txt"]);
  expect(await push("topic")).toEqual(["topic-2.txt", "topic.txt"]);
  expect(await push("main")).toEqual(["main-2.txt"]);
});

test("a stacked pull request is judged by its own change, under the default branch's policy", async () => {
  const job = await scenario();
  job.commitOn("lower", { [POLICY]: "preset: none\n", "lower.txt": "TODO\n" });
  job.pull.baseRef = "lower";
  expect((await job.run()).annotations).toMatchObject([{ file: "src/a.ts" }]);
});

test("a checkout of the head itself is deepened until the merge base is found", async () => {
  const job = await scenario();
  job.commitOn("main", { "theirs.txt": "TODO\n" });
  const ahead = Array.from({ length: 40 }, (_, index) => index).reduce(
    (parent, index) => job.repo.git("commit-tree", "-p", parent, "-m", `${index}`, "work^{tree}"),
    job.pull.headSha,
  );
  job.repo.git("update-ref", "refs/heads/work", ahead);
  job.hub.push(1, ahead);
  const run = await job.run({ checkout: "work", inputs: { "working-directory": "src" } });
  expect(run.report).toMatchObject({ base: job.pull.baseSha, changedFiles: 1, verdict: "fail" });
});

test("a workflow that the pull request edits can tighten the gate but not loosen it", async () => {
  const workflow = (inputs: object) =>
    JSON.stringify({ jobs: { gate: { steps: [{ uses: "acme/steergate@v1", with: inputs }] } } });
  const inputs = {
    "policy-inline": "validators: { contract:patterns: off, boundary:scope: off, boundary:size: on }",
    scope: "**",
    "working-directory": "src",
  };
  const job = await scenario({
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
  const job = await scenario({ base: { [POLICY]: "preset: none\n" } });
  const rule =
    "rollout:\n  - match: { topics: [payments] }\n    validators:\n      contract:patterns: { options: { forbid: [TODO] } }\n";
  job.hub.addRepository("acme/ci-policy").gitFolder = TestRepo.create({ "managed.yml": rule }).dir;
  job.hub.topics = ["payments"];
  const run = await job.run({ inputs: { "org-policy": "acme/ci-policy@main", "org-policy-token": READ_TOKEN } });
  expect(run.report.results).toMatchObject([{ id: "contract:patterns", status: "fail", managed: true }]);
});

test("refresh re-runs the gate's job after a waiver, and gives no verdict", async () => {
  const workflow = "jobs: { gate: { steps: [{ uses: acme/steergate@v1 }] } }";
  const job = await scenario({ base: { [WORKFLOW]: workflow } });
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

test("what cannot be judged is an error with its fix, and leaves no stack trace or temporary file", async () => {
  const job = await scenario();
  const temp = tempFolder("tmp");
  const { dir: workspace } = job.checkOut(job.testMerge());
  const errorOf = async (options) => {
    const run = await job.run({ workspace, ...options, env: { TMPDIR: temp, ...options.env } });
    expect(run).toMatchObject({ code: 2, stderr: "", outputs: { verdict: "error" } });
    expect(run.stdout).not.toMatch(/\n\s+at /);
    expect(run.annotations[0].message).toContain(run.report.errors[0].fix);
    return run.report.errors[0].code;
  };
  expect(await errorOf({ inputs: { mode: "refresh" } })).toBe("unsupported-event");
  expect(await errorOf({ event: "issue_comment" })).toBe("unsupported-event");
  expect(await errorOf({ env: { GITHUB_EVENT_PATH: join(workspace, "src/a.ts") } })).toBe("bad-event");
  expect(await errorOf({ inputs: { token: "expired-token" } })).toBe("github");
  expect(await errorOf({ workspace: tempFolder("empty") })).toBe("not-a-repository");
  expect(job.pull.comments.at(-1)?.body).toContain("actions/checkout");
  job.hub.grant(JOB_TOKEN, { contents: undefined });
  expect(await errorOf({})).toBe("fetch-failed");
  expect(readdirSync(temp)).toEqual([]);
});

test("a token that the checkout persisted is not sent twice", async () => {
  const job = await scenario();
  const clone = job.checkOut(job.testMerge());
  clone.git(
    "config",
    `http.${job.hub.url}/.extraheader`,
    `AUTHORIZATION: basic ${btoa(`x-access-token:${JOB_TOKEN}`)}`,
  );
  expect((await job.run({ workspace: clone.dir })).outputs.verdict).toBe("fail");
});
