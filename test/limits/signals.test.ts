import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, test } from "vitest";
import { distFile } from "../../src/installation.js";
import { serve } from "../plugins/support.js";
import { Scenario } from "../support/action.js";
import { cleanEnv, tempFolder } from "../support/environment.js";
import { POLICY, policyOf } from "../support/gate.js";
import { startGitHub } from "../support/github/index.js";
import { isAlive } from "../support/processes.js";
import { type Edits, TestRepo, writeFiles } from "../support/repo.js";

const CHANGE = { "src/a.txt": "a\n" };

/** Where a run keeps its files, and a shell line that says which processes it started and then never ends. */
function stage() {
  const [out, temp, cache] = [tempFolder(), tempFolder(), tempFolder()];
  const pids = join(out, "pids");
  // It ignores SIGTERM, and so does its child.
  const hang = `trap '' TERM; sleep 300 & echo $$ $! > ${out}/part; mv ${out}/part ${pids}; wait`;
  const env: Record<string, string> = { TMPDIR: temp, STEERGATE_CACHE_DIR: cache };
  return {
    hang,
    env,
    /** The real git, but for one subcommand or flag. */
    hangGitOn(word: string) {
      const git = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();
      writeFiles(out, { "bin/git": `#!/bin/sh\ncase " $* " in *" ${word} "*) ${hang};; esac\nexec ${git} "$@"\n` });
      env.PATH = `${join(out, "bin")}${delimiter}${process.env.PATH}`;
    },
    async interrupt(signal: NodeJS.Signals, args: string[], { cwd, input, extra, started }: Interruption) {
      const child = spawn(process.execPath, args, { cwd, env: cleanEnv({ ...extra, ...env }) });
      const exited = once(child, "exit");
      if (input?.includes("jsonrpc")) child.stdin.write(input);
      else child.stdin.end(input);
      await expect.poll(started ?? (() => existsSync(pids)), { timeout: 60_000 }).toBe(true);
      const gitFiles = readdirSync(join(cwd, ".git"));
      child.kill(signal);
      // As when npm passes on a Ctrl-C that the terminal has already sent.
      setTimeout(() => child.kill(signal), 30);
      expect(await exited).toEqual([signal === "SIGINT" ? 130 : 143, null]);
      const children = started ? [] : readFileSync(pids, "utf8").split(" ").map(Number);
      await expect.poll(() => children.filter(isAlive), { timeout: 5000 }).toEqual([]);
      expect(readdirSync(temp)).toEqual([]);
      expect(
        readdirSync(cache, { recursive: true }).filter((name) => !/^(plugins|results)(.\w+\.json)?$/.test(`${name}`)),
      ).toEqual([]);
      expect(gitFiles.filter((name) => /worktrees|\.lock$/.test(name) && existsSync(join(cwd, ".git", name)))).toEqual(
        [],
      );
    },
  };
}

interface Interruption {
  cwd: string;
  input?: string;
  extra?: Record<string, string>;
  started?: () => boolean;
}

const cli = (...args: string[]) => [distFile("cli.js"), ...args];
const slowCommand = (command: string): Edits => ({ [POLICY]: policyOf({ "custom:slow": { command } }) });

describe.skipIf(process.platform === "win32")("a signal leaves no process, worktree or temporary file", () => {
  test.each([
    ["the worktree", "SIGINT", ["check"]],
    ["two commits", "SIGTERM", ["check", "--head", "work"]],
    ["a replay", "SIGINT", ["replay"]],
  ] as const)("while git reads the diff of %s", async (_, signal, args) => {
    const run = stage();
    run.hangGitOn("-U0");
    await run.interrupt(signal, cli(...args), { cwd: TestRepo.create(undefined, CHANGE).dir });
  });

  test("while a command runs on the base", async () => {
    const run = stage();
    const command = `if [ -f src/a.txt ]; then echo "src/a.txt:1: bad"; exit 1; fi; ${run.hang}`;
    const policy = policyOf({ "custom:lint": { command, format: "text", findings: "new" } });
    await run.interrupt("SIGINT", cli("check"), { cwd: TestRepo.create({ [POLICY]: policy }, CHANGE).dir });
  });

  test.each([
    ["waits for a process of its own", "execSync(HANG)"],
    ["loops", "exec(HANG); for (;;);"],
  ])("while a plugin %s", async (_, body) => {
    const run = stage();
    const plugin = `import { exec, execSync } from "node:child_process";
      const HANG = ${JSON.stringify(run.hang)};
      export default { name: "acme", validators: [{ id: "custom:slow", run() { ${body} } }] };`;
    const base = { [POLICY]: policyOf({ "custom:slow": "on" }), ".steergate/plugins/acme.mjs": plugin };
    await run.interrupt("SIGTERM", cli("check"), { cwd: TestRepo.create(base, CHANGE).dir });
  });

  test("while npm installs a plugin", async () => {
    let connected: boolean | undefined;
    const registry = await serve(({ socket }) => {
      connected = true;
      socket.on("close", () => (connected = false));
    });
    const { dir } = TestRepo.create({ [POLICY]: policyOf({}, { plugins: ["acme-checks@1.0.0"] }) }, CHANGE);
    const extra = { npm_config_registry: registry };
    await stage().interrupt("SIGINT", cli("check"), { cwd: dir, extra, started: () => connected === true });
    await expect.poll(() => connected).toBe(false);
  });

  test("in MCP", async () => {
    const run = stage();
    const call = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "check", arguments: {} } };
    const { dir } = TestRepo.create(slowCommand(run.hang), CHANGE);
    await run.interrupt("SIGTERM", cli("mcp"), { cwd: dir, input: `${JSON.stringify(call)}\n` });
  });

  test("in the Stop hook", async () => {
    const run = stage();
    const { dir } = TestRepo.create(slowCommand(run.hang), CHANGE).write({ "src/b.txt": "b\n" });
    const input = JSON.stringify({ session_id: "one", cwd: dir });
    await run.interrupt("SIGTERM", cli("hook", "claude", "stop"), { cwd: dir, input });
  });

  test.each(["a command runs", "git asks origin"])("in the Action, while %s", async (moment) => {
    const run = stage();
    const extra = new Scenario(await startGitHub(), { base: slowCommand(run.hang) }).prepare();
    if (moment === "git asks origin") run.hangGitOn("origin");
    await run.interrupt("SIGINT", [distFile("action.js")], { cwd: extra.GITHUB_WORKSPACE, extra });
    expect(readdirSync(extra.RUNNER_TEMP).sort()).toEqual(["event.json", "output", "summary"]);
  });
});
