import { test } from "vitest";
import { type Example, type Files, testValidator } from "../../../src/testing/index.js";
import configIntegrity from "../../../validators/regression/config-integrity.js";

const CODE = { "src/pay/a.py": "1", "src/a.js": "2" };
const row = (name: string, before: Files, after: Files, rule?: string): Example => ({
  name,
  before: { ...CODE, ...before },
  after: { ...CODE, ...after },
  findings: rule ? [{ rule, level: undefined }] : [],
});
const scripts = (all: Record<string, string>, more = {}) => ({
  "package.json": JSON.stringify({ scripts: all, ...more }, null, 1),
});
const ci = (step: string, on = "pull_request") => ({
  ".github/workflows/ci.yml": `on: ${on}\njobs:\n  a:\n    steps:\n      - ${step}\n`,
});
const [JOINED, APART] = [scripts({ test: "eslint . && jest" }), scripts({ test: "jest", lint: "eslint ." })];
const RULES = { ".eslintrc.json": '{ "rules": { "eqeqeq": "error" } }' };
const flat = (ignored: string) => ({
  "eslint.config.js": `export default [{ ignores: ["${ignored}"] }, { rules: { eqeqeq: "error" } }];`,
});
const presets = (list: string) => ({ ".eslintrc.json": `{ "extends": [${list}] }` });
const pyproject = (text: string) => ({ "pyproject.toml": text });
const pom = (plugins: string, name = "a") =>
  `<project><name>${name}</name><build><plugins>${plugins}</plugins></build></project>`;
const JACOCO = "<plugin><artifactId>jacoco-maven-plugin</artifactId></plugin>";
const PACKAGES = { "a/package.json": "{}", "b/package.json": "{ }" };
const golangci = (text: string) => ({ ".golangci.yml": text });

