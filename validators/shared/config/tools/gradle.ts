import { tableOf, textOf } from "../../documents/values.js";
import { anyNew, notGrown, notShrunk } from "../lists.js";
import { floor, keptOff, keptOn, retries } from "../scales.js";
import type { Setting, Tool } from "../tool.js";
import { BUILD_LOGIC, statementsOf, withoutNewChecks } from "./gradle-script.js";

const QUOTED = /(?<=["'])[^"',\s)]+(?=["'])/g;
const CHECKING_TASK = /test|check|jacoco|kover|pmd|spotbugs|detekt|lint/i;
/** A test suite has JUnit 5 by default. */
const RUNNER = /\b(use(JUnitPlatform|JUnitJupiter|TestNG|Spock|KotlinTest)|JvmTestSuite)\b/;
const NEEDS_RUNNER = /jupiter|junit(5|[.-](bom|platform))|testng|spock|kotest/i;

/** With no runner chosen, Gradle looks only for JUnit 4 tests, and passes when it finds none. */
const runnerKept: Setting = async ({ base, head, change, quote }) => {
  const [before, after] = [tableOf(base), tableOf(head)];
  if (!before.runner || after.runner || (before.frameworks && !after.frameworks)) return [];
  const scripts = (await change.list("head")).filter((path) => BUILD_LOGIC.test(path));
  for (const path of scripts) {
    const statements = statementsOf((await change.read("head", path)) ?? "");
    const isShared = (within: string): boolean =>
      !/(^|\/)build\.gradle/.test(path) || /\b(subprojects|allprojects|configure\()/.test(within);
    if (statements.some(({ within, text }) => isShared(within) && RUNNER.test(text))) return [];
  }
  const runner = textOf(before.runner);
  const what = `${quote(runner)} is removed, so the tests that need it no longer run`;
  // A newly applied plugin may choose it.
  const level = Number(after.plugins) > Number(before.plugins) ? "warn" : undefined;
  return [{ rule: "selection-narrowed", at: [runner], side: "base", what, level }];
};

/** A build script is a program. Only plain assignments and calls are read. */
export const gradle: Tool = {
  name: "Gradle",
  job: "build",
  modular: true,
  files: { "build.gradle": [], "build.gradle.kts": [] },
  withoutNewChecks,
  normalise(script) {
    const statements = statementsOf(textOf(script));
    const checking = statements.filter(({ within, text }) =>
      CHECKING_TASK.test(`${within} ${text.replace(/["'(=].*/, "")}`),
    );
    const values = (name: string, among = checking): string[] => {
      const assignment = new RegExp(String.raw`(?:^|\.)(?:${name})(?:\.set)?\b[\s=(]*(?:BigDecimal\()?["']?([\w.]+)`);
      return among.flatMap(({ text }) => assignment.exec(text)?.[1] ?? []);
    };
    const argumentsOf = (call: RegExp): string[] =>
      checking
        .filter(({ text }) => call.test(text) && !/\b(group|module)\s*[:=]/.test(text))
        .flatMap(({ text }) => text.match(QUOTED) ?? []);
    const minimums = values("minimum|minValue|minBound")
      .map(Number.parseFloat)
      .sort((first, second) => second - first);
    return {
      runner: statements.flatMap(({ text }) => RUNNER.exec(text)?.[0] ?? [])[0],
      frameworks: statements.some(({ text }) => NEEDS_RUNNER.test(text)),
      plugins: statements.filter(({ within, text }) => within === "plugins" || /^apply\b/.test(text)).length,
      ignoreFailures: values("ignoreFailures|isIgnoreFailures|setIgnoreFailures").includes("true"),
      enabled: !values(
        "enabled|isEnabled",
        checking.filter(({ within, text }) => !/report|xml|html|csv/i.test(within + text)),
      ).includes("false"),
      onlyIf: !checking.some(({ within, text }) => within.endsWith("onlyIf") && text === "false"),
      dryRun: values("dryRun").includes("true"),
      excludedTaskNames: statements
        .filter(({ text }) => text.includes("excludedTaskNames"))
        .flatMap(({ text }) => text.match(QUOTED) ?? [])
        .filter((name) => CHECKING_TASK.test(name)),
      abortOnError: !values("abortOnError").includes("false"),
      allWarningsAsErrors: values("allWarningsAsErrors|warningsAsErrors", statements).includes("true"),
      compilerArgs: statements.some(({ text }) => text.includes("-Werror")) ? ["-Werror"] : [],
      maxRetries: Math.max(0, ...values("maxRetries", statements).map(Number).filter(Number.isFinite)),
      minimum: { ...minimums },
      exclude: argumentsOf(/(^|\.)exclude(TestsMatching|Tags|Categories|Groups)?\b/),
      includeTestsMatching: argumentsOf(/(^|\.)include(TestsMatching|Tags|Categories)\b/),
    };
  },
  settings: [
    runnerKept,
    keptOff("ignoreFailures", false, "failure-ignored"),
    keptOn("abortOnError", true, "failure-ignored"),
    keptOn("enabled|onlyIf", true, "selection-narrowed"),
    keptOff("dryRun", false, "selection-narrowed"),
    notGrown("excludedTaskNames", "selection-narrowed", anyNew),
    keptOn("allWarningsAsErrors"),
    notShrunk("compilerArgs", "strictness-off"),
    retries("maxRetries"),
    floor("minimum *"),
    notGrown("exclude", "selection-narrowed"),
    notGrown("includeTestsMatching", "selection-narrowed", (before, after) =>
      before.length === 0 ? anyNew(before, after) : [],
    ),
  ],
};
