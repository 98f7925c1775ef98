import { listOf, tableOf, textOf, textsOf, valueAt, without } from "../../documents/values.js";
import { anyNew, notGrown, notShrunk } from "../lists.js";
import { exitCode, keptOff, keptOn, scale } from "../scales.js";
import type { Comparison, Setting, Tool } from "../tool.js";

const SETS = ["none", "fast", "standard", "all"];
const STANDARD = ["errcheck", "govet", "ineffassign", "staticcheck", "unused"];
/** Linters that golangci-lint itself has retired or folded into others. */
const RETIRED =
  /^(deadcode|execinquery|exhaustivestruct|exportloopref|gas|goerr113|golint|gomnd|gosimple|ifshort|interfacer|maligned|megacheck|nosnakecase|scopelint|structcheck|stylecheck|tenv|typecheck|varcheck|vet|wsl)$/;

/** Whether a normalised config runs this linter. */
export function isLinterOn(root: unknown, name: string): boolean {
  const set = textOf(valueAt(root, "default"));
  const [enabled, disabled] = ["enable", "disable"].map((key) => textsOf(valueAt(root, key)).includes(name));
  return !disabled && (enabled || set === "all" || (set === "standard" && STANDARD.includes(name)));
}

const isLost = (name: string, { base, head }: Comparison): boolean =>
  !RETIRED.test(name) &&
  isLinterOn(base, name) &&
  !isLinterOn(head, name) &&
  // gofumpt enforces all that gofmt does.
  !(name === "gofmt" && isLinterOn(head, "gofumpt")) &&
  !textsOf(valueAt(head, "enable")).some((other) => other.startsWith(`${name}_v`));

const stillEnabled: Setting = (comparison) =>
  notShrunk("enable", "rule-disabled", (after, before) =>
    anyNew(after, before).filter((name) => isLost(name, comparison)),
  )(comparison);

const notDisabled: Setting = (comparison) => {
  const unlisted = without(textsOf(valueAt(comparison.base, "enable")), textsOf(valueAt(comparison.head, "enable")));
  return notGrown("disable", "rule-disabled", (before, after) =>
    without(after, [...before, ...unlisted]).filter((name) => isLost(name, comparison)),
  )(comparison);
};

/** Version 2 spells out the exclusions that version 1 had built in. */
const exclusions: Setting = (comparison) => {
  const { base, head } = comparison;
  // Tests that are linted for the first time may start with exceptions.
  const isNewGround = (rule: string): boolean => valueAt(base, "run", "tests") === false && /: _test\\?\.go/.test(rule);
  const wasOn = (rule: string): boolean => rule.startsWith(":") || isLinterOn(base, rule.replace(/:.*/s, ""));
  const gained = (before: readonly string[], after: readonly string[]): string[] =>
    after.length > before.length ? anyNew(before, after).filter((rule) => wasOn(rule) && !isNewGround(rule)) : [];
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
    stillEnabled,
    notDisabled,
    exclusions,
    notGrown("paths"),
    checksOff,
    notGrown("paths-except", "selection-narrowed", (before, after) => (before.length === 0 ? [...after] : [])),
    keptOn("run tests", true, "selection-narrowed"),
    exitCode("run issues-exit-code"),
    keptOff("issues new", false, "selection-narrowed"),
    notGrown("issues new-from-rev|new-from-merge-base", "selection-narrowed", anyNew),
  ],
};
