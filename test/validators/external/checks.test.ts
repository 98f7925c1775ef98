import { expect, test } from "vitest";
import { stepLog } from "../../../src/github/check-failure.js";
import { runValidator } from "../../../src/testing/tester.js";
import checks from "../../../validators/external/checks.js";
import { nameMatcher } from "../../../validators/shared/external/check-names.js";
import { accessTo, OWN_RUN } from "../../support/github/access.js";
import { JOB_TOKEN, startGitHub } from "../../support/github/index.js";

const GATE_WORKFLOW = ".github/workflows/steergate.yml";
const LOG = `\uFEFF2030-01-01T10:00:00.1000000Z ##[group]Run npm ci
2030-01-01T10:00:00.2000000Z ##[endgroup]
2030-01-01T10:00:05.1000000Z npm warn error-ex is deprecated
2030-01-01T10:00:05.2000000Z ##[group]Run npm test
2030-01-01T10:00:05.3000000Z env:
2030-01-01T10:00:05.3000000Z   DATABASE: internal
2030-01-01T10:00:05.4000000Z ##[endgroup]
2030-01-01T10:00:06.0000000Z \u001B[31mAssertionError: expected 3 to be 4\u001B[0m
2030-01-01T10:00:07.1000000Z ##[error]Process completed with exit code 1.
2030-01-01T10:00:07.2000000Z Post job cleanup.
2030-01-01T10:00:09.0000000Z ##[error]The cache was not saved.
`;
const STEPS = [
  { name: "Install", conclusion: "success", startedAt: "2030-01-01T10:00:00Z", completedAt: "2030-01-01T10:00:05Z" },
  { name: "Test", conclusion: "failure", startedAt: "2030-01-01T10:00:05Z", completedAt: "2030-01-01T10:00:07Z" },
];

/** The gate's own job is always running, under a name that is not its key. */
async function setUp() {
  const hub = await startGitHub();
  const pull = hub.openPull();
  const sha = pull.headSha;
  hub.addWorkflowRun({ id: OWN_RUN, sha, path: GATE_WORKFLOW });
  hub.addCheck({ name: "Gate", sha, runId: OWN_RUN, runner: "runner-1", steps: [{ name: "Judge" }] });
  const job = (name: string, conclusion?: string, more = {}, runMore = {}) => {
    const run = hub.addWorkflowRun({
      sha,
      path: `.github/workflows/${name}.yml`,
      conclusion,
      ...more,
      ...runMore,
      id: hub.nextId(),
    });
    const check = hub.addCheck({ name, sha, runId: run.id, conclusion, steps: STEPS, ...more });
    return { run, check };
  };
  const judge = (options = {}, env = {}) =>
    runValidator(checks, {
      options: { interval: "1ms", deadline: "20s", ...options },
      context: { github: accessTo(hub, pull), env },
    });
  /** Does something before the given look at the checks, counted from 1. */
  const onLook = (wanted: number, act: () => void) => {
    let looks = 0;
    hub.beforeRequest = ({ route }) => route.endsWith("/actions/runs") && ++looks === wanted && act();
  };
  return { hub, pull, sha, job, judge, onLook };
}

const rulesOf = ({ findings = [] }) => findings.map(({ rule, level }) => [rule, level].filter(Boolean).join(" "));

test("passes on jobs, apps' checks and statuses that passed, through every page", async () => {
  const { hub, sha, job, judge } = await setUp();
  job("unit", "success");
  job("docs", "skipped");
  for (let index = 0; index < 110; index++)
    hub.addCheck({ name: `scan ${index}`, sha, app: "scanner", conclusion: "neutral" });
  hub.statuses.push({ sha, context: "deploy", state: "failure" }, { sha, context: "deploy", state: "success" });
  expect(await judge()).toMatchObject({ passed: true, summary: "113 other checks passed." });
});

