import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writeFiles } from "../support/repo.js";
import { placesOf, project, statusesOf, statusTable } from "./project.js";

/** Flags each line that says `bad`, naming the tree and the line in its message as real tools do. */
const LINT = String.raw`! grep -rn bad src | sort | sed "s|^\([^:]*\):\([0-9]*\):.*|$PWD/\1:\2: error: $PWD/\1 is bad on line \2|" | grep .`;
const lint = (findings: string, rest: object = {}) => ({ command: LINT, format: "text", findings, ...rest });
const FILLER = "one\ntwo\nthree\nfour\nfive\n";

test("each mode keeps its own findings, through shifts, moves and a rename", async () => {
  const base = {
    "src/same": "bad\n",
    "src/edited": "bad\none\nbad\n",
    "src/old": `${FILLER}bad old\n`,
    "src/moved": `bad moved\n${FILLER}`,
  };
  const change = {
    "src/edited": "top\nbad\none\nbad\ntwo\nbad\n",
    "src/old": null,
    "src/renamed": `top\n${FILLER}bad old\n`,
    "src/moved": `${FILLER}  bad moved\n`,
  };
  const modes = ["all", "changed-files", "added-lines", "new"];
  const { run, repo } = project(Object.fromEntries(modes.map((mode) => [mode, lint(mode)])), base, change);
  const before = repo.git("status", "--porcelain", "--ignored");
  const results = await run();
  const edited = ["src/edited:2", "src/edited:4", "src/edited:6"];
  expect(Object.fromEntries(Object.entries(results).map(([mode, result]) => [mode, placesOf(result)]))).toEqual({
    all: [...edited, "src/moved:6", "src/renamed:7", "src/same:1"],
    "changed-files": [...edited, "src/moved:6", "src/renamed:7"],
    "added-lines": ["src/edited:6", "src/moved:6"],
    new: ["src/edited:6"],
  });
  expect(results.new?.summary).toContain("Left out: 5 that the base has too.");
  expect([repo.git("status", "--porcelain", "--ignored"), repo.git("worktree", "list").split("\n").length]).toEqual([
    before,
    1,
  ]);
});

test("the base is a repository of its own, prepared by setup, with the base's names for {files}", async () => {
  const setup = 'git rev-parse HEAD >> "$OUTSIDE/log"; git status --porcelain >> "$OUTSIDE/log"; touch prepared';
  const command = 'ls prepared {files} >> "$OUTSIDE/log" 2>/dev/null; echo "src/same:1: error: Old"';
  const change = { "src/old": null, "src/renamed": FILLER, "src/added": "x" };
  const { run, logged, repo } = project(
    { lint: lint("new", { command, setup }) },
    { "src/old": FILLER, "src/same": "" },
    change,
  );
  expect(statusesOf(await run())).toEqual({ lint: "pass" });
  expect(logged("log")).toEqual(["src/added", "src/renamed", repo.git("rev-parse", "main"), "prepared", "src/old"]);
});

test("a base that cannot be built is an error with its cause", async () => {
  const { setup, tool } = await project(
    {
      setup: lint("new", { setup: "echo 'No lockfile here' >&2; exit 1" }),
      tool: lint("new", { command: "./ignored-tool" }),
    },
    { "src/a": "bad\n", ".gitignore": "ignored-tool\n" },
    { "ignored-tool": "#!/bin/sh\necho 'src/a:1: error: Bad'" },
  ).run();
  expect(setup).toMatchObject({
    status: "error",
    problem: { code: "base-broken", message: expect.stringContaining("No lockfile here") },
  });
  expect(tool).toMatchObject({ status: "error", problem: { fix: expect.stringContaining("`setup`") } });
});

test("an old finding excuses an exit code only when it can explain it", async () => {
  const eslint = (message: object) =>
    `echo '${JSON.stringify([{ filePath: "src/a", messages: [{ message: "m", line: 1, ...message }] }])}'; exit 1`;
  const rows: [object, string][] = [
    [{ command: eslint({ severity: 1 }), format: "eslint" }, "fail"],
    [{ command: eslint({ severity: 1 }), format: "eslint", findings: "added-lines" }, "pass"],
    [{ command: eslint({ severity: 2, fatal: true }), format: "eslint", findings: "added-lines" }, "fail"],
    [lint("all", { command: "echo 'src/a:1: warning: Old'" }), "warn"],
    [lint("added-lines", { command: "echo 'src/a:1: warning: Old'; echo 'undefined reference'; exit 2" }), "fail"],
    [lint("new", { command: "echo 'src/a:1: warning: Old'; ! grep -q two src/a" }), "fail"],
    [lint("new", { command: "echo 'src/a:1: warning: Old'; exit 1" }), "pass"],
    [lint("new", { command: "echo 'b:1: error: Bad'", cwd: "fresh" }), "fail"],
  ];
  expect(await statusTable(rows, { "src/a": "one\n" }, { "src/a": "one\ntwo\n", "fresh/b": "x" })).toEqual(rows);
});

