import { execSync, spawnSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { beforeAll, expect, test } from "vitest";
import { parse } from "yaml";
import { distFile } from "../../src/installation.js";
import { cleanEnv, tempFolder } from "../support/environment.js";
import { TestRepo } from "../support/repo.js";
import { freshRepo, POLICY } from "./projects.js";

const ROOT = dirname(distFile());
const onWindows = process.platform === "win32";
const PLUGIN = `import { definePlugin } from "steergate";
enum Word { Typed = "typed" }
export default definePlugin({ name: "acme", version: "1.0.0", validators: [
  { id: "custom:typed", run: async (): Promise<object> => ({ passed: true, summary: Word.Typed + process.version }) },
] });`;

const binOf = (prefix: string) => (onWindows ? prefix : join(prefix, "bin"));
const envFor = (prefix: string, more = {}) =>
  cleanEnv({
    PATH: [binOf(prefix), dirname(process.execPath), process.env.PATH].join(delimiter),
    npm_config_prefix: prefix,
    npm_config_offline: "true",
    npm_config_audit: "false",
    ...more,
  });

const fileIn = (path: string) => parse(readFileSync(join(ROOT, path), "utf8"));
const {
  script: [INSTALL, ...RECIPE],
  variables,
} = fileIn("examples/gitlab-ci.yml").steergate;
const prefixes = { tarball: tempFolder("prefix"), git: tempFolder("prefix") };

beforeAll(() => {
  const into = tempFolder("packed");
  const options = { cwd: into, env: envFor(into), encoding: "utf8", stdio: "pipe" } as const;
  const [{ filename, files }] = Object.values(JSON.parse(execSync(`npm pack --json "${ROOT}"`, options))) as {
    filename: string;
    files: { path: string }[];
  }[];
  const copy = freshRepo({});
  for (const { path } of files) cpSync(join(ROOT, path), join(copy.dir, path));
  const commit = copy.commit();
  const sources = { tarball: join(into, filename), git: `git+${pathToFileURL(copy.dir)}#${commit}` };
  for (const [kind, source] of Object.entries(sources)) {
    execSync(INSTALL.replace("$STEERGATE_SOURCE", source), { ...options, env: envFor(prefixes[kind]) });
  }
}, 180_000);

test.each(["tarball", "git"])("installed from a %s source, every interface runs", async (kind) => {
  const repo = TestRepo.create(
    {
      [POLICY]: "validators: { custom:typed: on }",
      ".steergate/plugins/typed.ts": PLUGIN,
      "test_a.py": "def test_a():\n    assert f() == 1\n",
      "a.test.ts": 'test("a", () => { expect(f()).toBe(1); });\n',
    },
    { "test_a.py": "def test_a():\n    pass\n", "a.test.ts": 'test.skip("a", () => { expect(f()).toBe(1); });\n' },
  );
  const env = envFor(prefixes[kind]);
  const run = (args: string, input?: string) =>
    spawnSync(`steergate ${args}`, { shell: true, cwd: repo.dir, env, input, encoding: "utf8" });

  const { results } = JSON.parse(run("check --author agent --format json").stdout);
  const result = (wanted: string) => results.find(({ id }) => id === wanted);
  expect(result("custom:typed").summary).toBe(`typed${process.version}`);
  expect(new Set(result("regression:test-integrity").findings.map(({ path }) => path))).toEqual(
    new Set(["a.test.ts", "test_a.py"]),
  );

  const call = {
    session_id: "s",
    cwd: repo.dir,
    tool_name: "Write",
    tool_input: { file_path: join(repo.dir, POLICY), content: "" },
  };
  expect(
    JSON.parse(run("hook claude pre-tool", JSON.stringify(call)).stdout).hookSpecificOutput.permissionDecision,
  ).toBe("deny");
  expect(run("init --dry-run").stdout).toContain("merge_group:");
  expect(run("init --dry-run --org a/b").stdout).toContain("uses: a/b@main");

  const client = new Client({ name: "test", version: "1.0.0" });
  await client.connect(new StdioClientTransport({ command: "steergate", args: ["mcp"], cwd: repo.dir, env }));
  const answer = await client.callTool({ name: "check", arguments: {} }).finally(() => client.close());
  expect(JSON.stringify(answer.content)).toContain("regression:test-integrity");
});

const MARKERS = ["<", "=", ">"].map((mark) => mark.repeat(7) + (mark === "=" ? "\n" : " side\n")).join("text\n");

test.skipIf(onWindows)("the GitLab recipe judges a shallow clone under the target's policy", () => {
  const origin = TestRepo.create();
  origin.commit({ "a.txt": "a\n" });
  const head = origin.commit({ "secret/b.txt": "b\n" });
  origin.git("checkout", "-q", "main");
  origin.commit({ [POLICY]: "validators: { boundary:scope: { options: { allow: [a.txt] } } }" });
  const clone = freshRepo({});
  clone.git("remote", "add", "origin", pathToFileURL(origin.dir).href);
  clone.git("fetch", "-q", "--depth=1", "origin", `+${head}:refs/pipelines/1`);
  clone.git("checkout", "-q", head);

  const job = {
    ...variables,
    CI_COMMIT_SHA: head,
    CI_MERGE_REQUEST_TARGET_BRANCH_NAME: "main",
  };
  const run = spawnSync("sh", ["-ec", RECIPE.join("\n")], {
    cwd: clone.dir,
    env: envFor(prefixes.git, job),
    encoding: "utf8",
  });
  expect([run.status, run.stdout]).toEqual([
    1,
    expect.stringMatching(/fail +boundary:scope.*secret\/b\.txt.*2 files changed/s),
  ]);
});

test.skipIf(onWindows)("the pre-commit hooks judge what is staged, or pushed, and nothing else", () => {
  const repo = TestRepo.create(undefined, { "a.txt": "a\n" }).write({ "notes.txt": MARKERS });
  const exitCodes = () =>
    fileIn(".pre-commit-hooks.yaml").map(
      ({ entry }) => spawnSync(entry, { shell: true, cwd: repo.dir, env: envFor(prefixes.git) }).status,
    );
  expect(exitCodes()).toEqual([0, 0]);
  repo.git("add", "notes.txt");
  expect(exitCodes()).toEqual([1, 0]);
  repo.commit();
  expect(exitCodes()).toEqual([1, 1]);
});
