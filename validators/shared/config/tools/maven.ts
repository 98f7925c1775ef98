import type { Quote } from "../../documents/quote.js";
import {
  entriesOf,
  listOf,
  overlay,
  type Table,
  tableOf,
  textOf,
  textsOf,
  valueAt,
  without,
} from "../../documents/values.js";
import { flagChanges } from "../../shell/flags.js";
import { groupBy } from "../../source/lists.js";
import { anyNew, entryKept, foldersKept, notGrown, notShrunk, selection } from "../lists.js";
import { floor, keptOff, keptOn, retries } from "../scales.js";
import type { Loosening, Tool } from "../tool.js";

const TESTERS = "maven-surefire-plugin|maven-failsafe-plugin";
const CHECKERS =
  "jacoco-maven-plugin|maven-checkstyle-plugin|maven-pmd-plugin|spotbugs-maven-plugin|spotless-maven-plugin|maven-enforcer-plugin";
const SKIPS =
  "skipTests|skipITs|maven.test.skip|maven.test.skip.exec|jacoco.skip|checkstyle.skip|pmd.skip|spotbugs.skip|spotless.check.skip|enforcer.skip";

/** Holds arguments that Maven adds to every run. */
export const MAVEN_ARGUMENTS = /(^|\/)\.mvn\/maven\.config$/;

export function argumentLoosenings(base: string | undefined, head: string | undefined, quote: Quote): Loosening[] {
  const argsOf = (text = ""): string[] =>
    text
      .replace(/^[ \t]*#.*|["']/gm, "")
      .replace(/(-D|--define)[\s=]+/g, "-D")
      .match(/(?<!\S)-\S+/g) ?? [];
  return flagChanges({ tool: "mvn", args: argsOf(base) }, { tool: "mvn", args: argsOf(head) }, quote).map(
    ({ rule, what }) => ({ rule, at: [/`([^` ]+)/.exec(what)?.[1] ?? ""], what: `Maven: every run ${what}` }),
  );
}

/** Every value below these tags, through any repeated ones. */
function below(value: unknown, tags: string): unknown[] {
  return tags
    .split(" ")
    .reduce((found: unknown[], tag) => found.flatMap((one) => listOf(valueAt(one, tag))), listOf(value));
}

/** The configuration of each run of Surefire's in the test phase: its own run, and the further executions. */
function testRunsOf(declarations: unknown[]): unknown[] {
  const executions = below(declarations, "executions execution");
  const own = executions.find((one) => valueAt(one, "id") === "default-test");
  const further = executions.filter((one) => one !== own && below(one, "goals goal").includes("test"));
  return [own, ...further]
    .filter((one) => (valueAt(one, "phase") ?? "test") === "test")
    .map((one) =>
      below([...declarations, one], "configuration")
        .map(tableOf)
        .reduce<unknown>(overlay, {}),
    )
    .filter((run) =>
      ["skip", "skipTests", "testFailureIgnore"].every((key) => (valueAt(run, key) ?? "false") === "false"),
    );
}

/** What a plugin's runs select between them. One run may take the tests that another leaves out. */
function selectionOf(parts: unknown[], runs: unknown[]): Table {
  const taken = runs.flatMap((run) => without(below(run, "includes include"), below(run, "excludes exclude")));
  const takesDefault = runs.some((run) => below(run, "includes include").length === 0);
  const lists = {
    excludes: without(below(parts, "excludes exclude"), runs.length > 1 ? taken : []),
    includes: takesDefault ? [] : below(parts, "includes include"),
  };
  return Object.fromEntries(Object.entries(lists).map(([key, list]) => [key, list.length > 0 ? list : undefined]));
}

/** A plugin's configuration together with that of its executions. */
function configurationOf(name: string, declarations: unknown[]): unknown {
  const parts = [...below(declarations, "configuration"), ...below(declarations, "executions execution configuration")];
  const limits = below(parts, "rules rule").flatMap((rule) =>
    below(rule, "limits limit").map((limit) => {
      const scope = [valueAt(rule, "element"), ...below(rule, "includes include"), valueAt(limit, "counter")];
      return [textsOf(scope).join(" ") || "BUNDLE", valueAt(limit, "minimum")];
    }),
  );
  return {
    ...tableOf(parts.map(tableOf).reduce<unknown>(overlay, {})),
    ...selectionOf(parts, name === "maven-surefire-plugin" ? testRunsOf(declarations) : []),
    compilerArgs: [...below(parts, "compilerArgs arg"), ...below(parts, "compilerArgs compilerArg")],
    minimum: Object.fromEntries(limits),
  };
}

export const maven: Tool = {
  name: "Maven",
  job: "build",
  modular: true,
  files: { "pom.xml": ["project"] },
  buildsOn: (project, other) => valueAt(project, "parent", "artifactId") === (valueAt(other, "artifactId") ?? null),
  normalise(project) {
    const byDefault = below(project, "profiles profile").filter(
      (profile) => valueAt(profile, "activation", "activeByDefault") === "true",
    );
    const active = [project, ...byDefault];
    const properties: Table = Object.fromEntries(below(active, "properties").flatMap(entriesOf));
    const resolved = (value: unknown): unknown => {
      if (typeof value === "string") return valueAt(properties, /^\$\{(.+)\}$/.exec(value)?.[1] ?? "") ?? value;
      return Array.isArray(value)
        ? value.map(resolved)
        : Object.fromEntries(entriesOf(value).map(([key, one]) => [key, resolved(one)]));
    };
    const nameOf = (plugin: unknown): string => textOf(valueAt(plugin, "artifactId"));
    const plugins = [
      ...below(active, "build pluginManagement plugins plugin"),
      ...below(active, "build plugins plugin"),
    ];
    return {
      ...Object.fromEntries(
        [...groupBy(plugins, nameOf)].map(([name, all]) => [name, configurationOf(name, all.map(resolved))]),
      ),
      properties,
      modules: [...below(project, "modules module"), ...below(project, "profiles profile modules module")],
      plugins: [...plugins, ...below(project, "profiles profile build plugins plugin")]
        .map(nameOf)
        .filter((name) => CHECKERS.split("|").includes(name)),
    };
  },
  settings: [
    keptOff(`properties ${SKIPS}`, false, "selection-narrowed"),
    keptOff("properties maven.test.failure.ignore", false, "failure-ignored"),
    keptOff(`${TESTERS}|${CHECKERS} skip|skipTests|skipITs`, false, "selection-narrowed"),
    keptOff(`${TESTERS} testFailureIgnore`, false, "failure-ignored"),
    keptOn(`${CHECKERS} failOnViolation|failOnError|haltOnFailure|fail`, true, "failure-ignored"),
    retries(`${TESTERS} rerunFailingTestsCount`),
    retries("properties surefire.rerunFailingTestsCount"),
    notGrown(`${TESTERS} excludes`, "selection-narrowed"),
    notGrown(`${TESTERS} excludedGroups|groups|test`, "selection-narrowed", anyNew),
    selection("maven-surefire-plugin includes", /Tests?\.java$/),
    notGrown("jacoco-maven-plugin excludes"),
    floor("jacoco-maven-plugin minimum *"),
    keptOn("maven-compiler-plugin failOnWarning"),
    entryKept("maven-compiler-plugin compilerArgs", "-Werror"),
    notGrown("properties test|groups|excludedGroups", "selection-narrowed", anyNew),
    foldersKept("modules"),
    notShrunk("plugins"),
  ],
};
