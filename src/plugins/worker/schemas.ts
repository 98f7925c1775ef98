import * as z from "zod/mini";
import { GateError } from "../../model/errors.js";
import { checkShape } from "../../sdk/checked.js";
import type { Tool } from "../../sdk/tool.js";

export { checkOptions } from "../../sdk/checked.js";

export function jsonSchemaOf(schema: z.core.$ZodType): unknown {
  return JSON.parse(JSON.stringify(z.toJSONSchema(schema, { io: "input", unrepresentable: "any" })));
}

export function argsOf(tool: Tool): z.core.$ZodType<Record<string, unknown>> {
  return z.strictObject(tool.args ?? {});
}

export function checkArgs(tool: Tool, args: unknown): Record<string, unknown> {
  return checkShape(argsOf(tool), args ?? {}, (issues) => {
    return new GateError("bad-arguments", `The arguments are not valid. ${issues}`, "Correct them and call again.");
  });
}