test("never waits for, or blames, a gate", async () => {
  const { hub, sha, job, judge } = await setUp();
  job("earlier run", "failure", {}, { path: GATE_WORKFLOW });
  hub.addWorkflowRun({ sha, path: GATE_WORKFLOW });
  job("org gate", undefined, { steps: [{ name: "Run acme/steergate@v1" }] });
  job("agent session", undefined, {}, { event: "dynamic" });
  hub.addCheck({
    name: "Execute",
    sha,
    runId: OWN_RUN,
    conclusion: "failure",
    steps: [{ name: "Run acme/steergate@v1" }],
  });
  hub.addCheck({ name: "Steergate findings", sha, conclusion: "neutral" });
  expect(await judge({ deadline: "1ms" })).toMatchObject({
    passed: true,
    summary: "No other check ran on this commit.",
  });
});

test("judges the other jobs of its own workflow run", async () => {
  const { hub, sha, judge } = await setUp();
  hub.addCheck({ name: "unit", sha, runId: OWN_RUN, conclusion: "failure", steps: STEPS });
  expect(rulesOf(await judge({ rerun: true }))).toEqual(["check-failed"]);
  expect(hub.reruns).toEqual([]);
});

test("knows its own job before GitHub lists its run", async () => {
  const { hub, judge } = await setUp();
  hub.workflowRuns.length = 0;
  hub.beforeRequest = ({ route }) => route.endsWith("/jobs") && hub.addWorkflowRun({ id: OWN_RUN, sha: "" });
  expect((await judge({ deadline: "1ms" })).passed).toBe(true);
});

test("a job that also runs the gate still counts when another of its steps failed", async () => {
  const { job, judge } = await setUp();
  job("unit", "failure", { steps: [...STEPS, { name: "Run acme/steergate@v1", conclusion: "skipped" }] });
  expect(rulesOf(await judge())).toEqual(["check-failed"]);
});

test("explains a failure with its step, its annotations and its log", async () => {
  const { job, judge } = await setUp();
  const at = { path: "src/sum.ts", start_line: 3, end_line: 3 };
  const annotations = [
    { ...at, annotation_level: "failure", message: "expected 3 to be 4" },
    { ...at, annotation_level: "warning", message: "unused" },
    { ...at, path: ".github", annotation_level: "failure", message: "Process completed with exit code 1." },
  ];
  job("unit", "failure", { log: LOG, annotations });
  const { findings, details, summary } = await judge();
  expect(summary).toBe("1 of 1 other check did not pass.");
  expect(findings).toMatchObject([
    { message: expect.stringContaining('"unit" failed at the step "Test"') },
    { path: "src/sum.ts", line: 3, message: '"unit": expected 3 to be 4' },
  ]);
  expect(details?.split("\n").slice(1)).toEqual([
    "$ npm test",
    "AssertionError: expected 3 to be 4",
    "Process completed with exit code 1.",
  ]);
});

test("keeps all of a log that has no markers or step times", () => {
  expect(stepLog("2030-01-01T10:00:06.0000000Z one\r\ntwo")).toBe("one\ntwo");
});

test("waits for a running job, and for a queued run that has none yet", async () => {
  const { hub, sha, judge, onLook } = await setUp();
  const run = hub.addWorkflowRun({ sha });
  onLook(3, () => {
    run.conclusion = "failure";
    hub.addCheck({ name: "late", sha, runId: run.id, conclusion: "timed_out" });
  });
  expect((await judge()).findings).toMatchObject([
    { check: "late", message: expect.stringContaining('"late" timed out') },
  ]);
});

test("a workflow that could not start has failed", async () => {
  const { hub, sha, judge } = await setUp();
  hub.addWorkflowRun({ sha, conclusion: "startup_failure" });
  expect(rulesOf(await judge())).toEqual(["check-failed"]);
});

test("a newer run of a workflow replaces a cancelled one", async () => {
  const { job, judge } = await setUp();
  job("unit", "cancelled");
  job("unit", "success");
  expect((await judge()).passed).toBe(true);
});

