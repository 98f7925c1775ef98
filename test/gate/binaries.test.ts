import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { check } from "../support/cli.js";
import { tempFolder } from "../support/environment.js";
import { binary, POLICY, policyOf, runGate } from "../support/gate.js";
import { isAlive } from "../support/processes.js";
import { TestRepo } from "../support/repo.js";

const FOLDER = ".steergate/validators";

describe.skipIf(process.platform === "win32")("a binary", () => {
  test("comes from the trusted commit, runs in the checkout, and gets its context but no token", async () => {
    const out = tempFolder();
    const script = `cp "$STEERGATE_CONTEXT" ${out}/context.json; env > ${out}/env; pwd > ${out}/cwd; echo "$0" > ${out}/self`;
    const findings = [
      { path: "./src/a.ts", line: 1, message: "Saw canary-value-123." },
      { path: "/etc/hosts", line: 2, message: "Outside.", level: "warn" },
    ];
    const repo = TestRepo.create(
      {
        [POLICY]: policyOf({ "contract:mine": { options: { depth: 2 } } }),
        [`${FOLDER}/contract/mine`]: binary({ passed: false, findings }, script),
      },
      { "src/a.ts": "one\n", [`${FOLDER}/contract/mine`]: binary({ passed: true }) },
    );
    const env = { GITHUB_TOKEN: "canary-value-123", INPUT_TOKEN: "x", GITHUB_ENV: "/x", KEPT: "yes" };
    const { code, result } = await check(repo, ["--scope", "**"], env);

    expect(code).toBe(1);
    expect(result("contract:mine").findings).toMatchObject([
      { path: "src/a.ts", line: 1, message: "Saw ***.", level: "fail" },
      { message: "/etc/hosts: Outside.", level: "warn" },
    ]);
    const written = (name: string) => readFileSync(join(out, name), "utf8");
    expect(written("cwd").trim()).toBe(repo.dir);
    expect(written("self")).not.toContain(repo.dir);
    expect(written("env")).not.toMatch(/canary|INPUT_|GITHUB_ENV/);
    for (const line of ["KEPT=yes", `STEERGATE_WORKSPACE=${repo.dir}`, `RIG_TASK_WORKSPACE=${repo.dir}`])
      expect(written("env")).toContain(line);
    const context = JSON.parse(written("context.json"));
    expect(context).toMatchObject({ version: 1, options: { depth: 2 }, scope: ["**"], workspaceRoot: repo.dir });
    expect(context.change.files.at(-1)).toMatchObject({ path: "src/a.ts", addedLines: [{ line: 1, text: "one" }] });
  });

  test("that misbehaves is an error with its cause, and the others still show", async () => {
    const pids = join(tempFolder(), "pids");
    const daemon = process.platform === "linux" ? "setsid" : "";
    const scripts = {
      fine: binary({ passed: true }),
      silent: "#!/bin/sh\necho hello\n",
      lies: '#!/bin/sh\necho \'{"passed":true,"summary":""}\'\nexit 1\n',
      breaks: "#!/bin/sh\necho 'no database' >&2\nexit 2\n",
      shapeless: '#!/bin/sh\necho \'{"passed":"yes"}\'\n',
      floods: "#!/bin/sh\nyes\n",
      crlf: "#!/bin/sh\r\nexit 0\r\n",
      throws: '#!/usr/bin/env node\nthrow new Error("boom");\n',
      hangs: `#!/bin/sh\n(${daemon} sleep 300 & echo $! > ${pids})\nsleep 300\n`,
    };
    const entries = Object.fromEntries(
      [...Object.keys(scripts), "plain"].map((name) => [`custom:${name}`, name === "hangs" ? { timeout: "1s" } : "on"]),
    );
    const files = Object.fromEntries(Object.entries(scripts).map(([name, script]) => [`${FOLDER}/${name}`, script]));
    const repo = TestRepo.create({ [POLICY]: policyOf(entries), ...files, [`${FOLDER}/plain`]: "echo\n" }, { a: "a" });
    const { code, report, result, stderr } = await check(repo);

    expect([code, stderr]).toEqual([2, ""]);
    expect(
      Object.fromEntries(report.results.map(({ id, status, problem }) => [id.slice(7), problem?.code ?? status])),
    ).toEqual({
      fine: "pass",
      silent: "no-json",
      lies: "contradictory-exit",
      breaks: "binary-error",
      shapeless: "bad-result",
      floods: "output-too-large",
      crlf: "not-started",
      throws: "no-json",
      hangs: "timeout",
      plain: "not-executable",
    });
    expect(result("custom:breaks").summary).toContain("no database");
    expect(result("custom:throws").summary).toMatch(/validators\/throws:2.*Error: boom/s);
    expect(JSON.stringify(report)).not.toMatch(/ {4}at |trusted-/);
    await expect.poll(() => isAlive(Number(readFileSync(pids, "utf8")))).toBe(false);
  });

  test("may print a large result and exit at once, and any child may open its streams by name", async () => {
    const large = `console.log(JSON.stringify({ passed: false, summary: "Big.", details: "x".repeat(1e6) }));`;
    const named = { command: "echo log > /dev/stderr && cat /dev/stdin && echo hi > /dev/stdout", expect: "equals:hi" };
    const repo = TestRepo.create({
      [POLICY]: policyOf({ "custom:large": "on", "custom:named": named }),
      [`${FOLDER}/large`]: `#!/usr/bin/env node\n${large}\nprocess.exit(1);\n`,
    });
    expect((await runGate(repo)).statuses).toEqual({ "custom:large": "fail", "custom:named": "pass" });
  });

  test("replaces a built-in only under its full id, and has levels capped by its entry", async () => {
    const findings = [
      { message: "Lowered.", level: "warn" },
      { message: "Raised.", level: "fail" },
    ];
    const repo = TestRepo.create(
      {
        [POLICY]: policyOf({ "boundary:size": "review", "boundary:no-empty-changes": "on", "custom:passes": "on" }),
        [`${FOLDER}/boundary/size`]: binary({ passed: false, findings }),
        [`${FOLDER}/no-empty-changes`]: binary({ passed: false }),
        [`${FOLDER}/passes`]: binary({ passed: true, findings }),
      },
      { a: "a" },
    );
    const { statuses, result } = await runGate(repo);
    expect(statuses).toEqual({
      "boundary:size": "review",
      "boundary:no-empty-changes": "pass",
      "custom:passes": "warn",
    });
    expect(result("boundary:size").findings.map(({ level }) => level)).toEqual(["warn", "review"]);
  });
});
