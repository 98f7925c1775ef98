import { rmSync } from "node:fs";
import { join } from "node:path";
import { bareNode } from "../bare-node.js";
import type { BenchCase, Contestant } from "../case.js";
import { generateRepository } from "../five-rules-repos.js";
import { git } from "../git.js";

const ALLOWED_CALLS: Record<string, [string, object]> = {
  read: ["Read", { file_path: "src/cart.ts" }],
  edit: ["Edit", { file_path: "src/cart.ts", old_string: "a", new_string: "b" }],
  "plain command": ["Bash", { command: "npm test" }],
  "shell line": ["Bash", { command: 'cd src && grep -rn "total" . | head -20 > matches.txt' }],
  "shell script": ["Bash", { command: 'for file in src/*.ts; do wc -l "$file"; done' }],
};

async function hookCalls(
  folder: string,
  steergate: string[],
): Promise<(name: string, event: string, fields: object) => Contestant> {
  const cwd = join(folder, "checkout");
  await generateRepository(cwd, { files: 500, changed: 10 });
  git(cwd, "branch", "-f", "main", "base");
  return (name, event, fields) => ({
    name,
    command: [...steergate, "hook", "claude", event],
    cwd,
    input: JSON.stringify({ session_id: name, cwd, ...fields }),
    prints: "{}",
  });
}

export const cases: BenchCase[] = [
  {
    name: "an allowed pre-tool call, with a scope",
    runs: 41,
    targets: Object.keys(ALLOWED_CALLS).map((contestant) => ({ contestant, against: "node -e 0", maxMs: 15 })),
    async prepare(folder, steergate) {
      const call = await hookCalls(folder, steergate);
      const calls = Object.entries(ALLOWED_CALLS).map(([name, [tool_name, tool_input]]) => ({
        ...call(name, "pre-tool", { tool_name, tool_input }),
        env: { STEERGATE_SCOPE: "src/**" },
      }));
      return { contestants: [bareNode(folder), ...calls] };
    },
  },
  {
    name: "the other hook events",
    runs: 11,
    targets: [],
    async prepare(folder, steergate) {
      const call = await hookCalls(folder, steergate);
      const content = 'test("adds", () => {\n  expect(add(1, 2)).toBe(3);\n});\n';
      const stop = call("stop", "stop", {});
      const state = join(stop.cwd, ".git/steergate/sessions/stop/turn.json");
      const contestants = [
        bareNode(folder),
        { ...call("session-start", "session-start", { source: "clear" }), prints: "Steergate checks" },
        { ...call("prompt", "prompt", { prompt: "Go on." }), prints: "{" },
        call("pre-tool on a test", "pre-tool", {
          tool_name: "Write",
          tool_input: { file_path: "test/add.test.ts", content },
        }),
        // Without this, only the first stop would have a change to judge.
        { ...stop, before: () => rmSync(state, { force: true }) },
      ];
      return { contestants };
    },
  },
];
