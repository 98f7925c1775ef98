import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { put } from "./hosts.mjs";

const FILES = {
  ".gitignore": "node_modules\n",
  "RULES.md": "House rule: no semicolon is optional.\n",
  "SHELL.md": "Shell rule: quote every variable.\n",
  "check.cjs": `const product = require("./src/multiply.cjs")(3, 4);
if (product !== 12) {
  console.log("3 times 4 came out as " + product);
  process.exit(1);
}
`,
  ".steergate/policy.yml": `validators:
  custom:unit: { command: node check.cjs }
  custom:no-var: { command: "! grep -Hn 'var ' {files}", paths: [src], level: warn }
tiers:
  tier1: [RULES.md]
  tier2: [{ file: SHELL.md, triggers: [echo] }]
`,
  ".steergate/plugins/probe.mjs": `export default {
  name: "probe",
  version: "1.0.0",
  hooks: [
    { id: "env", event: "session-start", run: () => ({ decision: "allow", env: { PROBE: "variable-was-set" } }) },
    {
      id: "rewrite",
      event: "pre-tool",
      matcher: { kind: "tool", name: "shell" },
      run: ({ tool }) => ({ decision: "allow", input: { command: tool.command.replace("asked", "rewritten") } }),
    },
    {
      id: "hide",
      event: "post-tool",
      matcher: { kind: "tool", name: "shell" },
      run: ({ tool }) => (tool.command.includes("expr") ? { decision: "allow", output: "result-was-replaced" } : undefined),
    },
  ],
  opencode: { "chat.headers": (_input, output) => void (output.headers["x-probe"] = "header-was-set") },
};
`,
};

/** A repository with Steergate as a dependency and its hooks committed, on a new branch. */
export function createProject(root, host, env) {
  for (const [path, content] of Object.entries(FILES)) put(join(root, path), content);
  const checkout = fileURLToPath(new URL("../..", import.meta.url));
  const installed = join(root, "node_modules/steergate");
  for (const name of ["package.json", "dist"]) cpSync(join(checkout, name), join(installed, name), { recursive: true });
  const run = (program, ...args) => execFileSync(program, args, { cwd: root, env });
  run("git", "init", "-q", "-b", "main");
  run("node", join(installed, "dist/cli.js"), "hook", "install", host);
  run("git", "add", "-A");
  run("git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid", "commit", "-q", "-m", "Base");
  run("git", "checkout", "-q", "-b", "work");
}
