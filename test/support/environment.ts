import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export function tempFolder(name = "folder") {
  return mkdtempSync(join(process.env.TEST_TEMP_ROOT ?? tmpdir(), `${name}-`));
}

const home = tempFolder("home");
/** Nothing listens here, so a test that forgets to name its own server fails instead of reaching a real one. */
const NOWHERE = "http://127.0.0.1:9";

/** An environment with nothing of the developer's or the CI job's in it. */
export function cleanEnv(extra: Record<string, string | undefined> = {}): Record<string, string> {
  const { PATH, SystemRoot, ComSpec, PATHEXT } = process.env;
  const env = {
    PATH,
    SystemRoot,
    ComSpec,
    PATHEXT,
    HOME: home,
    USERPROFILE: home,
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_AUTHOR_NAME: "Test",
    GIT_AUTHOR_EMAIL: "test@example.invalid",
    GIT_COMMITTER_NAME: "Test",
    GIT_COMMITTER_EMAIL: "test@example.invalid",
    GITHUB_API_URL: NOWHERE,
    GITHUB_SERVER_URL: NOWHERE,
    npm_config_registry: NOWHERE,
    npm_config_update_notifier: "false",
    ...extra,
  };
  return Object.fromEntries(Object.entries(env).filter(([, value]) => value !== undefined)) as Record<string, string>;
}
