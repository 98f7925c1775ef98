import type { Label } from "../github/labels.js";
import { clip } from "../model/text.js";
import { parseLabel } from "../task/labels.js";
import type { Rules } from "./rules.js";

export const MAX_LABEL = 50;
const MAX_DESCRIPTION = 100;
const COLORS = { validator: "1d76db", scope: "0e8a16", agent: "5319e7", handoff: "d93f0b" };

/**
 * The labels that do something under this policy. A validator gets one when the policy lists it and a label would
 * make it run. With `all`, each one does.
 */
export function labelsFor({ policy, catalog }: Rules, all: boolean): Label[] {
  const validators = catalog.filter(({ entry, origin }) => {
    const listed = entry.enabled ? entry.when !== "always" : origin !== "built-in";
    return origin !== "unknown" && (all || listed);
  });
  const labels = [
    {
      name: policy.automation.handoff.label,
      color: COLORS.handoff,
      description: "The gate has stopped steering: a person must take over",
    },
    ...Object.keys(policy.agents).map((name) => ({
      name: `agent:${name}`,
      color: COLORS.agent,
      description: `Treat this as the work of ${name}, and steer it`,
    })),
    ...Object.entries(policy.scopes).map(([name, globs]) => ({
      name: `scope:${name}`,
      color: COLORS.scope,
      description: `May write only in ${globs.join(", ")}`,
    })),
    // A command's own description is its shell line, which is not for publishing.
    ...validators.map(({ id, origin, validator }) => ({
      name: `validator:${id}`,
      color: COLORS.validator,
      description: (origin !== "command" && validator?.description) || `Also run ${id}`,
    })),
  ];
  return labels.map((label) => ({ ...label, description: clip(label.description, MAX_DESCRIPTION) }));
}

/** Equal for two labels that GitHub, or the gate, cannot tell apart. */
export function labelKey(name: string): string {
  const parsed = parseLabel(name);
  return (parsed ? `${parsed.kind}:${parsed.value}` : name).toLowerCase();
}
