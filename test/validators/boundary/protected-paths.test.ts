import { test } from "vitest";
import { testValidator } from "../../../src/testing/index.js";
import protectedPaths from "../../../validators/boundary/protected-paths.js";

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
    name: "passes other workflows and sources",
    after: { ".github/workflows/ci.yml": "# steergate runs elsewhere\non: push\n", "src/a.ts": "x" },
    findings: [],
  },
]);
