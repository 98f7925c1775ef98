import { isFields, splitLines } from "../../../../src/sdk/builtin.js";
import { isCode } from "../../documents/code.js";
import { entriesOf, listOf, type Table, tableOf, textsOf, valueAt, without } from "../../documents/values.js";
import { groupBy } from "../../source/lists.js";
import { notGrown, notShrunk, selection } from "../lists.js";
import { rulesByScope, severities } from "../severities.js";
import { modules, type Setting, type Tool } from "../tool.js";
import { ignoresKept } from "./eslint-ignores.js";

const LIBRARIES = /^(jest|vitest|mocha|ava|jasmine|cypress|playwright|storybook|react|vue|svelte|prettier)$/;
const LEGACY = [".eslintrc.js", ".eslintrc.cjs", ".eslintrc.yaml", ".eslintrc.yml", ".eslintrc.json", ".eslintrc"];

/** The blocks of a flat config, or a legacy config and its overrides. */
function blocksOf(section: unknown): unknown[] {
  return listOf(section)
    .flat(4)
    .flatMap((block) => [block, ...listOf(valueAt(block, "overrides"))]);
}

function presetsOf(section: unknown): string[] {
  return blocksOf(section).flatMap((block) =>
    isFields(block) ? [...textsOf(block.extends), ...Object.keys(block).filter(isCode)] : textsOf(block),
  );
}

/** The globs of each block that has rules, under the first rule that it enforces. */
function reachOf(blocks: readonly Table[]): Table {
  const firstRule = ({ rules }: Table): string =>
    entriesOf(rules).find(([, level]) => /^(error|2)$/.test(`${listOf(level)[0]}`))?.[0] ?? "";
  const reach = [...groupBy(blocks.filter(firstRule), firstRule)].map(([rule, group]) => {
    const ignored = group.length > 1 ? [] : textsOf(group[0]?.ignores ?? group[0]?.excludedFiles);
    const files = group.flatMap((block) => textsOf(listOf(block.files ?? "**").flat()));
    return [rule, [...files, ...ignored.map((glob) => (isCode(glob) ? glob : `!${glob}`))]];
  });
  return Object.fromEntries(reach);
}

/** A block's first `files` usually only tell which language its rules are for. */
const reachKept: Setting = (comparison) => {
  const [before, after] = [comparison.base, comparison.head].map((side) => tableOf(valueAt(side, "blocks")));
  const comparable = entriesOf(before).filter(([rule, globs]) => {
    const rulesNow = entriesOf(valueAt(comparison.head, "rules")).filter(([, rules]) => valueAt(rules, rule));
    const now = textsOf(after?.[rule]);
    const scopedFirst = textsOf(globs).includes("**") && !now.includes("**");
    return now.length > 0 && !scopedFirst && rulesNow.length <= now.length;
  });
  const only = (side: Table = {}): Table => ({
    files: Object.fromEntries(comparable.map(([rule]) => [rule, side[rule]])),
  });
  return selection("files *", /\.[cm]?[jt]sx?$/)({ ...comparison, base: only(before), head: only(after) });
};

const presetsKept: Setting = async (comparison) => {
  const manifests = await Promise.all(
    (["base", "head"] as const).map((side) => comparison.change.read(side, "package.json")),
  );
  const [had = [], has = []] = manifests.map((text) => text?.match(/(?<=")[\w-]+(?="\s*:)/g) ?? []);
  // A preset for a library goes with that library.
  const libraries = without(had, has).filter((name) => LIBRARIES.test(name));
  return notShrunk("extends", "rule-disabled", (after, before) => {
    const replaced = without(after, before).length > 0;
    const weaker = !after.some((name) => /strict/i.test(name));
    return without(before, after).filter(
      (name) =>
        (replaced ? weaker && /strict/i.test(name) : /strict|recommended|\ball\b/i.test(name)) &&
        !libraries.some((library) => name.toLowerCase().includes(library)),
    );
  })(comparison);
};

export const eslint: Tool = {
  name: "ESLint",
  job: "lint",
  files: {
    ...modules("eslint.config"),
    ...Object.fromEntries(LEGACY.map((name) => [name, []])),
    "package.json": ["eslintConfig"],
  },
  cascades: true,
  readsNested: (path) => !path.includes("eslint.config."),
  successors: "oxlint|biome|xo|deno lint",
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
      blocks: reachOf(blocks),
    };
  },
  settings: [severities, ignoresKept, reachKept, presetsKept],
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
