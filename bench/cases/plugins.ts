import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scaffoldPlugin } from "../../src/plugins/scaffold.js";
import { bareNode } from "../bare-node.js";
import type { BenchCase, Contestant } from "../case.js";
import { checkOut, generateRepository } from "../five-rules-repos.js";
import { commitFiles, git } from "../git.js";

const SMALL = { files: 500, changed: 10 };
const EMPTY_WORKER = 'new (require("node:worker_threads").Worker)("", { eval: true })';
const WITH_OPTIONS = `import { definePlugin, z } from "steergate";
export default definePlugin({ name: "acme", validators: [{
  id: "acme:no-todo", category: "contract", options: z.object({ max: z.number().default(100) }),
  run: ({ change, options }) => ({ passed: change.files.length <= options.max, summary: "Counted" }),
}] });`;

/** The small change, with the plugin that `add` writes committed to its base. */
async function withPlugin(
  name: string,
  cwd: string,
  steergate: string[],
  add?: (folder: string) => void,
): Promise<Contestant> {
  mkdirSync(cwd);
  await generateRepository(cwd, SMALL);
  const command = [...steergate, "check", "--base", "base", "--head", "HEAD", "--format", "json"];
  if (!add) return { name, command, cwd };
  await checkOut(cwd, "base");
  mkdirSync(join(cwd, ".steergate/plugins"), { recursive: true });
  add(join(cwd, ".steergate/plugins"));
  commitFiles(cwd);
  // As without a plugin, the change stands on the base's tip.
  git(cwd, "rebase", "-q", "base", "head");
  return { name, command: [...command, "--validator", "acme:no-todo"], cwd, prints: "plugin.disposed" };
}

/** A whole session on stdin: the handshake, then this many checks. */
function mcpSession(checks: number): string {
  const params = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "bench", version: "1.0.0" } };
  const calls = Array.from({ length: checks }, (_, index) => ({
    id: index + 1,
    method: "tools/call",
    params: { name: "check" },
  }));
  const messages = [{ id: 0, method: "initialize", params }, { method: "notifications/initialized" }, ...calls];
  return messages.map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`).join("");
}

export const cases: BenchCase[] = [
  {
    name: "what a plugin adds",
    runs: 41,
    targets: [
      { contestant: "JavaScript plugin", against: "no plugin", maxMs: 40 },
      { contestant: "JavaScript plugin with zod", against: "no plugin", maxMs: 40 },
      { contestant: "JavaScript plugin in two files", against: "no plugin", maxMs: 40 },
      { contestant: "TypeScript plugin", against: "no plugin", maxMs: 150 },
      { contestant: "an empty worker", against: "node -e 0" },
    ],
    async prepare(folder, steergate) {
      const plugins: Record<string, ((plugins: string) => void) | undefined> = {
        "no plugin": undefined,
        "JavaScript plugin": (into) => scaffoldPlugin("acme", into, "mjs"),
        "JavaScript plugin with zod": (into) => writeFileSync(join(into, "acme.mjs"), WITH_OPTIONS),
        "JavaScript plugin in two files": (into) => {
          scaffoldPlugin("acme", join(into, "acme"), "mjs");
          writeFileSync(join(into, "acme.mjs"), 'export { default } from "./acme/acme.mjs";\n');
        },
        "TypeScript plugin": (into) => scaffoldPlugin("acme", into, "ts"),
      };
      const prepared = Object.entries(plugins).map(([name, add]) =>
        withPlugin(name, join(folder, name), steergate, add),
      );
      const floors = [bareNode(folder), bareNode(folder, "an empty worker", EMPTY_WORKER)];
      return { contestants: [...(await Promise.all(prepared)), ...floors] };
    },
  },
  {
    name: "MCP check",
    runs: 15,
    targets: [{ contestant: "handshake and check", against: "steergate check" }],
    async prepare(cwd, steergate) {
      await generateRepository(cwd, SMALL);
      const command = [...steergate, "mcp", "--base", "base"];
      const contestants = [
        { name: "handshake", command, cwd, input: mcpSession(0), prints: "serverInfo" },
        { name: "handshake and check", command, cwd, input: mcpSession(1), prints: '"isError":false' },
        { name: "steergate check", command: [...steergate, "check", "--base", "base", "--author", "agent"], cwd },
      ];
      return { contestants };
    },
  },
];
