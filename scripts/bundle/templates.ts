import { cpSync } from "node:fs";
import { join } from "node:path";
import { TEMPLATES } from "../../src/adopt/init/templates.js";

/** `steergate init` fills in the examples, so each workflow is written once. */
export function copyTemplates(distDir: string): void {
  for (const path of TEMPLATES) cpSync(join("examples", path), join(distDir, "templates", path));
}
