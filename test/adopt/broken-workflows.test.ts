import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { gateFaults, stepsIn } from "../../src/action/workflow-steps.js";
import { gateJobs } from "../../src/adopt/workflows.js";
import { Scenario } from "../support/action.js";
import { steergate } from "../support/cli.js";
import { startGitHub } from "../support/github/index.js";
import { ADMIN_TOKEN, adopted, hosted, ONE_STEP } from "./hosted.js";
import { freshRepo, GATE, init } from "./projects.js";

const STRAY = "on:\n  push:\n    paths:\n      - *.md\n";
const OTHER = { ".github/workflows/docs.yml": STRAY };
const BROKEN_GATE = ONE_STEP.replace("    types:", "    paths: [*.md]\n$&");
const NAMED = `${GATE}:5 is not valid YAML: a value that starts with * needs quotes`;

test.each([
  ["an alias before its anchor", "a: *x\nb: &x 1", ":1 is not valid YAML"],
  ["too many aliases", `a: &a x\nb: [${"*a, ".repeat(2001)}]`, " cannot be read: it has more than 2000 aliases"],
  ["deep nesting", `a: ${"[".repeat(3000)}`, GATE],
  ["a merge of text", "a: &a x\nb: { <<: *a }", " cannot be read"],
  ["a repeated key", "a: 1\nb: 2\na: 3", ":3 is not valid YAML: this key is already set"],
  ["a huge file", "- a\n".repeat(300_000), " cannot be read: it is larger than 1 MiB"],
  ["two documents", "a: 1\n---\nb: 2", ":2 is not valid YAML"],
  ["an alias inside its anchor", "jobs: &a { b: { uses: c, with: *a } }", undefined],
  ["a table as an input", "jobs: { b: { uses: c, with: { d: { toString: e } } } }", undefined],
])("%s is read without a throw", (_name, text, fault) => {
  const files = new Map([[GATE, `${text}\n# steergate\n`]]);
  expect([gateJobs(files), stepsIn(files).length]).toEqual([[], fault ? 0 : 1]);
  expect(gateFaults(files)).toEqual(fault ? [expect.stringContaining(fault)] : []);
});

test("another's broken workflow stops neither init nor doctor", async () => {
  expect((await init(freshRepo(OTHER))).files).toHaveProperty([GATE]);
  expect(await (await hosted(adopted(OTHER))).doctor()).toMatchObject({ gate: "binding", remarks: [] });
});

test.skipIf(process.platform === "win32")("nor does a link that loops or leads nowhere", async () => {
  const uses = { ".github/workflows/ci.yml": "on: push\njobs: { a: { steps: [{ uses: ./.github/loop }] } }\n" };
  const links = {
    ".github/workflows/a.yml": "b.yml",
    ".github/workflows/b.yml": "a.yml",
    ".github/workflows/gone.yml": "nowhere",
    ".github/workflows/folder": "folder",
    ".github/loop": "loop",
    ".gitea": ".gitea",
  };
  const [fresh, gated] = [freshRepo(uses), adopted(uses)];
  for (const { dir } of [fresh, gated])
    for (const [path, target] of Object.entries(links)) symlinkSync(target, join(dir, path));
  gated.commit();
  expect((await init(fresh)).files).toHaveProperty([GATE]);
  expect(await (await hosted(gated)).doctor()).toMatchObject({ gate: "binding", remarks: [] });
});

test("a gate that was moved to a subfolder runs nothing, so init writes one", async () => {
  expect((await init(freshRepo({ ".github/workflows/off/gate.yml": ONE_STEP }))).files).toHaveProperty([GATE]);
});

test("the gate's own is named by init, doctor, labels and refresh, which go on", async () => {
  const base = { ...OTHER, [GATE]: BROKEN_GATE, [`.github/workflows/${ADMIN_TOKEN}.yml`]: BROKEN_GATE };
  const job = new Scenario(await startGitHub(), { base });
  const { doctor, env } = await hosted(job.repo);
  expect(await doctor()).toMatchObject({ gate: "advisory", text: expect.stringContaining(NAMED) });
  const runs = [
    await job.run({ event: "schedule", inputs: { mode: "refresh" }, env: { ADMIN_TOKEN } }),
    await steergate(["labels"], { cwd: job.repo.dir, env }),
    await steergate(["init"], { cwd: job.repo.dir, env }),
  ];
  for (const { code, stdout } of runs) {
    expect([code, stdout]).toEqual([0, expect.stringContaining(NAMED)]);
    expect(stdout).not.toMatch(/docs\.yml|admin-token/);
  }
});
