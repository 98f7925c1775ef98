import * as z from "zod/mini";
import { messageOf } from "../../../src/sdk/builtin.js";

export const text = z.string().check(z.minLength(1));

/** One glob, or a list of them. */
export const globs = z.union([text, z.array(text).check(z.minLength(1))]);

/** The source of a regular expression. */
export const expression = text.check(({ value, issues }) => {
  try {
    new RegExp(value);
  } catch (error) {
    issues.push({ code: "custom", input: value, message: messageOf(error) });
  }
});
