import { homedir } from "node:os";
import { join, resolve } from "node:path";

/** Outside the workspace by default, where no commit can put a file. */
export function cacheFolder(env: NodeJS.ProcessEnv): string {
  if (env.STEERGATE_CACHE_DIR) return resolve(env.STEERGATE_CACHE_DIR);
  return join(env.XDG_CACHE_HOME || env.LOCALAPPDATA || join(env.HOME || homedir(), ".cache"), "steergate");
}
