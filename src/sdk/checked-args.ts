import type { $ZodType } from "zod/v4/core";
import { GateError } from "../model/errors.js";
import { checkShape } from "./checked.js";

/** What an agent passed to a tool. */
export function checkArgs<Args>(schema: $ZodType<Args>, args: unknown): Args {
  return checkShape(schema, args, (issues) => {
    return new GateError("bad-arguments", `The arguments are not valid. ${issues}`, "Correct them and call again.");
  });
}
