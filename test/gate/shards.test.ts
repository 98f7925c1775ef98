import { beforeAll, expect, test } from "vitest";
import type { Report } from "../../src/model/report.js";
import { parseShardReport } from "../../src/run/shard-report.js";
import { POLICY, policyOf, runGate } from "../support/gate.js";
import { TestRepo } from "../support/repo.js";

const repo = TestRepo.create(
  {
    [POLICY]: policyOf({
      "custom:build": { command: "exit 0", needs: ["boundary:no-empty-changes"] },
      "custom:unit": { command: "exit 1", needs: ["custom:build"] },
      "custom:lint": { command: "exit 0" },
      "custom:reads": { use: "contract:patterns", options: { forbid: ["bad"] } },
    }),
  },
  { a: "bad\n" },
);
const judge = (shardReports: Report[]) =>
  runGate(repo, { part: { mode: "judge", shardReports }, refuseExec: { reason: "no", fix: "no" } });
let first: Report;
let second: Report;

beforeAll(async () => {
  const execute = async (index: number) =>
    (await runGate(repo, { part: { mode: "execute", shard: { index, count: 2 } } })).report;
  [first, second] = [
    parseShardReport(JSON.stringify(await execute(1)), "1.json"),
    parseShardReport(JSON.stringify(await execute(2)), "2.json"),
  ];
});

test("shards keep a needs group together, and the judge reaches the verdict of one job", async () => {
  expect(first.results.map(({ id }) => id).sort()).toEqual([
    "boundary:no-empty-changes",
    "custom:build",
    "custom:unit",
  ]);
  expect(second.results.map(({ id }) => id)).toEqual(["custom:lint"]);
  expect((await judge([second, first])).statuses).toEqual((await runGate(repo)).statuses);
});

test("the judge computes for itself whatever does not execute", async () => {
  const forged = { id: "custom:reads", status: "pass" as const, summary: "", findings: [], durationMs: 0 };
  expect((await judge([first, { ...second, results: [...second.results, forged] }])).statuses["custom:reads"]).toBe(
    "fail",
  );
});

test.each<[string, () => Report[], string]>([
  ["no report", () => [], "missing-shard-result"],
  ["a missing shard", () => [first], "missing-shard"],
  ["a shard given twice", () => [first, second, second], "missing-shard"],
  ["a dropped result", () => [first, { ...second, results: [] }], "missing-shard-result"],
  ["another commit", () => [first, { ...second, head: "0".repeat(40) }], "stale-shard"],
  ["another policy", () => [first, { ...second, policy: { digest: "x" } }], "stale-shard"],
  ["another task", () => [first, { ...second, task: undefined }], "stale-shard"],
  ["a report that is no shard's", () => [first, { ...second, shard: undefined }], "stale-shard"],
])("%s is an error", async (_, reports, code) => {
  const { report } = await judge(reports());
  expect([report.verdict, report.errors[0]?.code]).toEqual(["error", code]);
});

test.each(["", "{}", '{"version":1'])("the file %j is refused", (text) => {
  expect(() => parseShardReport(text, "r.json")).toThrow(/r.json is not a Steergate report/);
});
