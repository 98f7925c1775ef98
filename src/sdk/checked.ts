import * as z from "zod/mini";
import en from "zod/v4/locales/en.js";
import { GateError } from "../model/errors.js";
import { LEVELS } from "../model/finding.js";
import { lazy } from "../model/memoize.js";
import type { ValidatorResult } from "../model/report.js";
import { didYouMean } from "../model/suggest.js";
import { tidy } from "./tidy.js";
import type { Validator, ValidatorContext } from "./validator.js";

const MAX_ISSUES_SHOWN = 5;

/** Parses with English messages, which zod/mini lacks, and says where each issue is. */
export function checkShape<Value>(
  schema: z.core.$ZodType<Value>,
  value: unknown,
  onIssues: (issues: string) => Error,
): Value {
  const parsed = z.safeParse(schema, value, { error: en().localeError });
  if (parsed.success) return parsed.data;
  const known = Object.keys((schema._zod.def as Partial<z.core.$ZodObjectDef>).shape ?? {});
  const issues = parsed.error.issues.slice(0, MAX_ISSUES_SHOWN).map((issue) => {
    const place = issue.path.length === 0 ? "" : `${z.core.toDotPath(issue.path)}: `;
    const hint = issue.code === "unrecognized_keys" && place === "" ? didYouMean(issue.keys[0] ?? "", known) : "";
    return `${place}${issue.message.replace(/\.$/, "")}.${hint}`;
  });
  throw onIssues(issues.join(" "));
}

/** An entry's options as its validator declared them. One that declares none is given them as they are. */
export function checkOptions<Options>(validator: Validator<Options>, options: unknown): Options {
  if (validator.options === undefined) return options as Options;
  const asGiven = z.safeParse(validator.options, options);
  if (asGiven.success) return asGiven.data;
  return checkShape(validator.options, tidy(validator.options, options), (issues) => {
    const fix = `Correct its options in the policy. \`steergate explain ${validator.id}\` lists them.`;
    return new GateError("bad-options", `The options are not valid. ${issues}`, fix);
  });
}

/** Programs in other languages print null for what they leave out. */
function optional<Value>(schema: z.core.$ZodType<Value>): z.ZodMiniOptional<z.core.$ZodType<Value | undefined>> {
  return z.optional(
    z.pipe(
      z.nullable(schema),
      z.transform((value) => value ?? undefined),
    ),
  );
}

export const findingShape = lazy(() => {
  const text = optional(z.string());
  const position = optional(z.int().check(z.positive()));
  return {
    message: z.string(),
    path: text,
    line: position,
    endLine: position,
    column: position,
    side: optional(z.enum(["base", "head"])),
    level: optional(z.enum(LEVELS)),
    rule: text,
    suggestion: text,
    test: text,
    check: text,
  };
});

export const resultSchema = lazy(() =>
  z.object({
    id: optional(z.string()),
    passed: z.boolean(),
    summary: z.string(),
    details: optional(z.string()),
    findings: optional(z.array(z.object(findingShape()))),
  }),
);

/** A result from code that the compiler has not seen: a plugin, its middleware, or a binary. */
export function checkResult(result: unknown): ValidatorResult {
  return checkShape(resultSchema(), result, (issues) => {
    const fix = "Return { passed, summary, details?, findings? }, with 1-based lines.";
    return new GateError("bad-result", `The result is not valid. ${issues}`, fix);
  });
}

/** Runs a user's validator, checking the options that go in and the result that comes out. */
export async function runChecked<Options>(
  validator: Validator<Options>,
  context: ValidatorContext,
): Promise<ValidatorResult> {
  const options = checkOptions(validator, context.options);
  return checkResult(await validator.run(Object.assign(context, { options })));
}
