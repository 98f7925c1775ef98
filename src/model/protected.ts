import { posix } from "node:path";

/** The gate's own files. */
export const GATE_PATHS = [".steergate"];

export const OWNER_PATHS = ["", ".github/", "docs/", ".gitea/", ".forgejo/", ".gitlab/"].map(
  (folder) => `${folder}CODEOWNERS`,
);

/** What tells a coding agent how to behave, and what stops it. */
export const AGENT_PATHS = [
  "**/{AGENTS,AGENTS.override,CLAUDE,CLAUDE.local,GEMINI}.md",
  "**/.claude/{settings.json,settings.local.json,hooks/**,agents/**,commands/**,rules/**,skills/**}",
  "**/.cursor/{hooks.json,hooks/**,rules/**,mcp.json,cli.json}",
  ".cursorrules",
  ".windsurfrules",
  ".windsurf/rules",
  ".clinerules",
  ".codex",
  ".gemini",
  ".opencode",
  ".agents",
  ".openhands",
  "opencode.{json,jsonc}",
  ".mcp.json",
  ".github/{copilot-instructions.md,instructions/**,hooks/**,agents/**,skills/**}",
  ".github/workflows/copilot-setup-steps.{yml,yaml}",
];

const LOCAL_USE = /\buses["']?\s*:\s*["']?\.\/([^\s"',}]*)/g;

/** The text of these workflows, and of the repository's own actions and workflows that they use, by path. */
export async function withLocalUses(
  paths: readonly string[],
  read: (path: string) => Promise<string | undefined>,
): Promise<Map<string, string>> {
  const files = new Map<string, string>();
  // A set's iterator also visits what is added on the way.
  const wanted = new Set(paths);
  for (const path of wanted) {
    const text = await read(path);
    if (text === undefined) continue;
    files.set(path, text);
    for (const [, used = ""] of text.matchAll(LOCAL_USE)) {
      for (const name of /\.ya?ml$/.test(used) ? [""] : ["action.yml", "action.yaml"])
        wanted.add(posix.join(used, name));
    }
  }
  return files;
}