test("is an error at the deadline, unless something has already failed", async () => {
  const { job, judge } = await setUp();
  job("slow");
  await expect(judge({ deadline: "30ms", required: ["deploy *"] })).rejects.toMatchObject({
    code: "checks-pending",
    message: expect.stringContaining('"slow" (in_progress), "deploy *" (not started)'),
  });
  job("unit", "failure");
  expect(rulesOf(await judge({ deadline: "30ms" }))).toEqual(["check-failed", "check-pending review"]);
});

test("allowed failures are neither waited for nor judged", async () => {
  const { job, judge } = await setUp();
  job("Nightly linux");
  job("bench (arm)", "failure");
  expect((await judge({ allowedFailures: ["nightly *", "bench"], deadline: "1ms" })).passed).toBe(true);
});

test("a person gets what is not the change's doing", async () => {
  const { pull, job, judge } = await setUp();
  job("unit", "failure");
  job("unit", "failure", { sha: pull.baseSha }, { event: "push" });
  job("e2e", "cancelled");
  expect(rulesOf(await judge())).toEqual(["check-unfinished review", "fails-on-base review"]);
});

test.each([
  ["success", ["flaky warn"]],
  ["failure", ["check-failed"]],
])("re-runs a failed job once, and then it is a %s", async (conclusion, rules) => {
  const { hub, job, judge, onLook } = await setUp();
  hub.grant(JOB_TOKEN, { actions: "write" });
  const { run } = job("unit", "failure");
  onLook(3, () => Object.assign(run, { conclusion }) && Object.assign(hub.checkRuns.at(-1), { conclusion }));
  expect(rulesOf(await judge({ rerun: true }))).toEqual(rules);
  await judge({ rerun: true });
  expect(hub.reruns).toHaveLength(1);
});

test("a token that cannot re-run still reports the failure, and one that cannot read is an error", async () => {
  const { hub, job, judge } = await setUp();
  job("unit", "failure");
  expect(rulesOf(await judge({ rerun: true }))).toEqual(["check-failed"]);
  hub.grant(JOB_TOKEN, { actions: undefined });
  await expect(judge()).rejects.toMatchObject({ fix: expect.stringContaining("actions: read") });
});

const needs = (results) => ({
  STEERGATE_NEEDS: JSON.stringify(
    Object.fromEntries(Object.entries(results).map(([name, result]) => [name, { result }])),
  ),
});

test("a needs context that passed costs no request", async () => {
  const { hub, judge } = await setUp();
  const result = await judge({ allowedFailures: ["execute"] }, needs({ unit: "success", execute: "failure" }));
  expect(result).toMatchObject({ passed: true, summary: "1 other check passed." });
  expect(hub.requests).toEqual([]);
});

test("a needed job is explained by its matrix's failed cell, and a skipped one by what failed before it", async () => {
  const { hub, sha, judge } = await setUp();
  hub.addCheck({ name: "unit (linux)", sha, runId: OWN_RUN, conclusion: "failure", steps: STEPS, log: LOG });
  hub.addCheck({ name: "e2e", sha, runId: OWN_RUN, conclusion: "skipped" });
  expect((await judge({}, needs({ unit: "failure" }))).details).toContain("expected 3 to be 4");
  expect((await judge({}, needs({ e2e: "skipped" }))).findings).toMatchObject([
    { message: expect.stringContaining("unit (linux)") },
  ]);
  expect(rulesOf(await judge({}, needs({ renamed: "failure" })))).toEqual(["check-failed"]);
});

test.each(["", "Object", "{}", '{"unit":1}'])("the needs context %j is an error", async (STEERGATE_NEEDS) => {
  await expect(runValidator(checks, { context: { env: { STEERGATE_NEEDS } } })).rejects.toMatchObject({
    code: "bad-needs",
  });
});

test.each([
  ["test", "Test", true],
  ["test", "test (linux, 20)", true],
  ["test", "tests", false],
  ["codecov/*", "codecov/patch", true],
  ["*e2e*", "ci / e2e [1/2]", true],
  ["a*a", "a", false],
  ["a.c", "abc", false],
])("%s against %s is %s", (pattern, name, matches) => {
  expect(nameMatcher([pattern])(name)).toBe(matches);
});
