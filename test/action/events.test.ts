import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { WORKFLOW } from "../support/action.js";
import { tempFolder } from "../support/environment.js";
import { JOB_TOKEN } from "../support/github/index.js";
import { TestRepo } from "../support/repo.js";
import { NO_TODO, POLICY, scenario, tracer, writes } from "./scenarios.js";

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

test("a push borrows neither the approval of another commit nor a pull request that shows no change", async () => {
  const job = await scenario({
    number: 5,
    base: { [POLICY]: NO_TODO.replace("{ options", "{ level: review, options") },
  });
  job.hub.review(5, "maintainer", "APPROVED");
  const after = job.repo.commit({ "src/b.ts": "// TODO\n" });
  job.repo.git("branch", "twin");
  job.hub.openPull({ number: 2, baseRef: "twin", headSha: after });
  // The older one is listed first.
  job.hub.issues.delete(5);
  job.hub.issues.set(5, job.pull);
  const run = await job.run({ event: "push", payload: { ref: "refs/heads/work", after }, checkout: "work" });
  expect(run.report).toMatchObject({ verdict: "review", changedFiles: 2 });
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

test("a checkout may belong to another user, as in a container, and a token that it persisted is not sent twice", async () => {
  const job = await scenario();
  const clone = job.checkOut(job.testMerge());
  clone.git(
    "config",
    `http.${job.hub.url}/.extraheader`,
    `AUTHORIZATION: basic ${btoa(`x-access-token:${JOB_TOKEN}`)}`,
  );
  const env = { GIT_TEST_ASSUME_DIFFERENT_OWNER: "1" };
  expect((await job.run({ workspace: clone.dir, env })).outputs.verdict).toBe("fail");
});

test("a partial clone gets the files that it lacks, though the checkout kept no token", async () => {
  const job = await scenario({ base: { [POLICY]: NO_TODO, "src/a.ts": "old\n" } });
  job.repo.git("config", "uploadpack.allowFilter", "true");
  const clone = new TestRepo(tempFolder("workspace"));
  clone.git("clone", "-q", "--depth=1", "--filter=blob:none", "--sparse", pathToFileURL(job.repo.dir).href, ".");
  clone.git("remote", "set-url", "origin", `${job.hub.url}/${job.hub.fullName}`);
  expect((await job.run({ workspace: clone.dir })).annotations).toMatchObject([{ file: "src/a.ts" }]);
});

test("a pushed merge that only looks like the test merge hides nothing", async () => {
  const job = await scenario();
  const twin = job.repo.git("commit-tree", "-p", "main", "-m", "Twin", "work^{tree}");
  const merge = job.repo.git("commit-tree", "-p", twin, "-p", job.pull.headSha, "-m", "Merge", "work^{tree}");
  job.repo.git("update-ref", "refs/heads/later", merge);
  const run = await job.run({ workspace: job.checkOut("later").dir });
  expect(run.annotations).toMatchObject([{ file: "src/a.ts" }]);
});
