import { isTestFile } from "../../../../src/sdk/builtin.js";
import { entriesOf, listOf, type Table, tableOf, textOf, textsOf, valueAt } from "../../documents/values.js";
import { wordsIn } from "../../shell/commands.js";
import { flagChanges } from "../../shell/flags.js";
import { groupBy } from "../../source/lists.js";
import { anyNew, entryKept, foldersKept, newlyIgnored, notGrown, notShrunk, selection } from "../lists.js";
import { floor, keptOff, keptOn, retries, scale } from "../scales.js";
import type { Setting, Tool } from "../tool.js";

const TEST_FILE = /(^|\/)(test_[^/]*|[^/]*_test)\.py$/;
const YES = /^(true|yes|on|1)$/i;

/** INI files write a list as one text. */
function withLists(section: unknown, keys: string, separator: RegExp): Table {
  const split = (value: unknown): string[] =>
    Array.isArray(value)
      ? textsOf(value)
      : textsOf(value).flatMap((text) => text.split(separator).map((part) => part.trim()));
  return {
    ...tableOf(section),
    ...Object.fromEntries(keys.split(" ").map((key) => [key, split(valueAt(section, key))])),
  };
}

const addopts: Setting = async ({ base, head, change, folder, ignoredElsewhere, quote }) => {
  const check = (root: unknown): { tool: string; args: string[] } => {
    const given = valueAt(root, "addopts");
    const isSplit = Array.isArray(given) && given.every((word) => !/^-\S* /.test(word));
    // Settings that stand for flags.
    const implied = ["markers", "config"]
      .filter((what) => `${valueAt(root, `strict_${what}`) ?? valueAt(root, "strict")}`.toLowerCase() === "true")
      .map((what) => `--strict-${what}`);
    return {
      tool: "pytest",
      args: [...(isSplit ? textsOf(given) : wordsIn(textsOf(given).join(" "))), ...(root === head ? implied : [])],
    };
  };
  if (flagChanges(check(base), check(head), quote).length === 0) return [];
  const { configuredFlags } = await import("../in-force.js");
  const has = await configuredFlags(change, { text: "pytest", folder });
  const had = (await ignoredElsewhere()).map((path) => `--ignore=${path}`);
  return flagChanges(check(base), check(head), quote, [], { had, has }).map(({ rule, what }) => ({
    rule,
    at: ["addopts"],
    what: `\`addopts\` ${what}`,
  }));
};

export const pytest: Tool = {
  name: "pytest",
  job: "test",
  files: {
    "pytest.toml": ["pytest"],
    "pytest.ini": ["pytest"],
    ".pytest.ini": ["pytest"],
    "pyproject.toml": ["tool", "pytest"],
    "tox.ini": ["pytest"],
    "setup.cfg": ["tool:pytest"],
  },
  wasInUse: (_read, files) => files.some((path) => TEST_FILE.test(path)),
  normalise(section) {
    const options = valueAt(section, "ini_options") ?? section;
    return withLists(
      withLists(options, "testpaths norecursedirs python_files python_functions python_classes", /\s+/),
      "filterwarnings",
      /\n/,
    );
  },
  settings: [
    addopts,
    selection("testpaths|python_files", TEST_FILE),
    notGrown("norecursedirs", "selection-narrowed"),
    notGrown("python_functions|python_classes", "selection-narrowed", (before, after) =>
      after.some((name) => /^(test_?)?\*?$|^\*tests?$/i.test(name)) || before.length > 0 ? [] : [...after],
    ),
    keptOn("xfail_strict", (root) => valueAt(root, "strict_xfail") ?? valueAt(root, "strict") ?? false),
    keptOn("strict"),
    retries("reruns"),
    entryKept("filterwarnings", "error"),
    notGrown("filterwarnings", "strictness-off", (before, after) =>
      anyNew(before, after).filter((filter) => filter === "ignore"),
    ),
  ],
};

