import * as z from "zod/mini";
import type { Finding } from "../model/finding.js";
import type { ValidatorResult } from "../model/report.js";

/** Attaches the text that editors, `steergate explain` and the reference tables show for a setting. */
export function described<Schema extends z.core.$ZodType>(schema: Schema, description: string): Schema {
  // The registry goes by identity, so a schema that stands for two settings needs a copy for the second.
  const own = z.globalRegistry.has(schema) ? z.core.clone(schema) : schema;
  z.globalRegistry.add(own, { description });
  return own;
}

/** Passes with the `clean` summary when there are no findings. */
export function resultOf(findings: Finding[], summaries: { clean: string; found: string }): ValidatorResult {
  const passed = findings.length === 0;
  return { passed, summary: passed ? summaries.clean : summaries.found, findings };
}
