import * as z from "zod/mini";

/** What may be written for a schema, as plain JSON Schema. */
export function jsonSchemaOf(schema: z.core.$ZodType, target?: "draft-7"): Record<string, unknown> {
  return JSON.parse(JSON.stringify(z.toJSONSchema(schema, { io: "input", unrepresentable: "any", target })));
}
