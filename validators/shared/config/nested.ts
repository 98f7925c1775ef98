import { posix } from "node:path";
import { entriesOf, overlay, valueAt } from "../documents/values.js";
import type { Sections } from "./sections.js";
import { EVERYWHERE } from "./severities.js";
import type { Comparison, Tool } from "./tool.js";

/** The base's settings, with the rules of each deleted config in a subfolder under the head's globs for that folder. */
export async function withNestedRules(
  tool: Tool,
  basePath: string,
  { base, head, folder, change }: Comparison,
  sections: Sections,
): Promise<unknown> {
  if (!tool.readsNested?.(basePath)) return base;
  let merged = base;
  for (const { path, status } of change.files) {
    if (status !== "deleted" || !Object.hasOwn(tool.files, posix.basename(path)) || !tool.readsNested(path)) continue;
    const rules = valueAt(tool.normalise?.((await sections.inFile(tool, "base", path))?.value), "rules", EVERYWHERE);
    for (const [scope, now] of entriesOf(valueAt(head, "rules"))) {
      if (!posix.join(folder, scope).startsWith(`${posix.dirname(path)}/`)) continue;
      const carried = entriesOf(rules).filter(([rule]) => valueAt(now, rule) !== undefined);
      merged = overlay(merged, { rules: { [scope]: Object.fromEntries(carried) } });
    }
  }
  return merged;
}
