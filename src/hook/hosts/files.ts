import type { HostName } from "../../sdk/hook.js";

/** Where `hook install` writes, from the repository root. */
export const HOST_FILES: Record<HostName, string> = {
  claude: ".claude/settings.json",
  codex: ".codex/hooks.json",
  copilot: ".github/hooks/steergate.json",
  cursor: ".cursor/hooks.json",
  gemini: ".gemini/settings.json",
  opencode: ".opencode/plugins/steergate.js",
};

/** The files through which hooks are run or turned off, in a repository or in a home folder. */
export const HOOK_FILES = [
  ...Object.values(HOST_FILES),
  ".claude/settings.local.json",
  ".claude/hooks",
  ".codex/config.toml",
  ".cursor/hooks",
  ".github/hooks",
];

/** Matches a command that `hook install` wrote for this host, wherever the CLI was. */
export function ownCommand(host: HostName): RegExp {
  return new RegExp(String.raw`(steergate|cli\.js)\\?["']? hook ${host} [a-z-]+`);
}
