import * as z from "zod/mini";
import type { Redactor } from "../model/redact.js";
import { secretsIn } from "../model/redact.js";
import { checkResult, checkShape } from "../sdk/checked.js";
import type { MiddlewareInput, MiddlewareOutput, MiddlewarePoint } from "../sdk/middleware.js";

/** What middleware may do at one point. Both checks throw. */
export interface PointRules<Point extends MiddlewarePoint> {
  /** The fields that it may change, from what it passed to `next`. */
  changes(passed: Record<string, unknown>, redact: Redactor): Partial<MiddlewareInput<Point>>;
  output(returned: unknown, redact: Redactor): MiddlewareOutput<Point>;
  /** Going on without the middleware could pass something unchecked. */
  strict?: boolean;
}

function checked<Value>(schema: z.core.$ZodType<Value>, value: unknown): Value {
  return checkShape(schema, value, (issues) => new Error(issues));
}

function variables(value: unknown, redact: Redactor): Record<string, string> {
  const env = checked(z.record(z.string(), z.string()), value);
  for (const secret of secretsIn(env)) redact.add(secret);
  return env;
}

export const POINTS: { [Point in MiddlewarePoint]: PointRules<Point> } = {
  "validator.before": {
    changes: ({ options }) => ({ options: checked(z.record(z.string(), z.unknown()), options) }),
    output: checkResult,
    strict: true,
  },
  "validator.after": { changes: ({ result }) => ({ result: checkResult(result) }), output: checkResult, strict: true },
  "command.env": { changes: ({ env }, redact) => ({ env: variables(env, redact) }), output: variables },
  "steer.transform": {
    changes: ({ body }) => ({ body: checked(z.string(), body) }),
    output: (body) => checked(z.string(), body),
  },
  "auth.provide": {
    changes: () => ({}),
    output(returned, redact) {
      const token = checked(z.string(), returned);
      redact.add(token);
      return token;
    },
  },
  "permission.ask": {
    changes: ({ allowed }) => ({ allowed: checked(z.boolean(), allowed) }),
    output: (allowed) => checked(z.boolean(), allowed),
    strict: true,
  },
  "run.complete": { changes: () => ({}), output: () => undefined },
};
