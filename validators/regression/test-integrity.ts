import * as z from "zod/mini";
import { count, defineValidator, described, resultOf } from "../../src/sdk/builtin.js";
import { integrityFindings } from "../shared/tests/findings.js";

const RULES = ["test-skipped", "test-removed", "assertion-weakened", "test-vacuous", "expectation-changed"] as const;

export default defineValidator({
  id: "regression:test-integrity",
  description: "No test is skipped, removed or weakened, and every new test can fail",
  options: z.strictObject({
    ignoreRules: described(z._default(z.array(z.enum(RULES)), []), "Rules whose findings are not reported."),
  }),
  async run({ change, options, redact }) {
    const all = await integrityFindings(change, redact);
    const findings = all.filter(({ rule }) => !options.ignoreRules.some((ignored) => ignored === rule));
    return resultOf(findings, {
      clean: "No test was skipped, removed or weakened.",
      found: `${count(findings.length, "change to the tests needs", "changes to the tests need")} attention.`,
    });
  },
});