test("with no setup, the base borrows the installed packages but keeps its own code", async () => {
  const command =
    'echo $(cat node_modules/dep/version node_modules/@acme/lib/version) ${PYTHONPATH##*/} >> "$OUTSIDE/log"; mkdir -p node_modules/.cache; pwd >> node_modules/.cache/runs; echo "lib/version:1: error: Old"';
  const base = {
    "package.json": "{}",
    ".gitignore": "node_modules\n",
    "lib/version": "base\n",
    "py/pyproject.toml": "",
  };
  const { run, repo, logged } = project({ lint: lint("new", { command }) }, base, {
    "lib/version": "head\n",
    "node_modules/dep/version": "dep\n",
  });
  mkdirSync(join(repo.dir, "node_modules/@acme"));
  symlinkSync("../../lib", join(repo.dir, "node_modules/@acme/lib"));
  await run();
  expect(logged("log").slice(0, 2)).toEqual(["dep head", "dep base py"]);
  expect(readFileSync(join(repo.dir, "node_modules/.cache/runs"), "utf8")).toBe(`${repo.dir}\n`);

  repo.write({ "package-lock.json": "{}" });
  await run({ STEERGATE_CACHE_DIR: join(repo.dir, "unused") });
  expect(logged("log").at(-1)).toBe("py");
});

test("a report from outside the repository is not compared with itself", async () => {
  const command = 'echo "src/a:1: error: New" > "$OUTSIDE/report"; cat "$OUTSIDE/report"';
  const { run } = project({ copied: lint("new", { command }) }, { "src/a": "one\n" }, { "src/a": "two\n" });
  expect((await run()).copied).toMatchObject({ status: "error", problem: { code: "nothing-to-compare" } });
});

test("nor is one that passes through other programs, while a tool that only takes settings from outside runs", async () => {
  const { run, outside, repo } = project(
    {
      piped: lint("new", { command: 'cat "$OUTSIDE/report" | grep error' }),
      named: lint("new", { command: 'sed s/x/y/ "$OUTSIDE/report"' }),
      moved: lint("new", { command: `cd "$REPO" && ${LINT.replaceAll("$PWD/", "")}` }),
      honest: lint("new", { command: `cat "$OUTSIDE/settings"; ${LINT}` }),
    },
    { "src/a": "bad\n" },
  );
  writeFiles(outside, { report: "src/a:1: error: Broken by a change elsewhere\n", settings: "" });
  const { honest, ...replayed } = await run({ REPO: repo.dir });
  expect(Object.values(replayed).map(({ problem }) => problem?.code)).toEqual(Array(3).fill("nothing-to-compare"));
  expect(honest?.status).toBe("pass");
});

test("a Go package that does not build is named, and a failing subtest is one finding", async () => {
  const failed = (name: string, text = "", group = "m/b") =>
    `<testcase classname="${group}" name="${name}"><failure message="Failed">${text}</failure></testcase>`;
  const go = (name: string, cases: string) =>
    `<testsuite name="${name}"><properties><property name="go.version"/></properties>${cases}</testsuite>`;
  const subtests = [
    failed("TestT/x/y", "bad"),
    failed("TestT/x"),
    failed("TestT", "=== RUN   TestT\n--- FAIL: TestT (0.00s)"),
    failed("TestOwn/x", "bad"),
    failed("TestOwn", "its own"),
  ];
  const unbuilt = go("m/a", failed("TestMain", "FAIL\tm/a [build failed]", ""));
  const report = (suites: string) => ({ "r.xml": `<testsuites>${suites}</testsuites>` });
  const entry = { command: "cat r.xml", format: "junit" };
  const { run } = project({ go: entry }, report(unbuilt), report(unbuilt + go("m/b", subtests.join(""))));
  const { findings = [] } = (await run()).go ?? {};
  expect(findings.map(({ test, rule }) => `${test} ${rule}`).sort()).toEqual(
    ["TestOwn", "TestOwn/x", "TestT/x/y", "package m/a"].map((name) => `${name} test-failed`),
  );
});
