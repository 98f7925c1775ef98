import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect } from "vitest";
import { distFile } from "../../../src/installation.js";
import { agentIn } from "../../hook/agent.js";
import { Scenario } from "../../support/action.js";
import { runNode } from "../../support/cli.js";
import { cleanEnv } from "../../support/environment.js";
import { POLICY } from "../../support/gate.js";
import { STEER_TOKEN, startGitHub } from "../../support/github/index.js";
import { TestRepo } from "../../support/repo.js";
import { type Block, filesOf } from "../markdown.js";
import { pathWithCli } from "./shell.js";

export async function profile({ text }: Block) {
  const base = {
    ".steergate/claude.md": text,
    [POLICY]: "validators: { std:typecheck: { command: exit 1, when: requested } }",
  };
  const job = new Scenario(await startGitHub(), { headRef: "claude/cart", base });
  const { outputs } = await job.run({ inputs: { mode: "execute" } });
  await job.run({ inputs: { mode: "judge", "shard-reports": outputs["report-path"], "steer-token": STEER_TOKEN } });
  for (const part of ["@claude", "attempt 1 of 5", "std:typecheck", text.split("---\n")[2].trim()]) {
    expect(job.pull.comments[0].body).toContain(part);
  }
  expect((await agentIn(job.repo).tool("WebFetch", {})).deny).toContain("WebFetch");
}

export async function skill({ text }: Block) {
  const repo = TestRepo.create({
    ".steergate/skills/migrations/SKILL.md": text,
    ".steergate/skills/migrations/template.sql": "ALTER TABLE carts;\n",
    [POLICY]: "validators: { custom:migrations: { command: make check-db } }",
  });
  expect(await callTool(repo, "explain", { id: "custom:migrations" })).toMatch(
    /Never edit a migration.*ALTER TABLE carts/s,
  );
}

async function callTool(repo: TestRepo, name: string, args = {}, server = { command: "steergate", args: ["mcp"] }) {
  const client = new Client({ name: "test", version: "1.0.0" });
  await client.connect(new StdioClientTransport({ ...server, cwd: repo.dir, env: cleanEnv({ PATH: pathWithCli() }) }));
  const { content } = await client.callTool({ name, arguments: args }).finally(() => client.close());
  return content[0].text;
}

export async function mcpServer({ text }: Block) {
  const repo = TestRepo.create(undefined, { "a.txt": "A\n" });
  expect(await callTool(repo, "check", {}, JSON.parse(text).mcpServers.steergate)).toContain("PASS");
}

export async function mcpTool({ page }: Block) {
  const repo = TestRepo.create({ ...filesOf(page), CODEOWNERS: "/web/ @acme/web\n/api/ @acme/api\n" });
  const answer = await callTool(repo, "owners", { folder: "api" });
  expect(JSON.parse(answer)).toEqual(["/api/ @acme/api"]);
}

export async function pluginHooks({ page }: Block) {
  const guard = 'console.log("It is generated."); process.exit(1);';
  const agent = agentIn(TestRepo.create({ ...filesOf(page), "tools/guard.mjs": guard }));
  expect((await agent.write("gen/a.ts")).deny).toContain("It is generated.");
  expect((await agent.bash("npm install")).deny).toContain("Use pnpm.");
  expect([(await agent.write("src/a.ts")).json, (await agent.bash("pnpm install")).json]).toEqual([{}, {}]);
}

export async function hookScript({ text }: Block) {
  const { dir: cwd } = TestRepo.create({ "guard.mjs": text });
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(distFile(".."), join(cwd, "node_modules/steergate"));
  const write = (file_path: string) => {
    const call = { session_id: "s", hook_event_name: "PreToolUse", cwd, tool_name: "Write", tool_input: { file_path } };
    return runNode(["guard.mjs"], { cwd, input: JSON.stringify(call) });
  };
  expect(JSON.parse((await write("a.test.js")).stdout).hookSpecificOutput).toMatchObject({
    permissionDecision: "deny",
    permissionDecisionReason: expect.stringContaining("Tests are frozen today."),
  });
  expect(await write("a.js")).toMatchObject({ code: 0, stdout: "" });
}
