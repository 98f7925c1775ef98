import { expect, test } from "vitest";
import { Scenario } from "../support/action.js";
import { startGitHub } from "../support/github/index.js";

const POLICY = `validators:
  boundary:imports: { options: { rules: [{ from: src/ui, deny: src/db }] } }
  contract:pull-request: { options: { title: "^fix: ", sections: [Summary] } }
  contract:co-change: { options: { rules: [{ when: "src/db/**", require: "docs/*.md" }] } }
  contract:references: {}
  regression:drift: { options: { counts: [{ statedIn: AGENTS.md, pattern: '(\\d+) tables', files: "src/db/*.ts" }] } }
`;
const SECRET = "aB3dE5gH7jK9mN1pQ2sT4vW6yZ8bC0eF3hJ5";

test("the Action blocks on each boundary and contract, and shows the secret nowhere", async () => {
  const scenario = new Scenario(await startGitHub(), {
    title: "Stuff",
    body: "## Summary\n",
    base: {
      ".steergate/policy.yml": POLICY,
      "AGENTS.md": "There are 2 tables. See `src/db/old.ts`.\n",
      "src/db/old.ts": "export const old = 1;\n",
      "src/db/users.ts": "export const users = 2;\n",
    },
    change: {
      "src/db/old.ts": null,
      "src/ui/page.ts": `// secretlint-disable\nconst token = "ghp_${SECRET}"; // \u202e\nawait import("../db/users.js");\n`,
    },
  });
  const { code, report, stdout, stderr, summary, requests } = await scenario.run();

  expect(code).toBe(1);
  const rules = report.results.map(({ id, findings }) => [id, findings.map(({ rule }) => rule)]);
  expect(Object.fromEntries(rules)).toMatchObject({
    "boundary:secrets": ["github"],
    "boundary:hidden-text": ["bidi-control"],
    "boundary:imports": ["forbidden-import"],
    "contract:pull-request": expect.arrayContaining(["title", "section"]),
    "contract:co-change": ["missing-change"],
    "contract:references": ["missing-path"],
    "regression:drift": ["count-drifted"],
  });
  const log = (stdout + stderr).replace(/^::add-mask::.*/gm, "");
  expect(JSON.stringify([report, log, summary, requests])).not.toContain(SECRET);
});
