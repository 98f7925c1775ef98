import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { check, runNode, steergate } from "../support/cli.js";
import { TestRepo } from "../support/repo.js";
import { validating } from "./support.js";

test("plugins and what they import come from the trusted commit, and a stuck one spoils only its own result", async () => {
  const repo = TestRepo.create(
    {
      ".steergate/policy.yml": "preset: none\nvalidators:\n  custom:rule: on\n  custom:loops: { timeout: 200ms }\n",
      ".steergate/plugins/rule.ts": `import { verdict } from "../../lib/verdict";\n${validating("rule", 'console.log("noise"); return verdict;')}`,
      ".steergate/plugins/loops.js": validating("loops", "for (;;);"),
      "lib/verdict.ts": 'export const verdict: object = { passed: false, summary: "trusted" };',
    },
    { "lib/verdict.ts": 'export const verdict = { passed: true, summary: "changed" };' },
  );
  repo.write({ "node_modules/steergate/index.js": "process.exit(0);" });
  const { code, result, report, stderr } = await check(repo);
  expect(result("custom:rule")).toMatchObject({ status: "fail", summary: "trusted" });
  expect(result("custom:loops").status).toBe("error");
  expect(report.pluginEvents).toContainEqual(expect.objectContaining({ type: "plugin.failed", plugin: "loops" }));
  expect(stderr).toMatch(/^plugin.failed loops .*endless loop.\n$/);
  expect(code).toBe(2);
});

test("a plugin's command runs by name, and `plugin list` shows it", async () => {
  const repo = TestRepo.create({
    ".steergate/plugins/acme.mjs": `export default { name: "acme", version: "1.2.0", commands: [
      { name: "echo", description: "Says it back", run(args) { console.log(args.join("|")); return 7; } }] };`,
  });
  const cli = (...args: string[]) => steergate(args, { cwd: repo.dir });
  expect(await cli("acme:echo", "a b", "--base")).toEqual({ code: 7, stdout: "a b|--base\n", stderr: "" });
  expect(await cli("plugin", "run", "--base", "main", "echo", "--help")).toMatchObject({ code: 7, stdout: "--help\n" });
  expect((await cli("plugin", "list")).stdout).toMatch(/^acme 1.2.0\n {2}command +acme:echo {2}Says it back\n$/);
});

test("`plugin new` writes a plugin that loads and a test that passes, with nothing installed", async () => {
  const repo = TestRepo.create();
  const cli = (...args: string[]) => steergate(args, { cwd: repo.dir });
  expect((await cli("plugin", "new", "acme")).code).toBe(0);
  expect(repo.git("status", "--porcelain", "-uall")).toBe(
    "?? .steergate/plugins/acme.mjs\n?? .steergate/plugins/acme.test.mjs",
  );
  expect((await runNode([".steergate/plugins/acme.test.mjs"], { cwd: repo.dir })).stdout).toMatch(/pass 2\n/);
  expect(await cli("plugin", "new", "acme", "--ts")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("already exists"),
  });

  repo.write({ "app.js": ["//", "TODO: later\n"].join(" ") });
  const { result } = await check(repo, ["--policy-from", "worktree", "--only", "acme:no-todo"]);
  expect(result("acme:no-todo").findings).toMatchObject([{ path: "app.js", line: 1 }]);
});

test("`plugin test` runs a TypeScript plugin's tests, and fails with them", async () => {
  const repo = TestRepo.create();
  const cli = (...args: string[]) => steergate(args, { cwd: repo.dir });
  await cli("plugin", "new", "typed", "--ts");
  const path = ".steergate/plugins/typed.ts";
  repo.write({
    [path]: readFileSync(join(repo.dir, path), "utf8").replace("line, message", "line: 9 as number, message"),
  });
  const { code, stdout } = await cli("plugin", "test");
  expect(stdout).toMatch(/pass 1\n.*fail 1\n/);
  expect(stdout).not.toContain(".staged.");
  expect(code).toBe(1);
});

test("the text report tells of each fault once", async () => {
  const repo = TestRepo.create({
    ".steergate/policy.yml": "preset: none\nvalidators: { custom:a: on }\n",
    ".steergate/plugins/a.js": validating(
      "a",
      'throw new Error("In run");',
      'dispose() { throw new Error("In dispose"); },',
    ),
  });
  const { stdout } = await steergate(["check"], { cwd: repo.dir });
  expect(stdout.match(/In \w+/g)).toEqual(["In run", "In dispose"]);
});
