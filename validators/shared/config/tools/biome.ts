import { isFields } from "../../../../src/sdk/builtin.js";
import { entriesOf, listOf, textsOf, valueAt } from "../../documents/values.js";
import { notGrown, selection } from "../lists.js";
import { keptOn } from "../scales.js";
import { rulesByScope, severities } from "../severities.js";
import type { Tool } from "../tool.js";

function rulesOf(block: unknown): unknown {
  const switched = (value: unknown): unknown =>
    value === false || value === "none"
      ? "off"
      : value === true || value === "recommended" || value === "all"
        ? "on"
        : value;
  const rules = entriesOf(valueAt(block, "linter", "rules")).flatMap(([group, members]): [string, unknown][] =>
    isFields(members)
      ? entriesOf(members).map(([rule, level]) => [`${group}/${rule}`, switched(level)])
      : [[group === "preset" ? "recommended" : group, switched(members)]],
  );
  return Object.fromEntries(rules);
}

function globsOf(block: unknown): string[] {
  return textsOf(valueAt(block, "includes") ?? valueAt(block, "include"));
}

export const biome: Tool = {
  name: "Biome",
  job: "lint",
  files: { "biome.json": [], "biome.jsonc": [] },
  cascades: true,
  successors: "oxlint|eslint|deno lint",
  parents: (section) => textsOf(valueAt(section, "extends")),
  normalise(section) {
    const overrides = listOf(valueAt(section, "overrides"));
    const lists = ["files", "linter"].map((key) => valueAt(section, key));
    const globs = lists.flatMap(globsOf);
    return {
      linter: { enabled: valueAt(section, "linter", "enabled") },
      javascript: valueAt(section, "javascript"),
      rules: rulesByScope([section, ...overrides].map((block) => ({ scopes: globsOf(block), rules: rulesOf(block) }))),
      includes: globs.filter((glob) => !glob.startsWith("!")),
      ignore: [
        ...lists.flatMap((list) => textsOf(valueAt(list, "ignore"))),
        ...globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.replace(/^!+/, "")),
        ...overrides.filter((block) => valueAt(block, "linter", "enabled") === false).flatMap(globsOf),
      ],
    };
  },
  settings: [
    keptOn("linter enabled", true),
    keptOn("javascript linter enabled", true),
    severities,
    notGrown("ignore"),
    selection("includes", /\.[cm]?[jt]sx?$/),
  ],
};
