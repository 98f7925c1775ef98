import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import { describe, expect, test } from "vitest";
import type { Reply } from "../../src/hook/event.js";
import { ADAPTERS } from "../../src/hook/hosts/index.js";
import { entriesFor } from "../../src/hook/install/entries.js";
import { withEntries } from "../../src/hook/install/settings.js";
import { steergate } from "../support/cli.js";
import { tempFolder } from "../support/environment.js";
import { TestRepo } from "../support/repo.js";
import { agentIn, POLICY } from "./agent.js";

const repo = TestRepo.create({ [POLICY]: "tiers: { tier1: [RULES.md] }\n", "RULES.md": "Use tabs.\n" });
const cwd = repo.dir;
const R = expect.stringContaining("scope");
const C = expect.stringContaining("Use tabs.");
const claudeReplies = {
  start: { hookSpecificOutput: { hookEventName: "SessionStart", additionalContext: C } },
  deny: {
    hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: R },
  },
  allow: {},
  stop: { decision: "block", reason: R },
};

const HOSTS = {
  claude: {
    common: { session_id: "claude", cwd, permission_mode: "default" },
    write: (path: string) => ({ tool_name: "Write", tool_input: { file_path: join(cwd, path), content: "" } }),
    ...claudeReplies,
  },
  codex: {
    common: { session_id: "codex", cwd, transcript_path: null, last_assistant_message: null },
    write: (path: string) => ({
      tool_name: "apply_patch",
      tool_input: { command: `*** Begin Patch\n*** Add File: ${path}\n+x\n*** End Patch` },
    }),
    ...claudeReplies,
  },
  copilot: {
    common: { sessionId: "copilot", cwd, timestamp: 1 },
    write: (path: string) => ({ toolName: "create", toolArgs: JSON.stringify({ path, file_text: "" }) }),
    start: { additionalContext: C },
    deny: { permissionDecision: "deny", permissionDecisionReason: R },
    allow: {},
    stop: { decision: "block", reason: R },
  },
  cursor: {
    common: { conversation_id: "cursor", workspace_roots: [cwd], cursor_version: "3", status: "completed" },
    write: (path: string) => ({ tool_name: "Write", tool_input: { file_path: path, content: "" } }),
    start: { additional_context: C },
    deny: { permission: "deny", agent_message: R, user_message: R },
    allow: { permission: "allow" },
    stop: { followup_message: R },
  },
  gemini: {
    common: { session_id: "gemini", cwd, timestamp: "2030-01-01T00:00:00Z" },
    write: (path: string) => ({ tool_name: "write_file", tool_input: { file_path: path, content: "" } }),
    start: { hookSpecificOutput: { additionalContext: C } },
    deny: { decision: "deny", reason: R },
    allow: {},
    stop: { decision: "deny", reason: R },
  },
};

test.each(Object.entries(HOSTS))("%s is answered in its own words", async (host, { common, write, ...replies }) => {
  const agent = agentIn({ dir: tempFolder() }, { host, env: { STEERGATE_SCOPE: "src" } });
  const send = (event, fields = {}) => agent.raw(event, `\uFEFF\uFEFF${JSON.stringify({ ...common, ...fields })}\r\n`);
  expect(await send("session-start")).toEqual(replies.start);
  expect(await send("pre-tool", write("docs/a.md"))).toEqual(replies.deny);
  expect(await send("pre-tool", write("src/a.md"))).toEqual(replies.allow);
  repo.write({ "docs/a.md": host });
  expect(await send("stop")).toEqual(replies.stop);
  expect(await send("session-end")).toEqual({});
  expect(await agent.raw("pre-tool", "")).toEqual(replies.allow);
});

test.each([
  '{"tool_name": "Write", "tool_input": {"file_pa',
  "[]",
  "null",
  "{}",
  '{"tool_name": "Write", "tool_input": {"file_path": 7}}',
  '{"tool_name": "Bash", "tool_input": "ls"}',
  '{"tool_name": "apply_patch", "tool_input": {"command": "no patch"}}',
])("the unreadable payload %s is denied", async (input) => {
  const { hookSpecificOutput } = await agentIn(repo).raw("pre-tool", input);
  expect(hookSpecificOutput).toMatchObject({
    permissionDecision: "deny",
    permissionDecisionReason: expect.stringContaining("cannot be read"),
  });
});

