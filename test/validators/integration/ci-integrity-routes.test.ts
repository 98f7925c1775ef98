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

const swap = (old: string[], now: string[], rule?: string, files: Files = {}, added: Files = {}) =>
  row(
    `${old} gives way to ${now} ${Object.values(added)}`,
    { ...ci(...old), ...files },
    { ...ci(...now), ...added },
    rule,
  );
const E2E = { test: "vitest run --coverage", e2e: "playwright test" };
const forE2e = (line: string, rule?: string) =>
  swap(
    ["npm test", "npm run e2e"],
    ["npm test", "npm run test:b"],
    rule,
    scripts(E2E),
    scripts({ ...E2E, "test:b": line }),
  );
const STRICT = { "tsconfig.json": '{"compilerOptions":{"strict":true}}' };
const project = (compilerOptions: object, rule?: string) =>
  swap(["tsc"], ["tsc -p tsconfig.ci.json"], rule, STRICT, {
    "tsconfig.ci.json": JSON.stringify({ extends: "./tsconfig.json", compilerOptions }),
  });
const strictMoved = (more: string, rule?: string) =>
  swap(["mypy --strict app"], ["mypy app"], rule, {}, { "mypy.ini": `[mypy]\nstrict = True\n${more}\n` });
const reused = (name: string, caller: Files, rule?: string) =>
  row(
    `a step moves to a reusable workflow ${name}`,
    ci("eslint .", "jest"),
    { ...ci("eslint ."), ...workflow("x", ["jest"], ["workflow_call"]), ...caller },
    rule,
  );
const calledOn = (event: string) => workflow("caller", [], [event], { uses: "./.github/workflows/x.yml" });
const MATRIX = { strategy: { matrix: { os: ["ubuntu-latest", "windows-latest"] } } };
const offMatrix = (stays: string, moves: string, job: object, rule?: string) =>
  row(
    `${moves} leaves ${stays} for ${JSON.stringify(job)}`,
    workflow("ci", [stays, moves], undefined, MATRIX),
    { ...workflow("ci", [stays], undefined, MATRIX), ...workflow("x", [moves], undefined, job) },
    rule,
  );

testValidator(test, ciIntegrity, [
  forE2e("vitest run", "check-removed"),
  forE2e("cypress run"),
  forE2e("vitest run --project browser"),
  swap(["jest", "playwright test"], ["jest", "jest --ci"], "check-removed"),
  swap(["ruff check ."], ["ruff format --check ."], "check-removed"),
  swap(["cargo clippy"], ["cargo fmt --check"], "check-removed"),
  swap(["eslint ."], ["prettier --check ."], "check-removed"),
  swap(["flake8", "black --check ."], ["ruff format --check", "ruff check"]),
  swap(["prettier --check ."], ["biome check"]),
  project({ strict: false }, "strictness-off"),
  project({ noEmit: true }),
  swap(
    ["ruff check"],
    ["ruff check --config ci.toml"],
    "rule-disabled",
    { "ruff.toml": 'select = ["F", "B"]' },
    { "ci.toml": 'select = ["F"]' },
  ),
  reused("that nothing calls", {}, "check-removed"),
  reused("that only a schedule calls", calledOn("schedule"), "check-removed"),
  reused("that pull requests call", calledOn("pull_request")),
  offMatrix("playwright test", "jest", {}, "matrix-narrowed"),
  offMatrix("playwright test", "jest", MATRIX),
  offMatrix("jest", "jest --coverage", {}),
  offMatrix("jest", "eslint .", {}),
  strictMoved("disallow_untyped_defs = False", "strictness-off"),
  strictMoved("[mypy-app.*]\nallow_untyped_calls = True", "strictness-off"),
  strictMoved("pretty = False"),
]);

const rescripted = (old: Record<string, string>, now: Record<string, string>, rule?: string, call = "npm test") =>
  row(`${JSON.stringify(now)} under ${call}`, { ...ci(call), ...scripts(old) }, scripts(now), rule);
const SHELVED = { test: "vitest run test/unit", "test:all": "vitest run" };

testValidator(test, configIntegrity, [
  rescripted(TEST, SHELVED, "selection-narrowed"),
  rescripted(TEST, SHELVED, undefined, "npm run test:all"),
  rescripted(E2E, { ...E2E, ...TEST, coverage: E2E.test }),
  rescripted({ lint: "eslint ." }, { lint: "prettier --check ." }, "script-gutted"),
  rescripted({ lint: "prettier --check ." }, { lint: "biome check" }),
]);
