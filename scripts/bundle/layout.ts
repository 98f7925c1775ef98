/**
 * Each file of `dist/` that is compiled, and its source. Their lazy chunks land beside them.
 * A `.js` file is CommonJS, which Node starts sooner. What users import is `.mjs`.
 */
export const BUNDLES: Record<string, string> = {
  "engine.js": "src/entries.ts",
  "mcp.mjs": "src/mcp/server.ts",
  "hook-protocol.mjs": "src/hook/protocol.ts",
  "testing.mjs": "src/testing/index.ts",
  "worker.js": "src/plugins/worker/main.ts",
  "sdk.js": "src/sdk/index.ts",
  "define.mjs": "src/sdk/define.ts",
  "cli.js": "src/launch.ts",
};

const SDK_EXPORTS = "export const { definePlugin, defineTool, defineValidator, z } = sdk;\n";

export const WRITTEN: Record<string, string> = {
  "action.js": 'require("./engine.js").action();\n',
  "parser.js": 'require("./engine.js").parser();\n',
  "opencode.mjs": 'import engine from "./engine.js";\n\nexport const Steergate = engine.opencode;\n',
  "sdk.mjs": `import sdk from "./sdk.js";\n\n${SDK_EXPORTS}`,
  // For plugins' workers. An import would make Node scan the whole file for its exports, but a bundler needs one.
  "sdk-required.mjs": `import { createRequire } from "node:module";\n\nconst sdk = createRequire(import.meta.url)("./sdk.js");\n${SDK_EXPORTS}`,
  // Code that V8 restores from a cache cannot use import() itself.
  "import.js": "module.exports = (url) => import(url);\n",
  "package.json": '{ "type": "commonjs" }\n',
  "types/package.json": '{ "type": "module" }\n',
};
