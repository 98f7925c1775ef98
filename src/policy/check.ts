import * as z from "zod/mini";
import { tidy } from "../sdk/tidy.js";
import type { PolicyDocument } from "./document.js";

/** The document's data in the schema's shape. Throws with the place of each fault. */
export async function checkDocument<Value>(schema: z.core.$ZodType<Value>, document: PolicyDocument): Promise<Value> {
  const data = tidy(schema, document.data, document.typed);
  const parsed = z.safeParse(schema, data);
  if (parsed.success) return parsed.data;
  const { shapeError } = await import("./shape-error.js");
  throw shapeError(schema, { ...document, data });
}
