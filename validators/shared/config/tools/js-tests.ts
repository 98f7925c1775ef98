import { isFields, isTestFile } from "../../../../src/sdk/builtin.js";
import { entriesOf, overlay, tableOf, textsOf, valueAt } from "../../documents/values.js";
import { anyNew, foldersKept, newlyIgnored, notGrown, orNothing, selection } from "../lists.js";
import { exitCode, floor, keptOff, keptOn, retries } from "../scales.js";
import { modules, type Setting, type Tool } from "../tool.js";

export const METRICS = "lines|statements|branches|functions";
const TEST_FILE = /[./](test|spec)\.[cm]?[jt]sx?$/;
const SOURCE_FILE = /^(?!(.*\/)?(tests?|__tests__)\/).*(?<!\.(test|spec|d))\.[cm]?[jt]sx?$/;

/** A threshold for some files stands in for the overall one, so a new one below that is a lowering. */
function thresholds(key: string): Setting {
  return floor(`${key} * ${METRICS}`, (root, [, scope, metric = ""]) =>
    scope === "global" ? "" : (valueAt(root, key, "global", metric) ?? ""),
  );
}

/** Tests are not what coverage measures. */
function newlyUncovered(before: readonly string[], after: readonly string[]): string[] {
  return newlyIgnored(before, after).filter((glob) => !isTestFile(`${glob}/`) && !/[.{,](test|spec)\b/.test(glob));
}

function dependsOn(name: string): Tool["wasInUse"] {
  return async (read) => (await read("package.json"))?.includes(`"${name}"`) ?? false;
}

export const jest: Tool = {
  name: "Jest",
  job: "test",
  files: { ...modules("jest.config"), "jest.config.json": [], "package.json": ["jest"] },
  variants: /^jest[.-].+\.(json|[cm]?[jt]s)$/,
  wasInUse: dependsOn("jest"),
  parents: (section) => textsOf(valueAt(section, "preset")),
  normalise(section) {
    const globs = textsOf(valueAt(section, "collectCoverageFrom"));
    const uncovered = globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1));
    const ignored = [...textsOf(valueAt(section, "coveragePathIgnorePatterns")), ...uncovered];
    const covered = globs.filter((glob) => !glob.startsWith("!"));
    return overlay(
      section,
      isFields(section) ? { coveragePathIgnorePatterns: ignored, collectCoverageFrom: covered } : undefined,
    );
  },
  settings: [
    thresholds("coverageThreshold"),
    keptOn("collectCoverage", (root) => valueAt(root, "coverageThreshold") === undefined),
    keptOff("passWithNoTests"),
    exitCode("testFailureExitCode"),
    foldersKept("projects"),
    notGrown("testPathIgnorePatterns|modulePathIgnorePatterns", "selection-narrowed"),
    notGrown("testNamePattern", "selection-narrowed", anyNew),
    notGrown("testRegex", "selection-narrowed", (before, after) =>
      before.length > 0 && before.every((old) => after.includes(old))
        ? []
        : anyNew(before, after).filter((regex) => !/[*+|]|^\\?\./.test(regex)),
    ),
    notGrown("coveragePathIgnorePatterns", "ignore-grown", newlyUncovered),
    selection("testMatch|roots", TEST_FILE),
    selection("collectCoverageFrom", SOURCE_FILE),
  ],
};

export const vitest: Tool = {
  name: "Vitest",
  job: "test",
  files: Object.fromEntries(
    Object.keys({ ...modules("vitest.config"), ...modules("vite.config") }).map((name) => [name, ["test"]]),
  ),
  variants: /^vitest[.-].*config.*\.[cm]?[jt]s$/,
  wasInUse: dependsOn("vitest"),
  parents: (section) => (valueAt(section, "projects") ? ["projects"] : []),
  normalise(section) {
    const given = valueAt(section, "coverage", "thresholds") ?? valueAt(section, "coverage");
    if (!isFields(section) || typeof given === "string") return section;
    const spelledOut = (limits: unknown): unknown =>
      valueAt(limits, "100") === true ? Object.fromEntries(METRICS.split("|").map((metric) => [metric, 100])) : limits;
    const scoped = entriesOf(given).filter(([, limits]) => isFields(limits));
    const all = [...scoped, ["global", tableOf(given)] as const].map(([scope, limits]) => [scope, spelledOut(limits)]);
    return {
      ...section,
      include: orNothing(section.include),
      thresholds: Object.fromEntries(all),
      retry: valueAt(section, "retry", "count") ?? section.retry,
    };
  },
  settings: [
    async (comparison) =>
      typeof valueAt(comparison.head, "coverage", "thresholds") === "string"
        ? []
        : thresholds("thresholds")(comparison),
    keptOn("coverage enabled", (root) => valueAt(root, "coverage", "thresholds") === undefined),
    keptOn("coverage thresholds perFile"),
    keptOn("typecheck enabled"),
    keptOff("passWithNoTests|dangerouslyIgnoreUnhandledErrors|allowOnly|update"),
    retries("retry"),
    keptOff("changed", false, "selection-narrowed"),
    foldersKept("projects"),
    notGrown("exclude", "selection-narrowed"),
    notGrown("testNamePattern", "selection-narrowed", anyNew),
    notGrown("coverage exclude", "ignore-grown", newlyUncovered),
    selection("include|dir", TEST_FILE),
    selection("coverage include", SOURCE_FILE),
  ],
};

export const nyc: Tool = {
  name: "nyc and c8",
  job: "test",
  files: { ".nycrc.json": [], ".c8rc.json": [], "package.json": ["nyc"] },
  settings: [floor(METRICS), keptOn("check-coverage"), notGrown("exclude", "ignore-grown", newlyUncovered)],
};
