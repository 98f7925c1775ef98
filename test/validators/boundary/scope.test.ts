import { test } from "vitest";
import { testValidator } from "../../../src/testing/index.js";
import scope from "../../../validators/boundary/scope.js";

const options = { allow: ["src/**", "test"] };

testValidator(test, scope, [
  { name: "allows anything when no scope is set", after: { "infra/a.tf": "x" }, findings: [] },
  {
    name: "allows globs, plain folders and dotfiles",
    options,
    after: { "src/.env.example": "x", "test/a/b.ts": "y" },
    findings: [],
  },
  {
    name: "does not take a folder for a prefix",
    options,
    after: { "tests/a.ts": "x" },
    findings: [{ path: "tests/a.ts", message: /Remove it/ }],
  },
  {
    name: "reports a deletion outside",
    options,
    before: { Makefile: "x" },
    findings: [{ path: "Makefile", message: /Restore it/ }],
  },
  {
    name: "reports a move out",
    options,
    before: { "src/a.ts": "x" },
    after: { "lib/a.ts": "x" },
    findings: [{ path: "lib/a.ts" }],
  },
  {
    name: "reports a move in",
    options,
    before: { "lib/a.ts": "x" },
    after: { "src/a.ts": "x" },
    findings: [{ path: "lib/a.ts" }],
  },
  {
    name: "cuts a task's scope down to the policy's",
    options,
    context: { scope: ["src/web", "infra"] },
    after: { "infra/a.tf": "1", "src/api/a.ts": "2", "src/web/a.ts": "3" },
    findings: [{ path: "infra/a.tf" }, { path: "src/api/a.ts" }],
  },
  {
    name: "narrows by each further limit",
    context: { scope: ["src"], scopeLimits: [["src/web", "docs"]] },
    after: { "docs/a.md": "1", "src/a.ts": "2", "src/web/a.ts": "3" },
    findings: [{ path: "docs/a.md" }, { path: "src/a.ts" }],
  },
  {
    name: "allows the lockfile beside a manifest in scope, and no other",
    context: { scope: ["web/package.json"] },
    after: { "api/package-lock.json": "1", "web/package-lock.json": "2" },
    findings: [{ path: "api/package-lock.json" }],
  },
  {
    name: "allows a workspace's lockfile when a member's manifest changed",
    context: { scope: ["packages/web"] },
    after: { "packages/web/package.json": "{}", "pnpm-lock.yaml": "x" },
    findings: [],
  },
  {
    name: "takes brackets in a folder's name literally",
    context: { scope: ["app/[id]"] },
    after: { "app/[id]/page.tsx": "x" },
    findings: [],
  },
  {
    name: "honours a negation, also for a name with a line break",
    options: { allow: ["src/**", "!src/gen/**"] },
    after: { "src/gen/a\nb.ts": "x" },
    findings: [{ path: "src/gen/a\nb.ts" }],
  },
]);
