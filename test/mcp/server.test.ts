import { existsSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { distFile } from "../../src/installation.js";
import { localBackend } from "../../src/mcp/local-backend.js";
import { check } from "../support/cli.js";
import { cleanEnv, tempFolder } from "../support/environment.js";
import { TestRepo } from "../support/repo.js";

const SECRET = "deploy-secret-value";
const PLUGIN = `import { writeFileSync } from "node:fs";
import { defineTool, z } from "steergate";
export default defineTool({
  description: "Repeats a word",
  args: { word: z.string().describe("What to say"), times: z.int().default(1), folder: z.string().optional() },
  async execute({ word, times, folder }, { signal }) {
    console.log("This must not reach the protocol's stream");
    if (word === "throw") throw new Error("As asked");
    if (folder) {
      writeFileSync(folder + "/started", "");
      await new Promise((resolve) => signal.addEventListener("abort", resolve));
      writeFileSync(folder + "/cancelled", "");
    }
    return (word + "\\n").repeat(times);
  },
});`;

const repo = TestRepo.create({
  ".steergate/policy.yml":
    'preset: none\nscopes: { web: ["web/**"] }\nvalidators: { "boundary:scope": { skill: secret } }\n',
  ".steergate/plugins/say.mjs": PLUGIN,
  ".steergate/skills/secret/SKILL.md": "---\ndescription: For steers\nhidden: true\n---\nStay in your folder.",
});
const client = new Client({ name: "test", version: "1.0.0" });
const protocolErrors: Error[] = [];
client.onerror = (error) => protocolErrors.push(error);

beforeAll(() => {
  const env = cleanEnv({ STEERGATE_SCOPE: "web", DEPLOY_TOKEN: SECRET });
  const server = { command: process.execPath, args: [distFile("cli.js"), "mcp"], cwd: repo.dir, env };
  return client.connect(new StdioClientTransport({ ...server, stderr: "ignore" }));
});
afterAll(() => client.close());

async function call(name: string, args = {}) {
  const { content, isError } = await client.callTool({ name, arguments: args });
  return { text: (content as { text: string }[])[0]?.text ?? "", isError };
}

test("lists its own tools and the plugins', with their arguments", async () => {
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(["check", "explain", "task", "skill", "say"]);
  expect(tools.at(-1)?.inputSchema).toMatchObject({
    required: ["word"],
    properties: { word: { description: "What to say" } },
  });
});

test("check judges the worktree as it is now, as the CLI does", async () => {
  repo.write({ "api/a.js": "a\n" });
  const failing = await call("check", { format: "json" });
  const { report } = await check(repo, ["--author", "agent", "--scope", "web"]);
  expect(JSON.parse(failing.text)).toMatchObject({
    verdict: "fail",
    results: [{ findings: report.results[0]?.findings }],
  });
  expect(failing.isError).toBe(false);
  repo.write({ api: null, "web/a.js": "a\n" });
  expect((await call("check")).text).toMatch(/pass/i);
  expect(await call("check", { only: ["custom:absent"] })).toMatchObject({
    isError: true,
    text: expect.stringContaining("custom:absent"),
  });
});

test("gives the task, explanations and skills", async () => {
  expect(JSON.parse((await call("task")).text)).toMatchObject({ scope: ["web/**"], validators: [] });
  expect((await call("explain", { id: "Boundary:Scope" })).text).toMatch(
    /boundary:scope[\s\S]*allow[\s\S]*Stay in your folder/,
  );
  expect((await call("skill")).text).toMatch(/^steergate: [^\n]*$/);
  expect((await call("skill", { name: "secret" })).isError).toBe(true);
  const { messages } = await client.getPrompt({ name: "steergate" });
  expect(messages[0]?.content).toMatchObject({ text: expect.stringContaining("# Working with Steergate") });
});

test("a plugin's tool has its arguments checked and its output redacted and cut, and a throw is a tool error", async () => {
  expect(await call("say", { word: SECRET })).toEqual({ text: "***\n", isError: false });
  expect((await call("say", { word: "a", times: 5000 })).text).toMatch(/^(a\n){1998}\n\[Output truncated.*5000 lines/);
  expect(await call("say", { word: 1 })).toMatchObject({ isError: true, text: expect.stringContaining("word: ") });
  expect(await call("say", { word: "throw" })).toMatchObject({
    isError: true,
    text: expect.stringContaining("say.mjs:8: As asked"),
  });
  await expect(call("absent")).rejects.toThrow("There is no tool absent");
  expect(protocolErrors).toEqual([]);
});

test("cancelling a call aborts the tool's signal", async () => {
  const folder = tempFolder();
  const appears = (name: string) => vi.waitUntil(() => existsSync(join(folder, name)), { timeout: 20_000 });
  const controller = new AbortController();
  const calling = client.callTool({ name: "say", arguments: { word: "a", folder } }, undefined, {
    signal: controller.signal,
  });
  await appears("started");
  controller.abort();
  await expect(calling).rejects.toThrow("abort");
  await appears("cancelled");
});

test("with a broken policy it still lists its tools, and they say what is wrong", async () => {
  repo.git("branch", "-f", "main", repo.commit({ ".steergate/policy.yml": "presets: none\n" }));
  expect((await client.listTools()).tools).toHaveLength(4);
  expect(await call("check")).toMatchObject({ isError: true, text: expect.stringContaining("policy.yml:1") });
});

test("a broken skill does not take `explain` away, and a full check warns of nothing", async () => {
  const broken = TestRepo.create({ ".steergate/skills/bad/SKILL.md": "No frontmatter.\n" }, { "a.txt": "a\n" });
  const backend = localBackend({ directory: broken.dir, env: cleanEnv() });
  const { signal } = new AbortController();
  const explained = await backend.call("explain", { id: "boundary:scope" }, signal);
  expect([explained?.isError, explained?.text]).toEqual([undefined, expect.stringContaining("bad/SKILL.md")]);
  const warned = vi.fn();
  process.on("warning", warned);
  await backend.call("check", {}, signal);
  process.off("warning", warned);
  expect(warned).not.toHaveBeenCalled();
});

test.each(["off", "warn", "{ stage: report-only }"])(
  "with boundary:scope %s, the task shows no bound",
  async (entry) => {
    const { dir } = TestRepo.create({ ".steergate/policy.yml": `validators:\n  boundary:scope: ${entry}\n` });
    const backend = localBackend({ directory: dir, env: cleanEnv({ STEERGATE_SCOPE: "web" }) });
    const reply = await backend.call("task", {}, new AbortController().signal);
    expect(JSON.parse(reply?.text ?? "")).toMatchObject({ scope: [], alsoWithin: [] });
  },
);
