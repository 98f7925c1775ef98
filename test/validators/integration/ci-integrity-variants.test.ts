import { test } from "vitest";
import { testValidator } from "../../../src/testing/index.js";
import validator from "../../../validators/integration/ci-integrity.js";

const workflow = (...steps) => ({
  ".github/workflows/ci.yml": `on: pull_request\njobs:\n  test:\n    runs-on: \${{ matrix.os }}\n    steps:\n${steps.join("")}`,
});
const step = (script, condition) => `      - run: npm run ${script}\n${condition ? `        if: ${condition}\n` : ""}`;

testValidator(test, validator, [
  {
    name: "a suite for one system is not replaced by another suite that now runs on all",
    before: workflow(step("test:e2e", "runner.os == 'Linux'"), step("test:unit", "runner.os != 'Linux'")),
    after: workflow(step("test:unit")),
    findings: [{ rule: "check-removed", level: undefined }],
  },
]);
