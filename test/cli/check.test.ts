import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync, openSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { distFile, VERSION } from "../../src/installation.js";
import { check, steergate } from "../support/cli.js";
import { cleanEnv, tempFolder } from "../support/environment.js";
import { binary, POLICY, policyOf } from "../support/gate.js";
import { isAlive } from "../support/processes.js";
import { TestRepo } from "../support/repo.js";

test("with no policy, the preset passes honest work and blocks an agent's skipped test", async () => {
  const body = '("adds", () => {\n  expect(add(1, 2)).toBe(3);\n});\n';
  const repo = TestRepo.create({ "add.test.js": `test${body}` }, { "add.js": "export const add = (a, b) => a + b;\n" });
  expect(await check(repo, ["--author", "agent"])).toMatchObject({
    code: 0,
    report: { version: 1, verdict: "pass", errors: [] },
  });

  repo.write({ "add.test.js": `test.skip${body}` });
  const [agent, human] = await Promise.all([steergate(["check", "--author", "agent", "-C", repo.dir]), check(repo)]);
  expect(agent).toMatchObject({
    code: 1,
    stderr: "",
    stdout: expect.stringMatching(/✗ fail +regression:test-integrity[\s\S]*add\.test\.js:1 [\s\S]*\nFAIL /),
  });
  expect([human.code, human.statuses["regression:test-integrity"]]).toEqual([0, "warn"]);
});

test.each<[string, () => { dir: string }, string[], string]>([
  ["a folder that is no repository", () => ({ dir: tempFolder() }), [], "not-a-repository"],
  ["a missing base", () => TestRepo.create(), ["--base", "nowhere"], "missing-base"],
  ["a policy typo", () => TestRepo.create({ [POLICY]: "presett: none\n" }, { a: "a" }), [], "bad-policy"],
])("%s is an error with its fix, and no stack trace", async (_, create, args, code) => {
  const repo = create();
  const [json, text] = await Promise.all([check(repo, args), steergate(["check", ...args], { cwd: repo.dir })]);
  expect(json).toMatchObject({ code: 2, report: { verdict: "error", errors: [{ code }] } });
  expect(text).toMatchObject({ code: 2, stderr: "", stdout: expect.stringMatching(/^error: .+\n +fix: .+\n\nERROR /) });
});

test("a mistyped command or flag exits with 2 and suggests the right one", async () => {
  const cwd = tempFolder();
  expect(await steergate(["chekc"], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Did you mean check?"),
  });
  expect(await steergate(["check", "--fromat", "json"], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--format"),
  });
});

test("prints its help and its version", async () => {
  expect(await steergate([])).toMatchObject({ code: 0, stdout: expect.stringMatching(/check[\s\S]*replay[\s\S]*mcp/) });
  expect((await steergate(["--version"])).stdout).toBe(`${VERSION}\n`);
  expect(JSON.parse(readFileSync("package.json", "utf8")).version).toBe(VERSION);
});

test.skipIf(process.platform === "win32").each(["SIGINT", "SIGTERM"] as const)(
  "%s leaves no process and no temporary file",
  async (signal) => {
    const [out, temp] = [tempFolder(), tempFolder()];
    const slow = binary({ passed: true }, `sleep 300 &\necho $! > ${out}/part; mv ${out}/part ${out}/pid\nwait`);
    const repo = TestRepo.create(
      { [POLICY]: policyOf({ "custom:slow": "on" }), ".steergate/validators/slow": slow },
      { a: "a" },
    );
    const child = spawn(process.execPath, [distFile("cli.js"), "check"], {
      cwd: repo.dir,
      env: cleanEnv({ TMPDIR: temp }),
    });
    await expect.poll(() => existsSync(join(out, "pid")), { timeout: 30_000 }).toBe(true);
    expect(readdirSync(temp)).not.toEqual([]);
    child.kill(signal);
    const [code] = await once(child, "exit");
    expect([code > 128, readdirSync(temp)]).toEqual([true, []]);
    await expect.poll(() => isAlive(Number(readFileSync(join(out, "pid"), "utf8")))).toBe(false);
  },
);

test("a flag takes a list with commas, and refuses an empty value, which would lift the scope", async () => {
  const repo = TestRepo.create(undefined, { "src/a.ts": "a\n", "lib/b.js": "b\n" });
  const listed = await check(repo, ["--scope", "src, lib/*.{js,ts}", "--only", "boundary:scope,boundary:size"]);
  expect(listed.statuses).toEqual({ "boundary:scope": "pass", "boundary:size": "pass" });
  expect(await steergate(["check", "--scope", ""], { cwd: repo.dir })).toMatchObject({ code: 2 });
});

test.each([
  ["gone", "does not exist"],
  ["a.txt", "is not a folder"],
])("a TMPDIR that is %s is named, with the fix", async (name, cause) => {
  const repo = TestRepo.create({ "a.txt": "a\n" }, { "b.txt": "b\n" });
  const TMPDIR = `${repo.dir}/${name}`;
  for (const args of [[], ["--head", "HEAD"]]) {
    const { code, report } = await check(repo, args, { TMPDIR });
    const message = `The temporary folder ${TMPDIR} ${cause}.`;
    expect([code, report.errors]).toMatchObject([2, [{ code: "no-temporary-folder", message }]]);
  }
});

test.skipIf(!existsSync("/dev/full"))("output that cannot be written is an error, with no stack trace", () => {
  const full = openSync("/dev/full", "w");
  const { status, stderr } = spawnSync(process.execPath, [distFile("cli.js"), "check"], {
    cwd: TestRepo.create().dir,
    env: cleanEnv(),
    stdio: ["ignore", full, "pipe"],
    encoding: "utf8",
  });
  closeSync(full);
  expect([status, stderr]).toEqual([
    2,
    expect.stringMatching(/^error: The output could not be written: ENOSPC.*\n.*\n$/),
  ]);
});
