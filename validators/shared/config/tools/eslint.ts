import { splitLines } from "../../../../src/sdk/builtin.js";
import { isCode } from "../../documents/code.js";
import { isTable, listOf, tableOf, textsOf, valueAt, without } from "../../documents/values.js";
import { notGrown, notShrunk } from "../lists.js";
import { rulesByScope, severities } from "../severities.js";
import { modules, type Tool } from "../tool.js";

const LEGACY = [".eslintrc.js", ".eslintrc.cjs", ".eslintrc.yaml", ".eslintrc.yml", ".eslintrc.json", ".eslintrc"];

/** The blocks of a flat config, or a legacy config and its overrides. */
function blocksOf(section: unknown): unknown[] {
  return listOf(section)
    .flat(4)
    .flatMap((block) => [block, ...listOf(valueAt(block, "overrides"))]);
}

function presetsOf(section: unknown): string[] {
  return blocksOf(section).flatMap((block) =>
    isTable(block) ? [...textsOf(block.extends), ...Object.keys(block).filter(isCode)] : textsOf(block),
  );
}

export const eslint: Tool = {
  name: "ESLint",
  job: "lint",
  files: {
    ...modules("eslint.config"),
    ...Object.fromEntries(LEGACY.map((name) => [name, []])),
    "package.json": ["eslintConfig"],
  },
  cascades: true,
  parents: presetsOf,
  normalise(section) {
    const blocks = blocksOf(section).map(tableOf);
    return {
      rules: rulesByScope(blocks.map((block) => ({ scopes: textsOf(listOf(block.files).flat()), rules: block.rules }))),
      // A block's `ignores` that come with rules of its own only bound those rules.
      ignores: blocks.flatMap((block) =>
        textsOf(block.ignorePatterns ?? (block.rules || block.files ? [] : block.ignores)),
      ),
      extends: presetsOf(section),
    };
  },
  settings: [
    severities,
    notGrown("ignores"),
    notShrunk("extends", "rule-disabled", (after, before) => {
      const strict = (names: readonly string[]): string[] =>
        names.filter((name) => /strict|recommended|\ball\b/i.test(name));
      const replaced = without(after, before).length > 0;
      const weaker = !after.some((name) => /strict/i.test(name));
      return strict(without(before, after)).filter((name) => !replaced || (weaker && /strict/i.test(name)));
    }),
  ],
};

export const eslintIgnore: Tool = {
  name: "ESLint",
  job: "lint",
  files: { ".eslintignore": [] },
  wasInUse: (_read, files) => files.some((name) => LEGACY.includes(name)),
  normalise: (text) => ({
    ignores:
      typeof text === "string"
        ? splitLines(text)
            .map((line) => line.trim())
            .filter((line) => !line.startsWith("#"))
        : [],
  }),
  settings: [notGrown("ignores")],
};
