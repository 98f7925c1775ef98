import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { writeFiles } from "../support/repo.js";
import { tool } from "./tools.js";

export const GITEA_URL = "http://127.0.0.1:3999";
const NOBODY = 65534;

const SETTINGS = `RUN_MODE = prod
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = 3999
ROOT_URL = ${GITEA_URL}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
DISABLE_WEBHOOKS = true
PASSWORD_HASH_ALGO = pbkdf2
[cron]
ENABLED = false
[cron.update_checker]
ENABLED = false
[picture]
DISABLE_GRAVATAR = true
ENABLE_FEDERATED_AVATAR = false
[actions]
ENABLED = false
[mirror]
ENABLED = false
`;

/** Runs Gitea until the test ends. Returns a token for each of these new accounts. */
export async function startGitea<Login extends string>(logins: Login[]) {
  const folder = writeFiles(mkdtempSync(join(tmpdir(), "gitea-")), { "custom/conf/app.ini": SETTINGS });
  // Gitea does not run as root, and nobody else may be able to enter the tools' folder.
  const gitea = join(folder, "gitea");
  copyFileSync(tool("gitea"), gitea);
  const user = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  if (user.uid) execFileSync("chown", ["-R", `${NOBODY}:${NOBODY}`, folder]);
  const options = {
    ...user,
    cwd: folder,
    env: { PATH: "/usr/bin:/bin", USER: "gitea", HOME: folder, GITEA_WORK_DIR: folder },
  };
  let stop = async () => {};
  onTestFinished(async () => {
    await stop();
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  });

  const run = (line: string) =>
    execFileSync(gitea, line.split(" "), { ...options, encoding: "utf8", stdio: "pipe" }).trim();
  run("migrate");
  const tokens = logins.map((login) => {
    run(
      `admin user create --username ${login} --random-password --email ${login}@example.invalid --must-change-password=false`,
    );
    return [login, run(`admin user generate-access-token -u ${login} --scopes all --raw`)];
  });
  const server = spawn(gitea, ["web"], { ...options, stdio: "ignore" });
  const ended = once(server, "exit");
  stop = async () => void (server.kill("SIGKILL") && (await ended));
  await vi.waitUntil(
    () =>
      fetch(`${GITEA_URL}/api/healthz`).then(
        ({ ok }) => ok,
        () => false,
      ),
    { timeout: 60_000, interval: 100 },
  );
  return Object.fromEntries(tokens) as Record<Login, string>;
}

export async function callGitea(token: string, route: string, body?: object) {
  const [method, path] = route.split(" ");
  const headers = { authorization: `token ${token}`, "content-type": "application/json" };
  const response = await fetch(`${GITEA_URL}/api/v1${path}`, { method, headers, body: JSON.stringify(body) });
  const text = await response.text();
  if (!response.ok) throw new Error(`${route} gave ${response.status}: ${text}`);
  return text && JSON.parse(text);
}
