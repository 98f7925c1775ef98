import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, test } from "vitest";
import { distFile } from "../../src/installation.js";
import { cleanEnv } from "../support/environment.js";
import { TestRepo } from "../support/repo.js";

const TERMINAL = "Object.assign(process.stderr, { isTTY: true, cursorTo() {}, moveCursor() {}, clearLine() {} })";
const [HIDE, SHOW] = ["\x1b[?25l", "\x1b[?25h"];

test.skipIf(process.platform === "win32")("Ctrl-C during the spinner gives the terminal its cursor back", async () => {
  const args = ["check", "--policy-inline", "validators: { custom:slow: { command: sleep 30 } }"];
  const child = spawn(process.execPath, ["--import", `data:text/javascript,${TERMINAL}`, distFile("cli.js"), ...args], {
    cwd: TestRepo.create(undefined, { "a.txt": "a" }).dir,
    env: cleanEnv(),
  });
  let shown = "";
  child.stderr.on("data", (chunk) => {
    shown += chunk;
    if (shown.includes(HIDE) && !child.killed) child.kill("SIGINT");
  });
  expect((await once(child, "close"))[0]).toBe(130);
  expect(shown.lastIndexOf(SHOW)).toBeGreaterThan(shown.lastIndexOf(HIDE));
});
