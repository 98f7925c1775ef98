import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { Scenario } from "../support/action.js";
import { startGitHub } from "../support/github/index.js";
import { act } from "./act.js";

const EXAMPLE = resolve("examples/org-policy");

test("the ruleset workflow applies the org's policy through its composite action", async () => {
  const job = new Scenario(await startGitHub(), {
    base: { ".steergate/policy.yml": "validators: { acme:licence: off }" },
    change: { "src/a.ts": `// SPDX-License-Identifier: ${"GPL"}-3.0\nexport const a = 1;\n` },
  });
  const workflow = join(EXAMPLE, ".github/workflows/ruleset.yml");
  const run = await act(job, ["--workflows", workflow, "--local-repository", `acme/ci-policy@main=${EXAMPLE}`]);
  expect(run.failed, run.log).toBe(false);
  expect(run.summary).toContain("Policy managed by Acme platform team");
  expect(run.summary).toContain("Acme cannot ship its licence");
});
