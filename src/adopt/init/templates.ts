import { readFileSync } from "node:fs";
import { distFile } from "../../installation.js";

/** From `examples/`, and from `dist/templates/`. */
export const TEMPLATES = [
  "workflows/one-step.yml",
  "workflows/two-jobs.yml",
  "workflows/refresh.yml",
  "org-policy/policy.yml",
  "org-policy/managed.yml",
  "org-policy/action.yml",
  "org-policy/.github/workflows/ruleset.yml",
  "org-policy/.github/workflows/validate.yml",
] as const;

export type Template = (typeof TEMPLATES)[number];

export function template(name: Template): string {
  return readFileSync(distFile("templates", name), "utf8");
}