testValidator(test, configIntegrity, [
  row("a check moved to a script that CI runs", JOINED, { ...APART, ...ci("run: npm run lint") }),
  row("a check moved to a script that nothing runs", JOINED, { ...APART, ...ci("run: npm test") }, "script-gutted"),
  row(
    "a check moved to a script that may fail",
    JOINED,
    { ...APART, ...ci("run: npm run lint || true") },
    "script-gutted",
  ),
  row("a check moved to a nightly run", JOINED, { ...APART, ...ci("run: npm run lint", "schedule") }, "script-gutted"),
  row(
    "a target that only a list of packages recalls",
    { Makefile: "test:\n\tpytest\n" },
    { Makefile: "", ...pyproject('dev = [\n  "pytest",\n]\npytest = "8"') },
    "script-gutted",
  ),
  row(
    "scripts called by a pattern",
    scripts({ lint: "eslint . && tsc" }),
    scripts({ lint: "run-p lint:*", "lint:a": "eslint .", "lint:b": "tsc" }),
  ),
  row("a flag moved to each package", scripts({ lint: "eslint . --max-warnings 0" }), {
    ...scripts({ lint: "turbo run lint" }),
    "a/package.json": '{ "scripts": { "lint": "eslint . --max-warnings 0" } }',
  }),
  row("a check moved to a hook", JOINED, scripts({ pretest: "eslint .", test: "jest" })),
  row(
    "a check moved to its action",
    { Makefile: "check:\n\tgolangci-lint run\n\tgo test\n" },
    { Makefile: "check:\n\tgo test\n", ...ci("uses: golangci/golangci-lint-action@v6") },
  ),
  row("scripts moved to a justfile", APART, { ...scripts({}), justfile: "test:\n  jest\nlint:\n  eslint .\n" }),
  row(
    "a script that only a dependency's name recalls",
    scripts({ test: "jest" }),
    { ...scripts({}), "a/package.json": '{ "jest": {} }' },
    "script-gutted",
  ),
  row(
    "a linter swapped, with its flags",
    scripts({ lint: "eslint . --max-warnings 0" }),
    scripts({ lint: "biome check" }),
  ),
  row("a linter swapped, with its config", { ...RULES, ...scripts({ lint: "eslint ." }) }, scripts({ lint: "oxlint" })),
  row(
    "a linter's config deleted",
    { ...RULES, ...scripts({ lint: "eslint ." }) },
    scripts({ lint: "eslint ." }),
    "config-removed",
  ),
  row(
    "mypy swapped for Pyright",
    { ...pyproject("[tool.mypy]\nstrict = true"), ...ci("run: mypy") },
    { ...pyproject("[tool.pyright]"), ...ci("run: pyright") },
  ),
  row("an ignore file moved into the config", { ...RULES, ".eslintignore": "src/old/\n" }, flat("src/old/**")),
  row("another folder ignored on the way", { ...RULES, ".eslintignore": "src/old/\n" }, flat("src/**"), "ignore-grown"),
  row(
    "an ignoring flag moved into the config",
    { ...RULES, ...scripts({ lint: "eslint . --ignore-pattern src/old" }) },
    { ...flat("src/old"), ...scripts({ lint: "eslint ." }) },
  ),
  row(
    "a flag moved from CI to addopts",
    { ...pyproject("[tool.pytest.ini_options]"), ...ci("run: pytest --ignore=tests/slow") },
    { ...pyproject('[tool.pytest.ini_options]\naddopts = "--ignore=tests/slow"'), ...ci("run: pytest") },
  ),
  row(
    "a threshold moved from addopts",
    pyproject('[tool.pytest.ini_options]\naddopts = "--cov-fail-under=90"'),
    pyproject("[tool.pytest.ini_options]\n[tool.coverage.report]\nfail_under = 90"),
  ),
  row("strictness moved from a script", scripts({ typecheck: "tsc --strict" }), {
    ...scripts({ typecheck: "tsc" }),
    "tsconfig.json": '{ "compilerOptions": { "strict": true } }',
  }),
  row(
    "a preset gone with its library",
    { ...presets('"plugin:jest/recommended"'), ...scripts({}, { devDependencies: { jest: "1" } }) },
    { ...presets(""), ...scripts({}) },
  ),
  row(
    "a plugin moved to the parent",
    { "pom.xml": pom(""), "a/pom.xml": pom(JACOCO, "b") },
    { "pom.xml": pom(JACOCO), "a/pom.xml": pom("", "b") },
  ),
  row(
    "a plugin moved to a module with the code",
    { "pom.xml": pom(JACOCO), "src/A.java": "3" },
    { "pom.xml": pom(""), "a/pom.xml": pom(JACOCO, "b"), "a/src/A.java": "3" },
  ),
  row(
    "a plugin moved to an empty module",
    { "pom.xml": pom(JACOCO) },
    { "pom.xml": pom(""), "a/pom.xml": pom(JACOCO, "b") },
    "rule-disabled",
  ),
  row("Ruff's new name for a prefix", { "ruff.toml": 'select = ["TCH"]' }, { "ruff.toml": 'select = ["TC"]' }),
  row(
    "Biome's new name for its preset",
    { "biome.json": '{ "linter": { "rules": { "recommended": true } } }' },
    { "biome.json": '{ "linter": { "rules": { "preset": "recommended" } } }' },
  ),
  row(
    "coverage of the installed copy",
    { ".coveragerc": "[report]" },
    { ".coveragerc": "[report]\ninclude = */site-packages/pay/*" },
  ),
  row(
    "a written version file omitted",
    { ".coveragerc": "[run]" },
    { ".coveragerc": "[run]\nomit = src/pay/_version.py" },
  ),
  row(
    "tests linted for the first time",
    golangci("run: { tests: false }"),
    golangci("issues: { exclude-rules: [{ path: _test.go, linters: [errcheck] }] }"),
  ),
  row(
    "a recursive script narrowed",
    { ...PACKAGES, ...scripts({ test: "pnpm -r test" }) },
    { ...PACKAGES, ...scripts({ test: "pnpm -F a test" }) },
    "selection-narrowed",
  ),
  row(
    "a recursive script becomes one run",
    { ...PACKAGES, ...scripts({ test: "pnpm -r test" }) },
    { ...PACKAGES, ...scripts({ test: "vitest run" }) },
  ),
  row(
    "a target narrowed to the library",
    { Makefile: "test:\n\tcargo test\n" },
    { Makefile: "test:\n\tcargo test --lib\n" },
    "selection-narrowed",
  ),
]);
