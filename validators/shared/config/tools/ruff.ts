import { entriesOf, tableOf, textsOf, valueAt } from "../../documents/values.js";
import { groupBy } from "../../source/lists.js";
import { notGrown, notShrunk, selection } from "../lists.js";
import type { Setting, Tool } from "../tool.js";

const DEFAULT_RULES = ["E4", "E7", "E9", "F"];
/** Prefixes that Ruff itself has renamed. */
const RENAMED: Record<string, string> = { TCH: "TC", TRIO: "ASYNC", U: "UP", PDV: "PD", IC: "ICN" };

/** `E` covers `E501`, but not `ERA001`. */
export function covers(selectors: readonly string[], code: string): boolean {
  return selectors.some(
    (selector) =>
      selector === "ALL" ||
      (code.startsWith(selector) && (/\d$|^PL$/.test(selector) || !/^[A-Z]/.test(code.slice(selector.length)))),
  );
}

/** Ignoring part of what is selected for the first time loses nothing. */
function ignoring(pattern: string): Setting {
  return (comparison) => {
    const [selected, ignored] = ["select", "ignore"].map((key) => textsOf(valueAt(comparison.base, key))) as [
      string[],
      string[],
    ];
    const wasOn = (code: string): boolean =>
      covers(selected, code) ||
      selected.some((one) => covers([code], one)) ||
      valueAt(comparison.base, "extend") !== undefined;
    const gained = (before: readonly string[], after: readonly string[]): string[] =>
      after.filter((code) => !covers([...before, ...ignored], code) && wasOn(code));
    return notGrown(pattern, "rule-disabled", gained)(comparison);
  };
}

export const ruff: Tool = {
  name: "Ruff",
  job: "lint",
  files: { ".ruff.toml": [], "ruff.toml": [], "pyproject.toml": ["tool", "ruff"] },
  cascades: true,
  parents: (section) => textsOf(valueAt(section, "extend")),
  normalise(section) {
    const tables = [tableOf(section), tableOf(valueAt(section, "lint"))];
    const all = (key: string): unknown[] =>
      tables.flatMap((table) => [table[key] ?? [], table[`extend-${key}`] ?? []].flat());
    const codesIn = (list: unknown): string[] =>
      textsOf(list).map((code) => code.replace(/^[A-Z]+/, (prefix) => RENAMED[prefix] ?? prefix));
    const perFile = groupBy(all("per-file-ignores").flatMap(entriesOf), ([glob]) => glob);
    return {
      extend: valueAt(section, "extend"),
      include: valueAt(section, "include"),
      select: [...(tables.some((table) => table.select) ? [] : DEFAULT_RULES), ...codesIn(all("select"))],
      ignore: codesIn(all("ignore")),
      exclude: all("exclude"),
      "per-file-ignores": Object.fromEntries(
        [...perFile].map(([glob, lists]) => [glob, lists.flatMap(([, codes]) => codesIn(codes))]),
      ),
    };
  },
  settings: [
    (comparison) =>
      notShrunk("select", "rule-disabled", (after, before) =>
        comparison.inherits ? [] : before.filter((code) => !covers(after, code)),
      )(comparison),
    ignoring("ignore"),
    ignoring("per-file-ignores *"),
    notGrown("exclude"),
    selection("include", /\.py$/),
  ],
};
