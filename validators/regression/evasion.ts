import * as z from "zod/mini";
import { count, defineValidator, type Finding, resultOf } from "../../src/sdk/builtin.js";

export default defineValidator({
  id: "regression:evasion",
  description: "Earlier failures were fixed, not skipped, deleted, bent to fit or suppressed",
  requires: ["history"],
  options: z.strictObject({}),
  run({ history }) {
    const evidence = history?.outcomes.flatMap((outcome) => outcome.evidence ?? []) ?? [];
    // A test may have failed many times over, as once for each row of its table.
    const byPlace = new Map<string, Finding>();
    for (const finding of evidence) {
      const place = `${finding.path} ${finding.test ?? `${finding.line} ${finding.message}`}`;
      if (byPlace.get(place)?.level !== "fail") byPlace.set(place, finding);
    }
    const findings = [...byPlace.values()];
    return resultOf(findings, {
      clean: history?.previous ? "No earlier failure was evaded." : "There is no earlier attempt to compare with.",
      found: `${count(findings.length, "earlier failure was", "earlier failures were")} silenced, not fixed.`,
    });
  },
});
