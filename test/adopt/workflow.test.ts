import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parseCodeOwners } from "../../src/adopt/codeowners.js";
import { workflowMistakes } from "../../src/adopt/doctor/workflow.js";
import { template } from "../../src/adopt/init/templates.js";
import { gateJobs } from "../../src/adopt/workflows.js";
import { ONE_STEP, TWO_JOBS } from "./hosted.js";
import { GATE } from "./projects.js";

const job = (line: string) => ONE_STEP.replace("    name: Gate\n", `$&    ${line}\n`);

test.each([
  ["one step", ONE_STEP, []],
  ["two jobs, saved on Windows", `\uFEFF${TWO_JOBS.replaceAll("\n", "\r\n")}`, []],
  ["always() as an expression", TWO_JOBS.replace("if: always()", "if: ${{ always() }}"), []],
  ["no always()", TWO_JOBS.replace("    if: always()\n", ""), ["always!"]],
  ["a cancelled run would pass", TWO_JOBS.replace("if: always()", "if: ${{ !cancelled() }}"), ["always!"]],
  ["no needs", TWO_JOBS.replace("    needs: execute\n", ""), ["needs"]],
  ["a token in execute", TWO_JOBS.replace("mode: execute", "$&\n          steer-token: x"), ["token-beside-code"]],
  ["a condition", job("if: github.actor != 'x'"), ["condition!"]],
  ["a step's condition", `${ONE_STEP}        if: github.actor != 'x'\n`, ["condition!"]],
  ["continue-on-error", `${ONE_STEP}        continue-on-error: true\n`, ["continue-on-error!"]],
  ["a path filter", ONE_STEP.replace("    types:", "    paths-ignore: [docs]\n$&"), ["path-filter"]],
  ["default types", ONE_STEP.replace(/ {4}types:.*\n/, ""), ["types"]],
  ["only pushes", ONE_STEP.replace(/^on:.*?\n\n/ms, "on: [push, merge_group]\n"), ["trigger!"]],
  ["no right to comment", ONE_STEP.replace("pull-requests: write", "pull-requests: read"), ["permissions"]],
  ["no checkout", ONE_STEP.replace(/ +- uses: actions\/checkout.*\n.*\n.*\n/, ""), ["checkout"]],
  ["the placeholder", template("workflows/one-step.yml"), ["placeholder"]],
])("workflow: %s", (_name, text, ids) => {
  const jobs = gateJobs(new Map([[GATE, text]]));
  expect(jobs.length).toBeGreaterThan(0);
  const found = workflowMistakes({ jobs, mergeQueue: true, required: false });
  expect(found.map(({ id, binds }) => id + (binds ? "!" : ""))).toEqual(ids);
});

test.each(readdirSync("examples/workflows"))("the example %s has no mistake but its placeholder", (name) => {
  const jobs = gateJobs(new Map([[GATE, readFileSync(`examples/workflows/${name}`, "utf8")]]));
  const found = workflowMistakes({ jobs, mergeQueue: true, required: name.includes("ruleset") });
  expect(found.filter(({ id }) => id !== "placeholder")).toEqual([]);
});

test("a wrapper that tolerates failure does not bind, and a workflow in a subfolder does not run", () => {
  const action = "runs: { steps: [{ uses: a/steergate@v1, continue-on-error: true }] }";
  const wrapped = ONE_STEP.replace(/tools\/steergate@\w+/, "./gate");
  const jobs = gateJobs(
    new Map([
      [GATE, wrapped],
      ["gate/action.yml", action],
      [".github/workflows/off/a.yml", ONE_STEP],
    ]),
  );
  expect(jobs).toHaveLength(1);
  expect(workflowMistakes({ jobs, required: false })).toMatchObject([{ id: "continue-on-error", binds: true }]);
});

test("a called workflow's check has both jobs' names, and gets the caller's inputs", () => {
  const called =
    "on: workflow_call\njobs: { inner: { name: Gate, steps: [{ uses: a/steergate@v1, with: { mode: '${{ inputs.how }}' } }] } }";
  const caller = "on: pull_request\njobs: { outer: { uses: ./.github/workflows/called.yml, with: { how: judge } } }";
  const files = new Map([
    [".github/workflows/called.yml", called],
    [GATE, caller],
  ]);
  expect(gateJobs(files)).toMatchObject([{ name: "outer / Gate", mode: "judge", path: GATE }]);
});

test.each([
  ["* @a", 1],
  ["\t/.github/   @org/team a@example.invalid # ours", 1],
  [".github @a", 1],
  ["workflows/ @a", 1],
  ["**/workflows @a", 1],
  ["*.yml @a", 1],
  ["/.github/** @a", 1],
  ["/.github/workflows/* @a", 1],
  ["* @a\r\n\r\n.github/workflows/steergate.yml @b\r\n", 3],
  ["* @a\n!.github @b", 1],
  ["* @a\n.github/ nobody", 1],
  ["/.github/* @a", undefined],
  ["/workflows/ @a", undefined],
  ["steergate.yml/ @a", undefined],
  ["/.GitHub/ @a", undefined],
  ["*.{yml,yaml} @a", undefined],
  ["# * @a", undefined],
  ["* @a\n/.github/workflows/", undefined],
])("CODEOWNERS: %j", (text, line) => {
  expect(parseCodeOwners("CODEOWNERS", text).lineFor(GATE)).toBe(line);
});
