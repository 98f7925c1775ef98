import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Scenario, WORKFLOW } from "../support/action.js";
import { startGitHub } from "../support/github/index.js";
import { act } from "./act.js";

const workflow = readFileSync("examples/workflows/one-step.yml", "utf8");

/** act takes whichever `node` is on PATH for `node24`, so a validator reports which one ran. */
const NODE_PLUGIN = `export default { name: "node", validators: [
  { id: "custom:node", run: () => ({ passed: true, summary: "Ran on " + process.version }) },
] };`;

test("on Node 24 the README's workflow fails an agent's pull request, steers it, and passes the fix", async () => {
  const job = new Scenario(await startGitHub(), {
    author: "Copilot",
    headRef: "copilot/cart",
    base: {
      [WORKFLOW]: workflow,
      ".steergate/policy.yml": "plugins: [./node.mjs]\nvalidators: { custom:node: on }\n",
      ".steergate/node.mjs": NODE_PLUGIN,
      "cart.test.js": 'test("adds", () => expect(add(1, 2)).toBe(3));\n',
    },
    change: { "cart.test.js": 'test.skip("adds", () => expect(add(1, 2)).toBe(3));\n' },
  });
  job.commitOn("main", { "moved.txt": "The base has moved.\n" });

  const first = await act(job);
  expect(first, first.log).toMatchObject({ failed: true, outputs: { verdict: "fail", attempt: "1", steered: "true" } });
  expect(first.errors).toMatchObject([{ kvPairs: { file: "cart.test.js", line: "1" } }]);
  expect(first.summary).toContain("Ran on v24.");
  expect(job.pull.comments[0]).toMatchObject({ author: "maintainer", body: expect.stringContaining("@copilot") });

  job.push({
    "cart.test.js": 'test("adds", () => expect(add(1, 2)).toBe(3));\n',
    "cart.js": "export const add = (a, b) => a + b;\n",
  });
  const second = await act(job);
  expect(second, second.log).toMatchObject({ failed: false, outputs: { verdict: "pass", steered: "false" } });
  expect(job.pull.comments).toHaveLength(2);
});
