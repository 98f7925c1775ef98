import * as z from "zod/mini";
import type { PolicyDocument } from "./document.js";
import { tidy } from "./tidy.js";

/** The document's data in the schema's shape. Throws with the place of each fault. */
export async function checkDocument<Value>(schema: z.core.$ZodType<Value>, document: PolicyDocument): Promise<Value> {
  const data = tidy(schema, document);
  const parsed = z.safeParse(schema, data);
  if (parsed.success) return parsed.data;
  const { shapeError } = await import("./shape-error.js");
  throw shapeError(schema, { ...document, data });
}
