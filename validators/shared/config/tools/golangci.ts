import { listOf, tableOf, textOf, textsOf, valueAt } from "../../documents/values.js";
import { anyNew, notGrown, notShrunk } from "../lists.js";
import { keptOff, keptOn, scale } from "../scales.js";
import type { Setting, Tool } from "../tool.js";

const SETS = ["none", "fast", "standard", "all"];
const STANDARD = ["errcheck", "govet", "ineffassign", "staticcheck", "unused"];
/** Linters that golangci-lint itself has retired or folded into others. */
const RETIRED =
  /^(deadcode|execinquery|exhaustivestruct|exportloopref|gas|goerr113|golint|gomnd|gosimple|ifshort|interfacer|maligned|megacheck|nosnakecase|scopelint|structcheck|stylecheck|tenv|typecheck|varcheck|vet|wsl)$/;

const linters: Setting = (comparison) => {
  const [was, is] = [comparison.base, comparison.head].map((root) => textOf(valueAt(root, "default")));
  const wasOn = (name: string): boolean =>
    !RETIRED.test(name) &&
    (was === "all" ||
      (textsOf(valueAt(comparison.base, "enable")).includes(name) &&
        textsOf(valueAt(comparison.head, "enable")).includes(name)) ||
      (was === "standard" && STANDARD.includes(name)));
  const stillOn = (name: string): boolean =>
    RETIRED.test(name) || is === "all" || (is === "standard" && STANDARD.includes(name));
  const settings = [
    notShrunk("enable", "rule-disabled", (after, before) =>
      anyNew(after, before).filter((name) => !stillOn(name) && !after.some((other) => other.startsWith(`${name}_v`))),
    ),
    notGrown("disable", "rule-disabled", (before, after) => anyNew(before, after).filter(wasOn)),
  ];
  return Promise.all(settings.map((setting) => setting(comparison))).then((found) => found.flat());
};

/** Version 2 spells out the exclusions that version 1 had built in. */
const exclusions: Setting = (comparison) => {
  const { base, head } = comparison;
  const wasOn = (name: string): boolean =>
    valueAt(base, "default") === "all" || [...STANDARD, ...textsOf(valueAt(base, "enable"))].includes(name);
  const gained = (before: readonly string[], after: readonly string[]): string[] =>
    after.length > before.length
      ? anyNew(before, after).filter((rule) => rule.startsWith(":") || wasOn(rule.replace(/:.*/s, "")))
      : [];
  return valueAt(base, "version") === valueAt(head, "version")
    ? notGrown("exclusions", "ignore-grown", gained)(comparison)
    : [];
};

/** A linter that is new may start with some of its checks off, and an upgrade brings new checks. */
const checksOff: Setting = (comparison) => {
  const { base, head } = comparison;
  const names = [...STANDARD, ...textsOf(valueAt(base, "enable"))].filter((name) => /^\w+$/.test(name)).join("|");
  return valueAt(base, "version") === valueAt(head, "version")
    ? notGrown(`settings ${names} excludes|disable|disabled-checks`, "rule-disabled", anyNew)(comparison)
    : [];
};

export const golangci: Tool = {
  name: "golangci-lint",
  job: "lint",
  files: { ".golangci.yml": [], ".golangci.yaml": [], ".golangci.toml": [], ".golangci.json": [] },
  cascades: true,
  normalise(section) {
    const [run, issues, given] = [
      tableOf(valueAt(section, "run")),
      tableOf(valueAt(section, "issues")),
      tableOf(valueAt(section, "linters")),
    ];
    const rules = [...listOf(issues["exclude-rules"]), ...listOf(valueAt(given, "exclusions", "rules"))].map(tableOf);
    const describe = (rule: Readonly<Record<string, unknown>>): string[] =>
      (rule.linters ? textsOf(rule.linters) : [""]).map(
        (name) => `${name}: ${textsOf([rule.path, rule.text, rule.source]).join(" ")}`,
      );
    return {
      version: valueAt(section, "version"),
      run,
      issues,
      default: given.default ?? (given["enable-all"] ? "all" : given["disable-all"] ? "none" : "standard"),
      enable: [...textsOf(given.enable), ...textsOf(valueAt(section, "formatters", "enable"))],
      disable: given.disable,
      settings: given.settings ?? valueAt(section, "linters-settings"),
      "paths-except": valueAt(given, "exclusions", "paths-except"),
      exclusions: [...rules.flatMap(describe), ...textsOf(issues.exclude).map((text) => `: ${text}`)],
      paths: [
        run["skip-dirs"],
        run["skip-files"],
        issues["exclude-dirs"],
        issues["exclude-files"],
        valueAt(given, "exclusions", "paths"),
      ]
        .flatMap(textsOf)
        .filter((path) => path !== "builtin$"),
    };
  },
  settings: [
    (comparison) => {
      const kept = STANDARD.every((name) => textsOf(valueAt(comparison.head, "enable")).includes(name));
      return scale(
        "default",
        "rule-disabled",
        (set) => Math.max(SETS.indexOf(set), kept ? 2 : 0),
        "standard",
      )(comparison);
    },
    linters,
    exclusions,
    notGrown("paths"),
    checksOff,
    notGrown("paths-except", "selection-narrowed", (before, after) => (before.length === 0 ? [...after] : [])),
    keptOn("run tests", true, "selection-narrowed"),
    scale("run issues-exit-code", "failure-ignored", (code) => (code === "0" ? 0 : 1), 1),
    keptOff("issues new", false, "selection-narrowed"),
    notGrown("issues new-from-rev|new-from-merge-base", "selection-narrowed", anyNew),
  ],
};
