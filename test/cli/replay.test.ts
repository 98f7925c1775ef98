import { expect, test } from "vitest";
import type { Replay } from "../../src/model/replay.js";
import { steergate } from "../support/cli.js";
import { tempFolder } from "../support/environment.js";
import { POLICY, policyOf } from "../support/gate.js";
import { TestRepo } from "../support/repo.js";

const repo = TestRepo.create();
const blocked = repo.commit({ "a.ts": "ok\ndebugger\n" }, "Debug ::error::it");
repo.commit({ "b.ts": "fine\n" }, "Add b");
repo.commit({
  [POLICY]: policyOf({
    "custom:debugger": {
      use: "contract:patterns",
      paths: ["*.ts"],
      level: { agent: "fail", human: "warn" },
      options: { forbid: ["debugger"] },
    },
    "custom:runs": { command: "exit 1" },
  }),
});

test("judges old commits under today's policy, and runs none of their code", async () => {
  const { code, stdout } = await steergate(["replay", "--last", "50", "--author", "agent", "--format", "json"], {
    cwd: repo.dir,
  });
  const [replayed] = (JSON.parse(stdout) as Replay).repositories;
  expect(code).toBe(0);
  expect(replayed?.verdicts).toEqual({ pass: 2, review: 0, fail: 1, error: 0 });
  expect(replayed?.commits[2]).toMatchObject({
    commit: blocked,
    results: [{ id: "custom:debugger", findings: [{ path: "a.ts", line: 2 }] }],
  });
});

test("gives one table for several folders, and an error for one that is no repository", async () => {
  const { code, stdout } = await steergate([
    "replay",
    "-C",
    repo.dir,
    "-C",
    tempFolder(),
    "-C",
    repo.dir,
    "--author",
    "agent",
  ]);
  expect(code).toBe(2);
  expect(stdout).toMatch(
    /a\.ts:2 This line matches[\s\S]*not a git repository[\s\S]*custom:debugger +2 \(33\.3%\)[\s\S]*\nAll +6 +4 +0 +2 +0 +2 \(33\.3%\)/,
  );
});

test("takes only the last commits, and refuses a count that is none", async () => {
  expect((await steergate(["replay", "--last", "2", "--author", "agent"], { cwd: repo.dir })).stdout).toMatch(
    /^\. +2 +2 +0 +0 +0 +0$/m,
  );
  expect((await steergate(["replay", "--last", "0"], { cwd: repo.dir })).code).toBe(2);
});
