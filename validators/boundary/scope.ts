import * as z from "zod/mini";
import {
  clip,
  count,
  defineValidator,
  described,
  type Finding,
  pathsOf,
  resultOf,
  scopeMatcher,
} from "../../src/sdk/builtin.js";

export default defineValidator({
  id: "boundary:scope",
  description: "Every changed file is inside the task's scope",
  options: z.strictObject({
    allow: described(
      z._default(z.array(z.string().check(z.minLength(1))), []),
      "Where any change may write. A task's `scope:` labels narrow this and never widen it.",
    ),
  }),
  run({ change, options, scope, scopeLimits }) {
    const scopes = [options.allow, scope, ...scopeLimits].filter((globs) => globs.length > 0);
    if (scopes.length === 0) return { passed: true, summary: "No scope is set." };

    const inScope = scopeMatcher(scopes, change.files.flatMap(pathsOf));
    const findings: Finding[] = [];
    for (const { path, oldPath, status } of change.files) {
      const advice = { added: "Remove it", deleted: "Restore it", modified: "Undo the edit", renamed: "Move it back" }[
        status
      ];
      if (!inScope(path)) {
        findings.push({ path, rule: "outside-scope", message: `This file is outside the task's scope. ${advice}.` });
      } else if (oldPath !== undefined && !inScope(oldPath)) {
        const message = `This file is outside the task's scope, and was moved to ${path}. ${advice}.`;
        findings.push({ path: oldPath, rule: "outside-scope", message });
      }
    }
    const bounds = clip(scopes.map((globs) => globs.join(", ")).join("; and also inside "), 400);
    return resultOf(findings, {
      clean: `Every change is inside ${bounds}`,
      found: `${count(findings.length, "file is", "files are")} outside the scope. Changes must stay inside ${bounds}`,
    });
  },
});
