/** The gate's own files. */
export const GATE_PATHS = [".steergate"];

export const OWNER_PATHS = ["CODEOWNERS", ".github/CODEOWNERS", "docs/CODEOWNERS", ".gitea/CODEOWNERS"];

/** What tells a coding agent how to behave, and what stops it. */
export const AGENT_PATHS = [
  "**/{AGENTS,AGENTS.override,CLAUDE,CLAUDE.local,GEMINI}.md",
  "**/.claude/{settings.json,settings.local.json,hooks/**,agents/**,commands/**,rules/**,skills/**}",
  "**/.cursor/{hooks.json,hooks/**,rules/**,mcp.json,cli.json}",
  ".cursorrules",
  ".windsurfrules",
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
