import * as z from "zod/mini";
import {
  count,
  defineValidator,
  described,
  type Finding,
  pathMatcher,
  pathsOf,
  resultOf,
} from "../../src/sdk/builtin.js";
import { globs, text } from "../shared/documents/options.js";
import { quoter } from "../shared/documents/quote.js";

const rule = z.strictObject({
  when: described(z.clone(globs), "The paths whose change sets the rule off."),
  require: described(z.clone(globs), "At least one of these paths must change too."),
  on: described(
    z.optional(z.array(z.enum(["added", "modified", "deleted", "renamed"])).check(z.minLength(1))),
    "The kinds of change that set it off. Default: all.",
  ),
  message: described(z.optional(text), "What to tell the author to do."),
});

export default defineValidator({
  id: "contract:co-change",
  description: "When some paths change, others change with them",
  options: z.strictObject({
    rules: described(z.array(rule).check(z.minLength(1)), "Each is `{ when, require, on?, message? }`."),
  }),
  run({ change, options, redact }) {
    const quote = quoter(redact);
    const findings = options.rules.flatMap(({ when, require, on, message }): Finding[] => {
      const [setsOff, satisfies] = [pathMatcher([when].flat()), pathMatcher([require].flat())];
      const causes = change.files.filter((file) => pathsOf(file).some(setsOff) && (on?.includes(file.status) ?? true));
      if (causes[0] === undefined) return [];
      // Deleting the changelog is no way to update it, but a test may go with its subject.
      const mayDelete = causes.every(({ status }) => status === "deleted");
      const followed = change.files.some((file) => satisfies(file.path) && (mayDelete || file.status !== "deleted"));
      if (followed) return [];
      const fact = `${quote(...causes.map(({ path }) => path))} changed, but nothing in ${quote(...[require].flat())} did.`;
      return [
        { path: causes[0].path, rule: "missing-change", message: `${fact} ${message ?? "Update that to match."}` },
      ];
    });
    return resultOf(findings, {
      clean: "Paths that belong together changed together.",
      found: `${count(findings.length, "companion change is", "companion changes are")} missing.`,
    });
  },
});
