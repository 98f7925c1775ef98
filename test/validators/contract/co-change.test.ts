import { test } from "vitest";
import { testValidator } from "../../../src/testing/index.js";
import coChange from "../../../validators/contract/co-change.js";

const rule = { when: ["src/**", "!**/*.test.ts"], require: "CHANGELOG.md" };
const options = { rules: [rule] };
const before = { "src/a.ts": "1", "CHANGELOG.md": "old" };

testValidator(test, coChange, [
  {
    name: "alone",
    options,
    before,
    after: { ...before, "src/a.ts": "2" },
    findings: [{ path: "src/a.ts", message: /nothing in `CHANGELOG.md` did/ }],
  },
  { name: "together", options, before, after: { "src/a.ts": "2", "CHANGELOG.md": "new" }, findings: [] },
  { name: "a negated path", options, before, after: { ...before, "src/a.test.ts": "2" }, findings: [] },
  {
    name: "moved out",
    options,
    before,
    after: { "lib/a.ts": "1", "CHANGELOG.md": "old" },
    findings: [{ path: "lib/a.ts" }],
  },
  {
    name: "deleting the companion does not count",
    options,
    before,
    after: { "src/a.ts": "2" },
    findings: [{ rule: "missing-change" }],
  },
  { name: "unless both go", options, before, findings: [] },
  {
    name: "only additions",
    options: { rules: [{ ...rule, on: ["added"] }] },
    before,
    after: { ...before, "src/a.ts": "2" },
    findings: [],
  },
  {
    name: "its own message",
    options: { rules: [{ ...rule, message: "Add an entry." }] },
    after: { "src/a.ts": "" },
    findings: [{ message: /Add an entry\.$/ }],
  },
]);
