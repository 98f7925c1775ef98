import * as z from "zod/mini";
import { count, defineValidator, resultOf } from "../../src/sdk/builtin.js";

export default defineValidator({
  id: "regression:evasion",
  description: "Earlier failures were fixed, not skipped, deleted, bent to fit or suppressed",
  requires: ["history"],
  options: z.strictObject({}),
  run({ history }) {
    const findings = history?.outcomes.flatMap(({ evidence }) => evidence ?? []) ?? [];
    return resultOf(findings, {
      clean: history?.previous ? "No earlier failure was evaded." : "There is no earlier attempt to compare with.",
      found: `${count(findings.length, "earlier failure was", "earlier failures were")} silenced, not fixed.`,
    });
  },
});
