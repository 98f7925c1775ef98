import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { testValidator } from "../../../src/testing/index.js";
import protectedPaths from "../../../validators/boundary/protected-paths.js";
import { runGate } from "../../support/gate.js";
import { TestRepo } from "../../support/repo.js";

const workflow = ".github/workflows/gate.yml";
const gateStep = "steps:\n  - uses: acme/steergate@v1\n";

testValidator(test, protectedPaths, [
  {
    name: "names each kind of protected file",
    options: { paths: ["db/migrations"] },
    after: {
      ".claude/settings.json": "1",
      ".github/CODEOWNERS": "2",
      ".steergate/policy.yml": "3",
      "db/migrations/1.sql": "4",
      "web/AGENTS.md": "5",
    },
    findings: [
      { rule: "agent-file" },
      { rule: "code-owners" },
      { rule: "gate-file" },
      { rule: "listed" },
      { rule: "agent-file" },
    ],
  },
  {
    name: "reports a workflow that no longer runs the gate",
    before: { [workflow]: gateStep },
    after: { [workflow]: "steps: []\n" },
    findings: [{ rule: "gate-workflow" }],
  },
  {
    name: "reports a workflow that ran the gate through the repository's own action",
    before: { [workflow]: "steps:\n  - uses: ./ci/check\n", "ci/check/action.yml": gateStep },
    after: { [workflow]: "steps: []\n", "ci/check/action.yml": `${gateStep}    if: false\n` },
    findings: [{ path: workflow }, { path: "ci/check/action.yml" }],
  },
  {
    name: "reports the deletion of that workflow",
    before: { [workflow]: gateStep },
    findings: [{ rule: "gate-workflow" }],
  },
  {
    name: "reports a protected file that was moved away",
    before: { "CLAUDE.md": "x" },
    after: { "notes.md": "x" },
    findings: [{ path: "notes.md", message: /moved from CLAUDE.md/ }],
  },
  {
    name: "protects a plugin that the policy names elsewhere",
    context: { policy: { ownPaths: ["tools/check.ts"], namedPaths: [] } },
    after: { "tools/check.ts": "1", "tools/other.ts": "2" },
    findings: [{ path: "tools/check.ts" }],
  },
  {
    name: "takes a glob that names folders for all below them",
    options: { paths: ["**/migrations", "infra/*/", "src/*"] },
    after: { "db/migrations/1.sql": "1", "infra/eu/a.tf": "2", "infra/b.tf": "3", "src/deep/a.ts": "4" },
    findings: [{ path: "db/migrations/1.sql" }, { path: "infra/eu/a.tf" }],
  },
  {
    name: "passes other workflows and sources",
    after: { ".github/workflows/ci.yml": "# steergate runs elsewhere\non: push\n", "src/a.ts": "x" },
    findings: [],
  },
]);

test.skipIf(process.platform === "win32")("a protected file that is a link protects what it leads to", async () => {
  const repo = TestRepo.create({ "ci/policy.yml": "preset: recommended\n", "docs/ai.md": "Be kind.\n" });
  repo.git("checkout", "-q", "main");
  symlinkSync("ci", join(repo.dir, ".steergate"));
  symlinkSync("docs/ai.md", join(repo.dir, "CLAUDE.md"));
  repo.commit();
  repo.write({ "ci/policy.yml": "preset: none\n", "docs/ai.md": "Be quick.\n", "docs/b.md": "Be still.\n" });
  const { result } = await runGate(repo, { only: ["boundary:protected-paths"] });
  expect(result("boundary:protected-paths").findings).toMatchObject([
    { path: "ci/policy.yml", rule: "gate-file" },
    { path: "docs/ai.md", rule: "agent-file", message: expect.stringContaining("linked with CLAUDE.md") },
  ]);
});