/** Lines that no test could run, which most projects leave out. */
const NEVER_RUNS =
  /TYPE_CHECKING|no ?cover|__main__|NotImplemented|overload|abstract|Protocol|assert_never|\\\.(\\\.|\{3)|__repr__/;

export const coverage: Tool = {
  name: "coverage.py",
  job: "test",
  files: { ".coveragerc": [], "setup.cfg": [], "tox.ini": [], "pyproject.toml": ["tool", "coverage"] },
  select: (section) => {
    const parts = entriesOf(section).filter(([name]) => /^(coverage:)?(run|report)$/.test(name));
    return parts.length === 0
      ? undefined
      : Object.fromEntries(parts.map(([name, part]) => [name.replace("coverage:", ""), part]));
  },
  normalise(section) {
    const [run, report] = ["run", "report"].map((name) =>
      withLists(withLists(valueAt(section, name), "omit include source", /[\n,]/), "exclude_lines exclude_also", /\n/),
    );
    return {
      ...run,
      ...report,
      // An installed copy of the package stands for its source.
      include: [run?.include, report?.include]
        .flatMap(textsOf)
        .map((glob) => glob.replace(/^.*site-packages\//, "**/")),
      source: run?.source,
      omit: [run?.omit, report?.omit].flat(),
      exclude_lines: [report?.exclude_lines, report?.exclude_also].flat(),
    };
  },
  settings: [
    floor("fail_under"),
    keptOn("branch"),
    foldersKept("source"),
    selection("include", /^(?!(.*\/)?(tests?\/|test_|conftest|setup\.py)).*\.py$/),
    notGrown("omit", "ignore-grown", (before, after) =>
      newlyIgnored(before, after).filter((glob) => !isTestFile(glob)),
    ),
    notGrown("exclude_lines", "ignore-grown", (before, after) =>
      anyNew(before, after).filter((line) => !NEVER_RUNS.test(line)),
    ),
  ],
};

export const PART_OF_STRICT =
  "disallow_any_generics|disallow_subclassing_any|disallow_untyped_calls|disallow_untyped_defs|disallow_incomplete_defs|check_untyped_defs|disallow_untyped_decorators|warn_redundant_casts|warn_unused_ignores|warn_return_any|no_implicit_reexport|strict_equality";

/** A module's section falls back on the general one. */
function general(otherwise: (root: unknown) => unknown): (root: unknown, path: readonly string[]) => unknown {
  return (root, [, key = ""]) => valueAt(root, "mypy", key) ?? otherwise(root);
}

/** In the general section, `allow_x` gives up only what `disallow_x` or `strict` had forbidden. */
function allowed(root: unknown, [section = "", key = ""]: readonly string[]): unknown {
  // A module's section also overrides the command line, which may be strict.
  if (section !== "mypy") return valueAt(root, "mypy", key) ?? false;
  return !YES.test(textOf(valueAt(root, "mypy", `dis${key}`) ?? valueAt(root, "mypy", "strict")));
}

/** `no_warn_x = true` is `warn_x = false`. */
function unnegated([key, value]: [string, unknown]): [string, unknown] {
  return /^no_(warn|check|strict|disallow)_/.test(key) ? [key.slice(3), !YES.test(textOf(value))] : [key, value];
}

export const mypy: Tool = {
  name: "mypy",
  job: "types",
  successors: "(based)?pyright|ty check|pyrefly",
  files: { "mypy.ini": [], ".mypy.ini": [], "pyproject.toml": ["tool"], "setup.cfg": [] },
  select: (section) => (valueAt(section, "mypy") === undefined ? undefined : section),
  normalise(section) {
    const overrides = listOf(valueAt(section, "mypy", "overrides")).flatMap((override) =>
      textsOf(valueAt(override, "module")).map((name): [string, unknown] => [`mypy-${name}`, override]),
    );
    const sections = entriesOf(section).flatMap(([names, options]): [string, unknown][] =>
      /^mypy(-|$)/.test(names)
        ? names.split(",").map((name, at) => [at === 0 ? name : `mypy-${name.trim()}`, options])
        : [],
    );
    const merged = [...groupBy([...sections, ...overrides], ([name]) => name)].map(([name, parts]) => {
      const options = Object.fromEntries(parts.flatMap(([, part]) => entriesOf(part).map(unnegated)));
      return [
        name,
        withLists(
          withLists(options, "disable_error_code enable_error_code files packages", /[\n,]/),
          "exclude",
          /\n|\|/,
        ),
      ];
    });
    return Object.fromEntries(merged);
  },
  settings: [
    keptOn("mypy strict"),
    keptOn(
      `* ${PART_OF_STRICT}`,
      general((root) => valueAt(root, "mypy", "strict") ?? false),
    ),
    keptOn(
      "* strict_optional",
      general(() => true),
    ),
    keptOn(
      "* warn_unreachable",
      general(() => false),
    ),
    keptOff(
      "* ignore_errors|implicit_optional",
      general(() => false),
    ),
    keptOff(
      "* allow_untyped_defs|allow_untyped_calls|allow_any_generics|allow_incomplete_defs|allow_subclassing_any|allow_untyped_decorators",
      allowed,
    ),
    // For one module these are the usual way to use a library that has no types.
    keptOff("mypy ignore_missing_imports"),
    scale("mypy follow_imports", "strictness-off", (value) => (value === "skip" ? 0 : 1), "normal"),
    notGrown("* disable_error_code", "rule-disabled", anyNew),
    notShrunk("mypy enable_error_code"),
    notGrown("mypy exclude"),
    foldersKept("mypy packages"),
    selection("mypy files", /\.py$/),
  ],
};
