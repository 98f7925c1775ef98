import * as z from "zod/mini";
import { lazy } from "../model/memoize.js";

const text = z.optional(z.string());
const texts = z.optional(z.array(z.string()));
const fields = z.optional(z.record(z.string(), z.unknown()));

export const exitCode = lazy(() => z.optional(z.int().check(z.gte(0), z.lte(255))));

export const expectation = lazy(() =>
  z.union([z.boolean(), z.object({ passed: z.boolean(), summary: text })], "Expected a boolean or { passed, summary }"),
);

export const taskContribution = lazy(() =>
  z.nullish(z.strictObject({ validators: texts, scope: texts, config: fields })),
);

export const hookDecision = lazy(() =>
  z.nullish(
    z.strictObject({
      decision: z.enum(["allow", "block"]),
      reason: text,
      message: text,
      context: text,
      input: fields,
      output: text,
      env: z.optional(z.record(z.string(), z.string())),
    }),
  ),
);
