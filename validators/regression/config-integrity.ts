import * as z from "zod/mini";
import { count, defineValidator, MAY_BE_CONFIG, pathsOf, resultOf } from "../../src/sdk/builtin.js";
import { quoter } from "../shared/documents/quote.js";
import { isSample } from "../shared/documents/samples.js";

const MAY_BE_SHELL_SCRIPT = /\.(ba)?sh$|(^|\/)(scripts?|bin|\.?ci)\/[\w-]+$/;

export default defineValidator({
  id: "regression:config-integrity",
  description: "No type, lint, test or coverage configuration is loosened",
  options: z.strictObject({}),
  async run({ change, redact }) {
    const files = change.files.filter((file) =>
      pathsOf(file).some(
        (path) =>
          (MAY_BE_CONFIG.test(path) || (file.status === "modified" && MAY_BE_SHELL_SCRIPT.test(path))) &&
          !isSample(path),
      ),
    );
    if (files.length === 0) return { passed: true, summary: "No tool's configuration changed." };
    const { ConfigJudge } = await import("../shared/config/compare.js");
    const findings = await new ConfigJudge(change, files, quoter(redact)).findings();
    return resultOf(findings, {
      clean: "No configuration is loosened.",
      found: `${count(findings.length, "setting is", "settings are")} loosened.`,
    });
  },
});
