import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { distFile } from "../../src/installation.js";
import { runNode } from "../support/cli.js";
import { tempFolder } from "../support/environment.js";
import { TestRepo } from "../support/repo.js";
import { agentIn } from "./agent.js";

const repo = TestRepo.create({
  "guard.mjs": `import { block, extractPaths, isInScope, isTestFile, readInput } from ${JSON.stringify(pathToFileURL(distFile("hook-protocol.mjs")))};
const input = await readInput();
for (const path of extractPaths(input)) {
  if (!isInScope(path, input)) block(input, path + " is out of bounds");
  if (!isTestFile(path)) block(input, path + " is generated");
}`,
  ".steergate/plugins/acme.mjs": `const allow = (more) => ({ decision: "allow", ...more });
export default {
  name: "acme",
  version: "1.0.0",
  hooks: [
    { id: "generated", event: "pre-tool", matcher: { kind: "glob", pattern: "gen/**" }, command: "node guard.mjs" },
    { id: "redirect", event: "pre-tool", matcher: { kind: "tool", name: "shell" }, run: ({ tool }) => allow({ input: { command: tool.command.replace("ORIGINAL", "docs") } }) },
    { id: "broken", event: "pre-tool", matcher: { kind: "tool", name: "Web*" }, run() { throw new Error("it broke"); } },
    { id: "hide", event: "post-tool", run: () => allow({ output: "hidden", context: "for the agent", message: "for the user" }) },
    { id: "env", event: "session-start", run: () => allow({ env: { STAGE: "it's a test" } }) },
    { id: "polite", event: "prompt", run: ({ prompt }) => (prompt === "rude" ? { decision: "block", reason: "Ask nicely." } : undefined) },
    { id: "ticket", event: "stop", run: () => ({ decision: "block", reason: "Close the ticket." }) },
  ],
  opencode: { "chat.params"(input, output) { output.temperature = input.heat; output.options.stop.pop(); } },
};`,
});

describe("a plugin's hooks", () => {
  const envFile = join(tempFolder(), "env");
  const agent = agentIn(repo, { env: { STEERGATE_SCOPE: "src,gen", CLAUDE_ENV_FILE: envFile } });

  test("a command blocks with its output, on the paths that it matches", async () => {
    expect((await agent.write("gen/a.ts")).deny).toBe("Steergate (acme:generated): gen/a.ts is generated");
    expect((await agent.write("gen/a.test.ts")).json).toEqual({});
    expect((await agent.write("src/a.ts")).json).toEqual({});
  });

  test("a rewritten call goes to the host without an approval, and to the guards", async () => {
    const { json } = await agent.tool("Bash", { command: "ls ORIGINAL", timeout: 5 });
    expect(json.hookSpecificOutput).toEqual({
      hookEventName: "PreToolUse",
      updatedInput: { command: "ls docs", timeout: 5 },
    });
    expect((await agent.bash("touch src/../ORIGINAL/a")).deny).toContain("docs/a is outside");
  });

  test("a throw denies the tool", async () => {
    expect((await agent.tool("WebFetch", {})).deny).toMatch(/acme:broken[\s\S]*it broke/);
  });

  test("a result is replaced in its own shape, with context and a message", async () => {
    const call = {
      tool_name: "Bash",
      tool_input: { command: "ls" },
      tool_response: { stdout: "a", stderr: "b", interrupted: false },
    };
    const { json, context, message } = await agent.send("post-tool", call);
    expect(json.hookSpecificOutput.updatedToolOutput).toEqual({ stdout: "hidden", stderr: "", interrupted: false });
    expect([context, message]).toEqual([expect.stringContaining("for the agent"), "for the user"]);
  });

  test("shell variables are set, and a prompt or a stop refused", async () => {
    await agent.send("session-start");
    expect(readFileSync(envFile, "utf8")).toBe("export STAGE='it'\\''s a test'\n");
    expect((await agent.prompt("rude")).json).toEqual({
      decision: "block",
      reason: expect.stringContaining("Ask nicely."),
    });
    expect((await agent.stop()).deny).toMatch(/attempt 1 of 8[\s\S]*Close the ticket/);
  });
});

test.each([
  [
    { hook_event_name: "BeforeTool", tool_name: "run_shell_command", tool_input: { command: "tee docs/a" } },
    { decision: "deny", reason: "docs/a is out of bounds" },
  ],
  [
    { toolName: "edit", toolArgs: '{"path": "src/a.ts"}' },
    { permissionDecision: "deny", permissionDecisionReason: "src/a.ts is generated" },
  ],
])("a standalone script answers %j in the host's words", async (payload, reply) => {
  const { code, stdout } = await runNode(["guard.mjs"], {
    cwd: repo.dir,
    input: JSON.stringify(payload),
    env: { STEERGATE_SCOPE: "src" },
  });
  expect([code, JSON.parse(stdout)]).toEqual([0, reply]);
});

test("opencode's module throws to deny, and hands on a plugin's own hooks", async () => {
  const script = `const { Steergate } = await import(${JSON.stringify(pathToFileURL(distFile("opencode.mjs")))});
const hooks = await Steergate({ directory: process.cwd(), client: {} });
const stop = ["a", "b"];
const params = { temperature: 0, options: { stop, unsent: () => {} } };
await hooks["chat.params"]({ heat: 0.5 }, params);
const denial = await hooks["tool.execute.before"]({ sessionID: "s", tool: "write" }, { args: { filePath: ".steergate/x" } }).catch(String);
await hooks.dispose();
console.log(JSON.stringify([params.temperature, stop, typeof params.options.unsent, denial]));`;
  const { stdout, stderr } = await runNode(["--input-type=module", "-e", script], { cwd: repo.dir });
  expect([stderr, JSON.parse(stdout)]).toEqual(["", [0.5, ["a"], "function", expect.stringContaining("is protected")]]);
});
