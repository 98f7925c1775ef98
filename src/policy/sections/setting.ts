import * as z from "zod/mini";
import { described } from "../../sdk/helpers.js";

/** A key that may be left out, with the text that editors and the reference show. */
export function setting<Schema extends z.core.$ZodType>(
  schema: Schema,
  description: string,
): z.ZodMiniOptional<Schema> {
  return described(z.optional(schema), description);
}
