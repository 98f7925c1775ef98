import * as z from "zod/mini";
import type { Tool } from "../../sdk/tool.js";

export { checkArgs } from "../../sdk/checked-args.js";
export { jsonSchemaOf } from "../../sdk/json-schema.js";

export function argsOf(tool: Tool): z.core.$ZodType<Record<string, unknown>> {
  return z.strictObject(tool.args ?? {});
}
