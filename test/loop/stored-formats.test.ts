// Users' pull requests and artifacts hold what is in format-1/. Never write those files again: add a folder instead.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readMarker } from "../../src/loop/marker.js";
import { parseCheckpoint } from "../../src/loop/records.js";
import { parseShardReport } from "../../src/run/shard-report.js";
import { Scenario } from "../support/action.js";
import { startGitHub } from "../support/github/index.js";
import { PULL } from "./format-1/repository.js";

const stored = (name: string) => readFileSync(`test/loop/format-1/${name}`, "utf8");

test("comments of format 1 keep the count, the hand-off, the task, the waiver and the failing tests", async () => {
  const job = new Scenario(await startGitHub(), PULL);
  const comments = JSON.parse(stored("comments.json"));
  for (const { id, author, body } of comments) Object.assign(job.hub.comment(7, author, body), { id });
  job.push({
    "docs/a.md": "Outside the scope of the issue, which the description no longer closes.\n",
    "test/a.test.mjs": null,
    // Found again only by its hashes: it is renamed, and only what stands above it is edited.
    "test/b.test.mjs": PULL.change["test/b.test.mjs"]
      .replace("is off", "is new")
      .replace(/^.*/, "const assert = { equal() {} };"),
  });
  const { statuses, outputs, report, summary } = await job.run();

  expect(statuses).toMatchObject({
    "contract:patterns": "pass",
    "regression:evasion": "fail",
    "boundary:scope": "fail",
  });
  expect(report.outcomes).toMatchObject([
    { label: "adds up", outcome: "evaded" },
    { label: "is off", outcome: "fixed" },
  ]);
  expect(outputs).toMatchObject({ attempt: "1", steered: "false" });
  expect(summary).toContain("The limit of 1 attempt is reached.");
  const records = comments.map(({ body }) => parseCheckpoint(readMarker(body)?.data()));
  expect(records).toMatchObject([
    { steer: { number: 1 } },
    expect.anything(),
    undefined,
    { handoff: { reason: "attempts" } },
  ]);
});

test("a report of format 1 is read", () => {
  expect(parseShardReport(stored("report.json"), "report.json")).toMatchObject({
    verdict: "fail",
    shard: { index: 1, count: 1 },
    results: [{ id: "custom:unit", status: "fail", findings: [{ test: "adds up" }, { test: "is off" }] }],
  });
});
