import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { tempFolder } from "../support/environment.js";
import { POLICY, policyOf, runGate } from "../support/gate.js";
import { TestRepo } from "../support/repo.js";

const forbid = (pattern: string, rest = {}) => ({ use: "contract:patterns", options: { forbid: [pattern] }, ...rest });
const repoWith = (validators: object, rest = {}) =>
  TestRepo.create({ [POLICY]: policyOf(validators, rest) }, { "src/a.ts": "bad\n" });

describe("which validators run", () => {
  const repo = repoWith(
    {
      "custom:always": forbid("bad", { level: { agent: "fail", human: "warn" } }),
      "custom:agents": forbid("bad", { when: "agent-authored", level: "review" }),
      "custom:asked": forbid("bad", { when: "requested" }),
      "custom:docs": forbid("bad", { paths: ["docs/**"] }),
      "custom:off": forbid("bad", { enabled: false, level: { agent: "review", human: "warn" } }),
      "boundary:scope": "on",
    },
    { scopes: { docs: ["docs/**"] } },
  );

  test("follows when, paths and each author's level", async () => {
    const [agent, human] = await Promise.all([runGate(repo), runGate(repo, { task: { author: "human" } })]);
    const common = { "custom:asked": "skipped", "custom:docs": "skipped", "boundary:scope": "pass" };
    expect(agent.statuses).toEqual({ ...common, "custom:always": "fail", "custom:agents": "review" });
    expect(human.statuses).toEqual({ ...common, "custom:always": "warn", "custom:agents": "skipped" });
    expect([agent.report.verdict, human.report.verdict]).toEqual(["fail", "pass"]);
    expect(human.result("custom:docs").skipReason).toMatch(/paths/);
  });

  test("a label runs one that is off, at its agent level, and names a scope", async () => {
    const { statuses } = await runGate(repo, {
      task: { author: "human", validators: [" Custom : OFF ", "custom:asked"], scope: ["Docs"] },
    });
    expect(statuses).toMatchObject({
      "custom:off": "review",
      "custom:asked": "fail",
      "custom:always": "warn",
      "boundary:scope": "fail",
    });
  });

  test("only runs just what it names", async () => {
    expect((await runGate(repo, { only: ["custom:off"] })).statuses).toEqual({ "custom:off": "review" });
  });

  test("an unknown or malformed id is an error, and the others still show", async () => {
    const { report, statuses } = await runGate(repo, { task: { validators: ["boundary:scop", "nonsense"] } });
    expect(report.verdict).toBe("error");
    expect(report.errors.map(({ code }) => code)).toEqual(["malformed-id", "unknown-id"]);
    expect(report.errors[1]?.message).toContain("Did you mean boundary:scope?");
    expect(statuses["custom:always"]).toBe("fail");
  });
});

test("a scope is enforced even where the policy does not list boundary:scope", async () => {
  const { statuses } = await runGate(repoWith({}), { task: { scope: ["docs"] } });
  expect(statuses).toEqual({ "boundary:scope": "fail" });
});

test("a misspelt id is an error even when it is off, and bad options name their line", async () => {
  const policy = "preset: none\nvalidators:\n  boundary:sise: off\n  boundary:size: { options: { maxFileByte: 1 } }\n";
  const { report } = await runGate(TestRepo.create({ [POLICY]: policy }, { a: "a" }));
  expect(report.errors).toMatchObject([
    { code: "unknown-id", message: expect.stringContaining(`${POLICY}:3`) },
    { code: "bad-options", message: expect.stringMatching(/policy.yml:4.*Did you mean maxFileBytes/) },
  ]);
});

describe("needs", () => {
  test("are pulled in; one that blocks skips its dependants, and one skipped by paths does not", async () => {
    const { statuses, result } = await runGate(
      repoWith({
        "custom:last": forbid("x", { needs: ["custom:middle"] }),
        "custom:middle": forbid("x", { needs: ["custom:first"] }),
        "custom:first": forbid("bad", { enabled: false }),
        "custom:free": forbid("x", { needs: ["custom:docs", "custom:warns"] }),
        "custom:docs": forbid("bad", { paths: ["docs"] }),
        "custom:warns": forbid("bad", { level: "warn" }),
      }),
    );
    expect(statuses).toMatchObject({
      "custom:first": "fail",
      "custom:middle": "skipped",
      "custom:last": "skipped",
      "custom:free": "pass",
    });
    expect(result("custom:middle").skipReason).toContain("custom:first");
  });

  test.skipIf(process.platform === "win32")(
    "order commands, which run side by side and after all that do not execute",
    async () => {
      const folder = tempFolder();
      const meet = (own: string, other: string) =>
        `touch ${folder}/${own}; until [ -e ${folder}/${other} ]; do sleep 0.01; done; echo ${own} >> ${folder}/log`;
      const repo = repoWith({
        "custom:after": { command: `echo after >> ${folder}/log`, needs: ["custom:left", "custom:right"] },
        "custom:left": { command: meet("left", "right"), timeout: "20s" },
        "custom:right": { command: meet("right", "left"), timeout: "20s" },
        "custom:reads": forbid("x"),
      });
      const events: string[] = [];
      const { report } = await runGate(repo, {
        onStart: (id) => events.push(`start ${id}`),
        onResult: ({ id }) => events.push(`end ${id}`),
      });
      expect(report.verdict).toBe("pass");
      expect(events.slice(0, 2)).toEqual(["start custom:reads", "end custom:reads"]);
      expect(readFileSync(join(folder, "log"), "utf8")).toMatch(/^(left\nright|right\nleft)\nafter\n$/);
    },
  );
});

test("where no code of the change may run, nothing does", async () => {
  const marker = join(tempFolder(), "ran");
  const repo = repoWith({ "custom:runs": { command: `echo > ${marker}` }, "custom:reads": forbid("x") });
  const { report } = await runGate(repo, { refuseExec: { reason: "this job holds the token", fix: "Use two jobs." } });
  expect(report).toMatchObject({
    verdict: "error",
    results: [],
    errors: [{ code: "exec-refused", fix: "Use two jobs." }],
  });
  expect(existsSync(marker)).toBe(false);
});

test("a command never runs on a checkout of another commit", async () => {
  const repo = repoWith({ "custom:runs": { command: "exit 0" } });
  repo.git("checkout", "-q", "main");
  expect((await runGate(repo, { head: "work" })).report.errors).toMatchObject([{ code: "not-checked-out" }]);
});

test("a validator that repeats a suite waits for what the suite needs", async () => {
  const { result } = await runGate(
    repoWith({
      "custom:build": { command: "exit 1", enabled: false },
      "custom:unit": { command: "exit 0", format: "tap", needs: ["custom:build"], enabled: false },
      "regression:base-tests": { options: { suite: "custom:unit" } },
    }),
  );
  expect(result("regression:base-tests").heldUpBy).toBe("custom:build");
});

test("one scope label may list several places", async () => {
  const repo = TestRepo.create(undefined, { "src/a.ts": "a\n", "test/b.ts": "b\n", "c.ts": "c\n" });
  const { result } = await runGate(repo, { only: ["boundary:scope"], task: { scope: ["src/**, test"] } });
  expect(result("boundary:scope").findings).toMatchObject([{ path: "c.ts" }]);
});
