import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { logCommands } from "../support/action.js";
import { tempFolder } from "../support/environment.js";
import { JOB_TOKEN, READ_TOKEN } from "../support/github/index.js";
import { COPILOT, fetched, NO_TODO, POLICY, STEER, scenario, writes } from "./scenarios.js";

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

test("a read-only token gives the same verdict, annotations and summary", async () => {
  const job = await fetched({ fork: "stranger/shop", author: "stranger", change: { "a.ts": "TODO\n".repeat(12) } });
  const run = await job.run({ inputs: { token: READ_TOKEN } });
  expect(run).toMatchObject({ code: 1, outputs: { verdict: "fail" } });
  expect([...job.pull.comments, ...job.hub.checkRuns]).toEqual([]);
  const writable = await job.run();
  expect(run.annotations).toEqual(writable.annotations);
  expect(run.summary).toBe(writable.summary);
  expect(run.summary).toContain("a.ts:12");
});

test("past ten annotations, all go on a neutral check run in batches of 50", async () => {
  const job = await fetched({ change: { "a.ts": "TODO\n".repeat(120) } });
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
  const job = await fetched({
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
  expect(logCommands(run.stdout)).toMatchObject([
    { name: "error", message: expect.stringContaining("a,title=x::## [debug].ts") },
  ]);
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

test("another job's failure and a reviewer's request reach the agent", async () => {
  const job = await fetched({
    ...COPILOT,
    base: { [POLICY]: "preset: none\nvalidators: { external:checks: on, external:reviews: on }" },
  });
  const sha = job.pull.headSha;
  const runId = job.hub.addWorkflowRun({ sha, conclusion: "failure" }).id;
  job.hub.addCheck({ name: "unit", sha, runId, conclusion: "failure", log: "Error: the cart is empty" });
  job.hub.review(1, "maintainer", "CHANGES_REQUESTED", { body: "Round the total" });
  const run = await job.run({ event: "pull_request_review", inputs: STEER });
  expect(run.statuses).toEqual({ "external:checks": "fail", "external:reviews": "fail" });
  for (const text of ["the cart is empty", "Round the total"]) expect(job.pull.comments[0].body).toContain(text);
});
