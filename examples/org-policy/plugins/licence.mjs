import { definePlugin } from "steergate";

const COPYLEFT = /SPDX-License-Identifier:\s*A?GPL/;

export default definePlugin({
  name: "acme",
  version: "1.0.0",
  validators: [
    {
      id: "acme:licence",
      category: "contract",
      description: "No new code under the GPL or the AGPL",
      async run({ change }) {
        const findings = [];
        for (const file of change.files) {
          for (const { line, text } of await file.addedLines()) {
            if (!COPYLEFT.test(text)) continue;
            findings.push({ path: file.path, line, message: "Remove this code: Acme cannot ship its licence." });
          }
        }
        const passed = findings.length === 0;
        return { passed, summary: passed ? "No copyleft code." : "Adds copyleft code.", findings };
      },
    },
  ],
});
