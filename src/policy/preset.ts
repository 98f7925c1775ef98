import type { Level } from "../model/finding.js";
import type { Author } from "../model/task.js";

const TABLE: [Record<Author, Level>, string[]][] = [
  [{ agent: "fail", human: "fail" }, ["boundary:scope", "boundary:secrets", "boundary:conflict-markers"]],
  [
    { agent: "fail", human: "warn" },
    ["boundary:no-empty-changes", "boundary:hidden-text", "regression:test-integrity", "regression:evasion"],
  ],
  [
    { agent: "review", human: "warn" },
    [
      "boundary:protected-paths",
      "integration:ci-integrity",
      "regression:config-integrity",
      "regression:suppressions",
      "contract:no-stubs",
      "contract:dependencies",
    ],
  ],
];

export const PRESETS = ["recommended", "none"] as const;

/** The entries that a preset turns on. None of them runs the change's code. */
export function presetEntries(preset: unknown): Record<string, { enabled: true; level: Record<Author, Level> }> {
  if (preset === "none") return {};
  return Object.fromEntries(TABLE.flatMap(([level, ids]) => ids.map((id) => [id, { enabled: true, level }])));
}
