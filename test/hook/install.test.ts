import { execSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { HOST_FILES } from "../../src/hook/hosts/files.js";
import { setHooks } from "../../src/hook/install/install.js";
import { findLauncher } from "../../src/hook/install/launcher.js";
import { distFile } from "../../src/installation.js";
import { steergate } from "../support/cli.js";
import { cleanEnv, tempFolder } from "../support/environment.js";
import { TestRepo, writeFiles } from "../support/repo.js";
import { POLICY } from "./agent.js";

const IN_PROJECT = { kind: "project", dist: "node_modules/steergate/dist" } as const;
const SETTINGS = HOST_FILES.claude;
const read = (root: string, path = SETTINGS) => readFileSync(join(root, path), "utf8");

test.each(Object.keys(HOST_FILES))("%s: installing can be repeated, and undone without a trace", (host) => {
  const root = tempFolder();
  expect([setHooks(host, root, IN_PROJECT), setHooks(host, root, IN_PROJECT)]).toEqual([true, false]);
  expect(read(root, HOST_FILES[host])).toContain("node_modules/steergate/dist");
  expect([setHooks(host, root), setHooks(host, root)]).toEqual([true, false]);
  expect(readdirSync(root)).toEqual([]);
});

const theirs = { model: "opus", hooks: { Stop: [{ hooks: [{ type: "command", command: "notify" }] }] } };
const tidy = `${JSON.stringify(theirs, null, 2)}\n`;
test.each([
  ["two spaces", tidy],
  ["tabs", `${JSON.stringify(theirs, null, "\t")}\n`],
  ["a BOM and CRLF", `\uFEFF${tidy.replaceAll("\n", "\r\n")}`],
  ["comments", `// Ours\n${tidy.replace('"opus",', '"opus", // the best')}`],
  ["no hooks", '{\n  "model": "opus"\n}\n'],
])("a file with %s is kept, and comes back byte for byte", (_kind, text) => {
  const root = writeFiles(tempFolder(), { [SETTINGS]: text });
  setHooks("claude", root, IN_PROJECT);
  setHooks("claude", root, { kind: "path", dist: "" });
  const { model, hooks } = parse(read(root).trim());
  expect([model, hooks.PreToolUse.length, hooks.Stop.at(-1).hooks[0].command]).toEqual([
    "opus",
    1,
    "steergate hook claude stop",
  ]);
  expect(read(root).includes("notify")).toBe(text.includes("notify"));
  setHooks("claude", root);
  expect(read(root)).toBe(text);
});

test.each([
  JSON.stringify(theirs),
  '{ "model": "opus", "hooks": { "Stop": [{ "hooks": [{ "command": "notify" },], },], }, }',
  '{"hooks": {"Stop": [{"hooks": [{"command": "notify"}]}]}, "model": "opus"}',
])("%s keeps its meaning", (text) => {
  const root = writeFiles(tempFolder(), { [SETTINGS]: text });
  setHooks("claude", root, IN_PROJECT);
  setHooks("claude", root);
  expect(parse(read(root))).toEqual(parse(text));
});

test("someone's hook inside our group survives", () => {
  const group = { hooks: [{ command: "steergate hook claude stop" }, { command: "notify" }] };
  const root = writeFiles(tempFolder(), { [SETTINGS]: JSON.stringify({ hooks: { Stop: [group] } }) });
  setHooks("claude", root);
  expect(JSON.parse(read(root))).toEqual({ hooks: { Stop: [{ hooks: [{ command: "notify" }] }] } });
});

test.each([
  ['{\n  "model": \n}', "settings.json:3"],
  ["[]", "JSON object"],
  ['{"hooks": {"Stop": {}}}', "not a list"],
])("%j is refused and left alone", (text, cause) => {
  const root = writeFiles(tempFolder(), { [SETTINGS]: text });
  expect(() => setHooks("claude", root, IN_PROJECT)).toThrow(cause);
  expect(read(root)).toBe(text);
});

test.skipIf(process.platform === "win32")("Copilot is not locked out of a clone that has no node_modules yet", () => {
  const cwd = tempFolder();
  setHooks("copilot", cwd, IN_PROJECT);
  const { bash } = JSON.parse(read(cwd, HOST_FILES.copilot)).hooks.preToolUse[0];
  expect(execSync(bash, { cwd, stdio: "pipe" }).toString()).toBe("");
});

test("a CLI on PATH is named bare, but not one that a package manager put there", () => {
  const kindWith = (folder: string) => {
    mkdirSync(folder, { recursive: true });
    symlinkSync(distFile("cli.js"), join(folder, "steergate"));
    return findLauncher(tempFolder(), { PATH: folder }).kind;
  };
  expect([kindWith(tempFolder()), kindWith(join(tempFolder(), "node_modules/.bin"))]).toEqual(["path", "absolute"]);
});

test.skipIf(process.platform === "win32")(
  "the installed command holds no path of this machine, and survives `cd`",
  async () => {
    const repo = TestRepo.create({ "src/a.ts": "" });
    mkdirSync(join(repo.dir, "node_modules"));
    symlinkSync(distFile(".."), join(repo.dir, "node_modules/steergate"));
    const cwd = join(repo.dir, "src");
    expect((await steergate(["hook", "install", "claude"], { cwd })).code).toBe(0);
    const { command } = JSON.parse(read(repo.dir)).hooks.PreToolUse[0].hooks[0];
    expect(command).toBe('node "$CLAUDE_PROJECT_DIR/node_modules/steergate/dist/cli.js" hook claude pre-tool');
    const input = JSON.stringify({
      session_id: "s",
      cwd,
      tool_name: "Write",
      tool_input: { file_path: `../${POLICY}` },
    });
    expect(execSync(command, { cwd, input, env: cleanEnv({ CLAUDE_PROJECT_DIR: repo.dir }) }).toString()).toContain(
      "is protected",
    );
  },
);
