import * as z from "zod/mini";
import { count, defineValidator, pathsOf, resultOf } from "../../src/sdk/builtin.js";
import { isPipeline } from "../shared/ci/paths.js";
import { quoter } from "../shared/documents/quote.js";

export default defineValidator({
  id: "integration:ci-integrity",
  description: "CI checks as much as it did, with no more permissions",
  options: z.strictObject({}),
  async run({ change, redact }) {
    if (!change.files.some((file) => pathsOf(file).some(isPipeline)))
      return { passed: true, summary: "No CI file changed." };
    const { comparePipelines } = await import("../shared/ci/compare.js");
    const findings = await comparePipelines(change, quoter(redact));
    return resultOf(findings, {
      clean: "CI checks as much as it did.",
      found: `CI is weakened in ${count(findings.length, "place")}.`,
    });
  },
});
