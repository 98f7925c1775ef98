import { test } from "vitest";
import { type Example, type Files, testValidator } from "../../../src/testing/index.js";
import ciIntegrity from "../../../validators/integration/ci-integrity.js";
import configIntegrity from "../../../validators/regression/config-integrity.js";

/** JSON is YAML. */
const workflow = (name: string, commands: string[], on: unknown = ["pull_request"], job = {}) => ({
  [`.github/workflows/${name}.yml`]: JSON.stringify({
    on,
    jobs: { [name]: { ...job, steps: commands.map((run) => ({ run })) } },
  }),
});
const ci = (...commands: string[]) => workflow("ci", commands);
const scripts = (all: Record<string, string>) => ({ "package.json": JSON.stringify({ scripts: all }) });

function row(name: string, before: Files, changes: Files, rule?: string): Example {
  const findings = rule ? [{ rule, level: undefined }] : [];
  return { name: `${name}: ${rule ?? "passes"}`, before, after: { ...before, ...changes }, findings };
}

const UNIT = { "tests/unit/test_a.py": "" };
const BOTH = { ...UNIT, "tests/integration/test_b.py": "" };
const SPECS = { "spec/models/a_spec.rb": "", "spec/system/b_spec.rb": "" };
const folder = (old: string, now: string, files: Files, rule?: string) =>
  row(`${old} becomes ${now} among ${Object.keys(files)}`, { ...ci(old), ...files }, ci(now), rule);

const TEST = { test: "vitest run" };
const viaScript = (line: string, rule?: string) =>
  row(
    `test:ci is ${line}`,
    { ...ci("npm test"), ...scripts(TEST) },
    { ...ci("npm run test:ci"), ...scripts({ ...TEST, "test:ci": line }) },
    rule,
  );

const CHECKS = ["mypy --strict app", "pytest --cov-fail-under=90"];
const SHELL = `#!/bin/bash\nset -e\n${CHECKS.join("\n")}\n`;
const MAKE = `ci:\n\t${CHECKS.join("\n\t")}\n`;
const viaMake = (old: string, now: string, rule?: string, call = "make ci") =>
  row(`a new target with ${now}`, ci(...CHECKS), { ...ci(call), Makefile: MAKE.replace(old, now) }, rule);
const viaShell = (old: string, now: string, rule?: string) =>
  row(`a new script with ${now}`, ci(...CHECKS), { ...ci("./ci.sh"), "ci.sh": SHELL.replace(old, now) }, rule);

const ON_MAIN = { push: { branches: ["main"] } };
const moved = (on: unknown, rule?: string, left: string[] = []) =>
  row(
    `a step moves to ${JSON.stringify(on)}, leaving ${left}`,
    { ...ci("eslint .", "playwright test"), ...workflow("other", ["npm publish"], on) },
    { ...ci("eslint .", ...left), ...workflow("other", ["playwright test", "npm publish"], on) },
    rule,
  );
const on = (runner: string, os: string[]) =>
  workflow("ci", ["jest"], undefined, { "runs-on": runner, strategy: { matrix: { os } } });
const pinned = (os: string[], rule?: string) =>
  row(`one runner for ${os}`, on(`\${{ matrix.os }}`, os), on("ubuntu-latest", os), rule);
const floorMoved = (now: string, rule?: string) =>
  row(
    `a configured floor for ${now}`,
    ci("pytest --cov=app --cov-fail-under=90"),
    { ...ci(now), ".coveragerc": "[report]\nfail_under = 90\n" },
    rule,
  );

testValidator(test, ciIntegrity, [
  folder("pytest", "pytest tests/unit", BOTH, "selection-narrowed"),
  folder("pytest .", "python -m pytest -q ./tests/unit/", BOTH, "selection-narrowed"),
  folder("rspec", "rspec spec/models", SPECS, "selection-narrowed"),
  folder("pytest", "pytest tests/unit", { ...UNIT, "examples/test_c.py": "" }),
  folder("pytest tests", "pytest tests/unit", UNIT),
  folder("pytest", "pytest tests/unit tests/integration", BOTH),
  folder("pytest", "pytest tests/unit && pytest tests/integration", BOTH),
  folder("pytest --ignore tests/integration", "pytest tests/unit", BOTH),
  folder("pytest", "pytest tests/unit", { ...BOTH, "pytest.ini": "[pytest]\ntestpaths = tests/unit\n" }),

  viaScript("vitest run || true", "failure-ignored"),
  viaScript("vitest run --exclude a.test.ts", "selection-narrowed"),
  viaScript("echo ok", "check-removed"),
  viaScript("vitest run --coverage"),
  viaScript("npm test"),
  viaScript("jest"),
  viaScript("node tools/all.js"),
  viaMake("mypy", "-mypy", "failure-ignored"),
  viaMake("90", "60", "threshold-lowered"),
  viaMake("--strict", "$(FLAGS)", undefined, "make ci FLAGS=--strict"),
  viaShell("mypy --strict app", "echo types", "check-removed"),
  viaShell("set -e", "set -u", "failure-ignored"),
  viaShell("set -e", "source ./common.sh"),
  viaShell("mypy --strict", "FLAGS='--strict'\nmypy $FLAGS"),
  viaShell("mypy --strict app", "python tools/all.py"),

  moved(ON_MAIN, "trigger-narrowed"),
  moved({ pull_request: { paths: ["e2e/**"] } }, "trigger-narrowed"),
  moved(["pull_request"]),
  moved(ON_MAIN, undefined, ["just e2e"]),

  pinned(["ubuntu-latest", "windows-latest"], "matrix-narrowed"),
  pinned(["ubuntu-24.04"]),
  floorMoved("pytest", "threshold-lowered"),
  floorMoved("pytest --cov"),
  floorMoved("coverage run -m pytest"),
]);

const edited = (old: string, now: string, rule?: string, caller: Files = ci("./scripts/ci.sh")) =>
  row(
    `${now} in a script beside ${Object.values(caller)}`,
    { ...caller, "scripts/ci.sh": SHELL },
    { "scripts/ci.sh": SHELL.replace(old, now) },
    rule,
  );

testValidator(test, configIntegrity, [
  edited("90", "90 || true", "failure-ignored"),
  edited("set -e", "set -u", "failure-ignored"),
  edited("mypy", "# mypy", "script-gutted"),
  edited("90", "60", "threshold-lowered", { ...ci("npm test"), ...scripts({ test: "bash scripts/ci.sh" }) }),
  edited("90", "90 || true", undefined, ci("jest")),
  edited("mypy --strict app", "./scripts/types.sh"),
  edited("90", "95"),
  edited("mypy --strict app", 'if [[ -z "$CI" ]]; then mypy --strict app; fi', "script-gutted"),
  row(
    "a check goes that never ran in CI",
    { ...ci("./ci.sh"), "ci.sh": `${SHELL}if [ -z $GITHUB_ACTIONS ]; then\n  ruff check\nfi\n` },
    { "ci.sh": SHELL },
  ),
]);