test("an unreadable stop is let through, with a word to the user", async () => {
  expect(await agentIn(repo).raw("stop", "{")).toEqual({ systemMessage: expect.stringContaining("cannot be read") });
});

test("Cursor's events for a single tool are judged too", async () => {
  const agent = agentIn({ dir: cwd }, { host: "cursor" });
  const answer = async (hook_event_name: string, fields: object) =>
    (await agent.send("pre-tool", { hook_event_name, ...fields })).json.permission;
  expect(await answer("beforeShellExecution", { command: "ls" })).toBe("allow");
  expect(await answer("beforeShellExecution", { command: "git commit --no-verify" })).toBe("deny");
  expect(await answer("beforeReadFile", { file_path: "docs/a.md", content: "" })).toBe("allow");
});

test("Claude Code's hook answers Cursor, unless Cursor has its own", async () => {
  const payload = JSON.stringify({ ...HOSTS.cursor.common, ...HOSTS.cursor.write("docs/a.md") });
  const agent = agentIn(repo, { env: { STEERGATE_SCOPE: "src" } });
  expect(await agent.raw("pre-tool", payload)).toEqual(HOSTS.cursor.deny);
  await steergate(["hook", "install", "cursor"], { cwd });
  expect(await agent.raw("pre-tool", payload)).toEqual(HOSTS.cursor.allow);
});

test("an allowed call needs no git once the session has its snapshot", async () => {
  const input = JSON.stringify({ session_id: "fast", cwd, ...HOSTS.claude.write("src/a.ts") });
  const call = (env = {}) =>
    steergate(["hook", "claude", "pre-tool"], { input, env: { STEERGATE_SCOPE: "src", ...env } });
  await call();
  expect(await call({ PATH: tempFolder() })).toEqual({ code: 0, stdout: "{}\n", stderr: "" });
});

test.each([
  [["vim", "stop"], "claude, codex"],
  [["claude", "Stopp"], "session-start"],
])("hook %j is a usage error", async (args, hint) => {
  expect(await steergate(["hook", ...args], { cwd })).toMatchObject({
    code: 2,
    stdout: "",
    stderr: expect.stringContaining(hint),
  });
});

const SCHEMAS = "../shared/samples/hook-schemas";
describe.skipIf(!existsSync(SCHEMAS))("the hosts' published schemas", () => {
  const errorsOf = (file: string, value: unknown) => {
    const validate = new Ajv({
      strict: false,
      validateSchema: false,
      validateFormats: false,
      unicodeRegExp: false,
    }).compile(JSON.parse(readFileSync(join(SCHEMAS, file), "utf8")));
    return validate(value) ? [] : validate.errors;
  };
  const rich: Reply = { context: "context", message: "message" };

  test.each([
    ["pre-tool", "pre-tool-use", {}],
    ["pre-tool", "pre-tool-use", { deny: "reason", message: "message" }],
    ["pre-tool", "pre-tool-use", { input: { command: "ls" } }],
    ["session-start", "session-start", { ...rich, env: { A: "1" } }],
    ["stop", "stop", { deny: "reason" }],
    ["stop", "stop", { message: "message" }],
  ])("accept Codex's %s reply (%s) for %j", (event, schema, reply) => {
    const printed = JSON.parse(JSON.stringify(ADAPTERS.codex.write(reply, { event })));
    expect(errorsOf(`codex/${schema}.command.output.schema.json`, printed)).toEqual([]);
  });

  test.each([
    ["claude", "schemastore/claude-code-settings.json"],
    ["codex", "schemastore/codex-hooks.json"],
    ["gemini", "gemini-cli/settings.schema.json"],
  ])("accept the settings installed for %s", (host, schema) => {
    expect(errorsOf(schema, JSON.parse(withEntries("", "", host, entriesFor(host, "steergate")) ?? ""))).toEqual([]);
  });
});
