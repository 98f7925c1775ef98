import { delimiter, join, sep } from "node:path";
import { distFile } from "../../installation.js";
import { shellWord } from "../../model/text.js";
import type { HostName } from "../../sdk/hook.js";
import { pathFrom, physicalPath, statOf } from "../disk.js";

/** How a committed hook finds this very CLI. */
export type Launcher =
  /** From the repository root, so that it holds in every clone. */
  | { kind: "project"; dist: string }
  | { kind: "path"; dist: string }
  /** Holds on this machine alone. */
  | { kind: "absolute"; dist: string };

export function findLauncher(root: string, env: NodeJS.ProcessEnv): Launcher {
  const dist = physicalPath(distFile());
  const installed = "node_modules/steergate/dist";
  const inProject = physicalPath(join(root, installed)) === dist ? installed : pathFrom(root, dist);
  if (inProject !== undefined && /^[\w./@+-]+$/.test(inProject)) return { kind: "project", dist: inProject };
  // Package managers put their own folders on PATH only while they run a script.
  const folders = (env.PATH ?? "").split(delimiter).filter((folder) => !folder.includes("node_modules"));
  const found = folders.map((folder) => join(folder, "steergate")).find((file) => statOf(file));
  const isOnPath = found !== undefined && physicalPath(found) === join(dist, "cli.js");
  return { kind: isOnPath ? "path" : "absolute", dist: dist.replaceAll(sep, "/") };
}

/** Each host's way to name a file from the project's root, wherever the agent has gone since. */
const FROM_ROOT: Record<Exclude<HostName, "opencode">, (path: string) => string> = {
  claude: (path) => `"$CLAUDE_PROJECT_DIR/${path}"`,
  codex: (path) => `"$(git rev-parse --show-toplevel)/${path}"`,
  // Its entries set `cwd`.
  copilot: (path) => path,
  cursor: (path) => `"$CURSOR_PROJECT_DIR/${path}"`,
  // It fills the variable in already quoted.
  gemini: (path) => `$GEMINI_PROJECT_DIR/${path}`,
};

export function launchCommand({ kind, dist }: Launcher, host: Exclude<HostName, "opencode">): string {
  if (kind === "path") return "steergate";
  return `node ${kind === "project" ? FROM_ROOT[host](`${dist}/cli.js`) : shellWord(`${dist}/cli.js`)}`;
}
