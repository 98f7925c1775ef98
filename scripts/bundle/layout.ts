/** Each file of `dist/` that is compiled, and its source. Their lazy chunks land beside them. */
export const BUNDLES: Record<string, string> = {
  "engine.js": "src/entries.ts",
  "worker.js": "src/plugins/worker/main.ts",
  "mcp.js": "src/mcp/server.ts",
  "sdk.js": "src/sdk/index.ts",
  "define.js": "src/sdk/define.ts",
  "testing.js": "src/testing/index.ts",
  "hook-protocol.js": "src/hook/protocol.ts",
};

/** Launchers share one engine, so that its chunks are stored once. */
export const LAUNCHERS: Record<string, string> = {
  "cli.js": '#!/usr/bin/env node\nimport { cli } from "./engine.js";\n\nawait cli(process.argv.slice(2));\n',
  "action.js": 'import { action } from "./engine.js";\n\nawait action();\n',
  "opencode.js": 'export { opencode as Steergate } from "./engine.js";\n',
};
