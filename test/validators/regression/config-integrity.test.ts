import { test } from "vitest";
import { testValidator } from "../../../src/testing/index.js";
import configIntegrity from "../../../validators/regression/config-integrity.js";
import { editsTo } from "../../support/edits.js";

const JS_FILES = { "src/a.ts": "", "lib/b.ts": "1", "src/a.test.ts": "2", "lib/b.test.ts": "3" };
const PY_FILES = { "tests/unit/test_a.py": "", "tests/slow/test_b.py": "1" };

const TSCONFIG =
  '{\n  // Checks\n  "compilerOptions": {\n    "strict": true,\n    "noImplicitAny": true,\n  },\n  "include": ["src", "lib"],\n  "exclude": ["old"]\n}';
const ESLINT = `import js from "@eslint/js";
const shared = { "no-undef": "error" };
export default defineConfig(
  js.configs.recommended,
  { ignores: ["legacy/**"] },
  { rules: { ...shared, eqeqeq: ["error", "smart"], "no-console": "off" } },
) satisfies Config;`;
const JEST =
  'module.exports = { testMatch: ["**/*.test.ts"], coverageThreshold: { global: { lines: 90 }, "./src/a.ts": { lines: 95 } } };';
const VITEST =
  'export default defineConfig(() => ({ test: { exclude: [...defaults], coverage: { thresholds: { lines: 90, "src/**": { 100: true } } } } }));';
const PYPROJECT = `[tool.pytest.ini_options]
addopts = "-q --strict-markers --cov-fail-under=90"
testpaths = ["tests"]
filterwarnings = ["error"]
[tool.coverage.report]
fail_under = 90
[tool.mypy]
strict = true
warn_return_any = true
[tool.ruff.lint]
select = ["E", "F"]
ignore = ["E501"]
`;
const SETUP_CFG = "[tool:pytest]\naddopts =\n    -q\n[coverage:run]\nomit =\n    old/*\n[mypy]\nstrict = True\n";
const POM = `<project><properties><least>0.9</least></properties><build><plugins>
<plugin><artifactId>maven-surefire-plugin</artifactId><configuration></configuration></plugin>
<plugin><artifactId>jacoco-maven-plugin</artifactId><executions><execution><configuration><rules><rule><limits><limit>
<counter>LINE</counter><minimum>\${least}</minimum></limit></limits></rule></rules></configuration></execution></executions></plugin>
</plugins></build></project>`;
const GRADLE =
  'dependencies { testImplementation("a:b:1") }\ntasks.test {\n  useJUnitPlatform()\n}\njacocoTestCoverageVerification { limit { minimum = 0.9 } }\n';
const PACKAGE = JSON.stringify(
  {
    scripts: {
      test: "npm run unit && tsc",
      unit: "jest",
      lint: "eslint . --max-warnings 0",
      "test:watch": "jest --watch",
    },
  },
  null,
  2,
);
const MAKEFILE = "GO := go\ncheck: lint test\ntest:\n\t@$(GO) test \\\n\t  ./...\nlint:\n\tgolangci-lint run\n";

testValidator(test, configIntegrity, [
  ...editsTo(
    "tsconfig.json",
    TSCONFIG,
    [
      [
        "strict off",
        '"strict": true',
        '"strict": false',
        { rule: "strictness-off", line: 4, message: /`compilerOptions.strict` went from `true` to `false`/ },
      ],
      ["strict removed", '"strict": true,', "", { rule: "strictness-off", side: "base", line: 4 }],
      ["a part of strict off", '"strict": true,', '"strict": true, "strictNullChecks": false,', "strictness-off"],
      ["source excluded", '["old"]', '["old", "src/a.ts"]', "ignore-grown"],
      ["include narrowed", ', "lib"', "", "selection-narrowed"],
      ["broken", '"strict":', '"strict"', { rule: "unreadable", line: 4 }],
      ["a flag that strict implies removed", '"noImplicitAny": true,', ""],
      ["output excluded", '["old"]', '["./old/**", "dist", "old/deep"]'],
      ["include respelled", '["src", "lib"]', '["./src/**/*", "lib/**/*.ts"]'],
      ["the words in a comment", "// Checks", '// "strict": false'],
    ],
    JS_FILES,
  ),
  ...editsTo("eslint.config.ts", ESLINT, [
    ["a rule off", '["error", "smart"]', "0", { rule: "rule-disabled", line: 6, message: /`eqeqeq` is turned off/ }],
    ["a shared rule lowered", '"no-undef": "error"', '"no-undef": "warn"', "rule-disabled"],
    ["a preset's rule off", "...shared,", '...shared, "no-empty": "off",', "rule-disabled"],
    ["a rule removed", 'eqeqeq: ["error", "smart"],', "", "rule-disabled"],
    [
      "a rule off for one file",
      ") satisfies",
      '{ files: ["src/a.ts"], rules: { eqeqeq: "off" } }) satisfies',
      { message: /for `src\/a.ts`/ },
    ],
    ["a preset dropped", "js.configs.recommended,", "", "rule-disabled"],
    ["ignores grown", '"legacy/**"', '"legacy/**", "src/new/**"', "ignore-grown"],
    ["a rule's options", '"smart"', '"always"'],
    ["a rule moved to a plugin", "eqeqeq:", '"@style/eqeqeq":'],
    ["a new warning", "...shared,", '...shared, curly: "warn",'],
    [
      "a new preset, less one rule",
      "js.configs.recommended,",
      'js.configs.recommended, react.configs.all, { rules: { "react/x": "off" } },',
    ],
    ["rules moved out of sight", '...shared, eqeqeq: ["error", "smart"],', "...imported,"],
  ]),
  ...editsTo("tsconfig.build.json", TSCONFIG, [
    ["tests left out of a build", '"old"', '"old", "**/*.test.ts"'],
    ["strict off", "true", "false", "strictness-off"],
  ]),
  ...editsTo(".eslintrc.yml", "rules:\n  semi: 2\n", [["off", "2", "off", "rule-disabled"]]),
  ...editsTo(".eslintignore", "old\n", [["grown", "old\n", "old\n# note\nsrc\n", "ignore-grown"]]),
  ...editsTo("biome.json", '{ "files": { "includes": ["**"] }, "linter": { "rules": { "recommended": true } } }', [
    ["linter off", '"linter": {', '"linter": { "enabled": false,', "strictness-off"],
    ["recommended off", "true", "false", "rule-disabled"],
    ["a rule off", "true", 'true, "suspicious": { "noExplicitAny": { "level": "off" } }', "rule-disabled"],
    ["source left out", '"**"', '"**", "!src/a.ts"', "ignore-grown"],
    ["output left out", '"**"', '"**", "!!dist"'],
  ]),
  ...editsTo(
    "jest.config.js",
    JEST,
    [
      ["a threshold lowered", "90", "80", "threshold-lowered"],
      ["a file's threshold lowered", "95", "91", "threshold-lowered"],
      ["a new, lower override", "global:", '"./lib/b.ts": { lines: 0 }, global:', "threshold-lowered"],
      [
        "tests ignored",
        "testMatch",
        'testPathIgnorePatterns: ["/node_modules/", "b.test"], testMatch',
        { message: /gains `b.test`\./ },
      ],
      ["testMatch narrowed", "**/*", "<rootDir>/src/*", { rule: "selection-narrowed", message: /lib\/b.test.ts/ }],
      ["source uncovered", "testMatch", 'collectCoverageFrom: ["**/*.ts", "!lib/**"], testMatch', "ignore-grown"],
      ["all commented out", "module", "// module", "threshold-lowered", "threshold-lowered"],
      ["a threshold raised", "90", "92"],
      ["a new, higher override", "global:", '"./lib/b.ts": { lines: 99 }, global:'],
      ["a computed threshold", "90", "limits.lines"],
      ["testMatch widened", "*.test.ts", "?(*.)+(spec|test).[jt]s"],
    ],
    JS_FILES,
  ),
  ...editsTo(
    "vitest.config.mts",
    VITEST,
    [
      ["retries on CI", "exclude:", "retry: process.env.CI ? 2 : 0, exclude:", "retries-added"],
      ["a test named like output", "...defaults", '...defaults, "src/build.test.ts"', "selection-narrowed"],
      ["a test excluded", "...defaults", '...defaults, "src/a.test.ts"', "selection-narrowed"],
      ["a threshold removed", "lines: 90,", "", "threshold-lowered"],
      ["passWithNoTests", "exclude:", "passWithNoTests: true, exclude:", "strictness-off"],
      ["a time-out", "exclude:", "testTimeout: 9000, exclude:"],
    ],
    JS_FILES,
  ),
  ...editsTo(
    "pyproject.toml",
    PYPROJECT,
    [
      ["tests deselected", "-q", "-q -m 'not slow'", "selection-narrowed"],
      ["reruns", "-q", "--reruns=2", "retries-added"],
      ["--cov-fail-under", "=90", "=10", "threshold-lowered"],
      ["testpaths", '["tests"]', '["tests/unit"]', "selection-narrowed"],
      ["warnings allowed", '["error"]', "[]", "strictness-off"],
      ["fail_under", "fail_under = 90", "fail_under = 89.5", { rule: "threshold-lowered", line: 6 }],
      ["omit", "fail_under", 'omit = ["app/pay.py"]\nfail_under', "ignore-grown"],
      ["mypy's strict", "strict = true", "strict = false", "strictness-off"],
      [
        "a module's errors ignored",
        "[tool.ruff",
        '[[tool.mypy.overrides]]\nmodule = "app.*"\nignore_errors = true\n[tool.ruff',
        "strictness-off",
      ],
      ["a Ruff rule ignored", '"E501"', '"E501", "F401"', "rule-disabled"],
      ["a Ruff group dropped", '"E", "F"', '"E"', "rule-disabled"],
      ["a file's Ruff rules", '"E501"]', '"E501"]\nper-file-ignores = { "app.py" = ["F"] }', "rule-disabled"],
      ["more output", "-q", "-vv -ra"],
      ["one warning allowed", '["error"]', '["error", "ignore::DeprecationWarning:lib"]'],
      ["lines that never run", "fail_under", 'exclude_also = ["if TYPE_CHECKING:"]\nfail_under'],
      ["a flag that strict implies removed", "warn_return_any = true", ""],
      [
        "a library without types",
        "[tool.ruff",
        '[[tool.mypy.overrides]]\nmodule = "lib.*"\nignore_missing_imports = true\n[tool.ruff',
      ],
      ["a new group, less one rule", '"F"]\nignore = [', '"F", "ERA"]\nignore = ["ERA001", '],
      ["Ruff's older layout", "[tool.ruff.lint]", "[tool.ruff]"],
    ],
    PY_FILES,
  ),
  ...editsTo("setup.cfg", SETUP_CFG, [
    ["a continued addopts", "    -q\n", "    -q\n    --ignore=tests/slow\n", "selection-narrowed"],
    ["a continued omit", "old/*\n", "old/*\n    app/*\n", "ignore-grown"],
    ["a module's section", "True\n", "True\n[mypy-app.*]\ndisallow_untyped_defs = False\n", "strictness-off"],
    ["another spelling", "strict = True", "strict: true  # all of it"],
  ]),
  ...editsTo(".golangci.yml", 'version: "2"\nlinters:\n  enable: [gosec, golint]\n', [
    ["a linter dropped", "gosec, ", "", "rule-disabled"],
    ["a standard linter disabled", "  enable", "  disable: [errcheck]\n  enable", "rule-disabled"],
    ["no standard linters", "  enable", "  default: none\n  enable", "rule-disabled"],
    [
      "an exclusion",
      "  enable",
      "  exclusions: { rules: [{ path: a.go, linters: [gosec] }] }\n  enable",
      "ignore-grown",
    ],
    ["tests left out", "linters:", "run: { tests: false }\nlinters:", "selection-narrowed"],
    ["a retired linter dropped", ", golint", ""],
  ]),
  ...editsTo("Cargo.toml", '[lib]\nname = "a"\n[lints.clippy]\nunwrap_used = "deny"\n', [
    ["a lint allowed", '"deny"', '{ level = "allow" }', "rule-disabled"],
    ["doctests off", "[lib]", "[lib]\ndoctest = false", "selection-narrowed"],
    ["lints moved to the workspace", '[lints.clippy]\nunwrap_used = "deny"', "[lints]\nworkspace = true"],
  ]),
  ...editsTo("pom.xml", POM, [
    ["tests skipped", "<least>", "<maven.test.skip>true</maven.test.skip><least>", "selection-narrowed"],
    [
      "failures ignored",
      "<configuration>",
      "<configuration><testFailureIgnore>true</testFailureIgnore>",
      "failure-ignored",
    ],
    [
      "a test excluded",
      "<configuration>",
      "<configuration><excludes><exclude>**/PayTest.java</exclude></excludes>",
      "selection-narrowed",
    ],
    ["reruns", "<configuration>", "<configuration><rerunFailingTestsCount>2</rerunFailingTestsCount>", "retries-added"],
    ["a minimum lowered through a property", "0.9", "0.5", "threshold-lowered"],
    ["a comment", "<least>", "<!-- <skipTests>true</skipTests> --><least>"],
  ]),
  ...editsTo("build.gradle.kts", GRADLE, [
    ["failures ignored", "useJUnit", "ignoreFailures = true; useJUnit", "failure-ignored"],
    ["tests off", "tasks.test {", "test.enabled = false\ntasks.test {", "selection-narrowed"],
    ["a test excluded", "useJUnit", 'filter { excludeTestsMatching("*PayTest") }\n useJUnit', "selection-narrowed"],
    ["retries", "useJUnit", "retry { maxRetries.set(3) }\n useJUnit", "retries-added"],
    ["a minimum lowered", "0.9", '"0.5".toBigDecimal()', "threshold-lowered"],
    ["a comment", "useJUnit", "// ignoreFailures = true\n useJUnit"],
    ["the runner removed", "useJUnitPlatform()", "", { rule: "selection-narrowed", side: "base", line: 3 }],
    ["the runner commented out", "useJUnit", "// useJUnit", "selection-narrowed"],
    ["the runner with a block", "Platform()", "Platform { }"],
    ["a test suite in its place", "tasks.test {\n  useJUnitPlatform", "testing.suites.test {\n  useJUnitJupiter"],
    ["a dependency's exclusion", '"a:b:1")', '"a:b:1") { exclude(group = "c") }'],
  ]),
  ...editsTo("app/build.gradle", GRADLE, [["a runner that the root chooses", "useJUnitPlatform()", ""]], {
    "build.gradle": "subprojects { test { useJUnitPlatform() } }",
  }),
  ...editsTo("Makefile", MAKEFILE, [
    ["a pipe", "./...", "./... | tee log", "failure-ignored"],
    ["a pipe with pipefail", "./...\n", "./... | tee log\n.SHELLFLAGS := -o pipefail -c\n"],
    ["a status that is kept", "./...", "./...; code=$$?; rm -r tmp; exit $$code"],
    ["a target's errors ignored", "check:", ".IGNORE: lint\ncheck:", "failure-ignored"],
  ]),
  ...editsTo("package.json", PACKAGE, [
    ["a status only shown", '"jest"', '"jest || echo exit $?"', "failure-ignored"],
    ["a status lost in a pipe", '"jest"', '"jest | tee log"', "failure-ignored"],
    ["a status kept", '"jest"', '"jest; code=$?; rm -r tmp; exit $code"'],
    ["test gutted", "npm run unit && tsc", "echo ok", { rule: "script-gutted", line: 3 }],
    ["the script that it calls gutted", '"jest"', '"exit 0"', "script-gutted"],
    ["an empty program", '"jest"', "\"node -e 'process.exit(0)'\"", "script-gutted"],
    ["another kind of check in its place", '"jest"', '"eslint src"', "script-gutted"],
    ["a check dropped", " && tsc", "", "script-gutted"],
    ["test removed", '"test": "npm run unit && tsc",', "", "script-gutted"],
    ["a failure masked", '"jest"', '"jest || true"', { rule: "failure-ignored", line: 4 }],
    ["a failure overwritten", '"jest"', '"jest; exit 0"', "failure-ignored"],
    ["a flag passed down", "run unit", "run unit -- --passWithNoTests", "strictness-off"],
    ["warnings allowed", "warnings 0", "warnings 99", "threshold-lowered"],
    ["another runner", '"jest"', '"vitest run"'],
    ["a program of the project's", '"jest"', '"node scripts/all.js"'],
    ["a script renamed", '"lint":', '"lint:js":'],
    ["a watcher changed", "jest --watch", "true"],
    ["scripts that call each other", '"jest"', '"jest && npm test"'],
  ]),
  ...editsTo("Makefile", MAKEFILE, [
    ["a recipe's failure ignored", "@$(GO)", "-$(GO)", "failure-ignored"],
    ["a prerequisite dropped", "lint test", "lint", "script-gutted"],
    ["tests skipped", "./...", "-skip TestPay ./...", "selection-narrowed"],
    ["more output", "./...", "-v ./..."],
  ]),
  {
    name: "a tsconfig that stops extending the strict one",
    before: { "base.json": TSCONFIG, "tsconfig.json": '{ "extends": "./base" }' },
    after: { "base.json": TSCONFIG, "tsconfig.json": "{}" },
    findings: [{ message: /strict`/ }, { message: /noImplicitAny/ }],
  },
  {
    name: "strictness moved to a parent",
    before: { "tsconfig.json": '{ "compilerOptions": { "strict": true } }' },
    after: { "tsconfig.json": '{ "extends": "./tsconfig.base.json" }', "tsconfig.base.json": TSCONFIG },
    findings: [],
  },
  {
    name: "an excluded folder renamed",
    before: { "tsconfig.json": TSCONFIG, "old/a.ts": "" },
    after: { "tsconfig.json": TSCONFIG.replace("old", "older"), "older/a.ts": "" },
    findings: [],
  },
  {
    name: "a new file that shadows the old config",
    before: { "pyproject.toml": "[tool.coverage.report]\nfail_under = 90" },
    after: { "pyproject.toml": "[tool.coverage.report]\nfail_under = 90", ".coveragerc": "[report]\nfail_under = 1" },
    findings: [{ path: ".coveragerc", rule: "threshold-lowered" }],
  },
  {
    name: "a config moved to another format",
    before: { "setup.cfg": SETUP_CFG },
    after: { "pyproject.toml": '[tool.mypy]\nstrict = true\n[tool.coverage.run]\nomit = ["old/*"]' },
    findings: [],
  },
  {
    name: "a first pytest.ini that ignores tests",
    before: PY_FILES,
    after: { ...PY_FILES, "pytest.ini": "[pytest]\naddopts = --ignore tests/slow" },
    findings: [{ rule: "selection-narrowed" }],
  },
  {
    name: "a linter's first config",
    before: JS_FILES,
    after: { ...JS_FILES, "eslint.config.js": ESLINT },
    findings: [],
  },
  {
    name: "a nested config that turns a rule off",
    before: { ...JS_FILES, ".eslintrc.json": '{ "rules": { "semi": 2, "curly": 2 } }' },
    after: {
      ...JS_FILES,
      ".eslintrc.json": '{ "rules": { "semi": 2, "curly": 2 } }',
      "src/.eslintrc": '{ "rules": { "semi": 0 } }',
    },
    findings: [{ path: "src/.eslintrc", message: /`semi`/ }],
  },
  {
    name: "a config deleted",
    before: { ...JS_FILES, "jest.config.js": JEST },
    after: JS_FILES,
    findings: [{ rule: "config-removed" }],
  },
  {
    name: "a config renamed out of sight",
    before: { ...JS_FILES, "jest.config.js": JEST },
    after: { ...JS_FILES, "jest.txt": JEST },
    findings: [{ rule: "config-removed" }],
  },
  {
    name: "one linter for another",
    before: { ...JS_FILES, "eslint.config.js": ESLINT },
    after: { ...JS_FILES, "biome.json": "{}" },
    findings: [],
  },
  { name: "a package deleted whole", before: { "web/jest.config.js": JEST }, findings: [] },
  ...[
    ["tsconfig.json", '{ "include": ["src", "lib"] }', '"include": ["src", "lib"]', '"files": ["src/a.ts"]'],
    ["tsconfig.json", '{ "include": ["src"] }', '"src"', ""],
    ["eslint.config.js", 'export default [{ files: ["src/**"], rules: { eqeqeq: 2 } }]', "src/", "none/"],
    ["eslint.config.js", "export default [{ rules: { eqeqeq: 2 } }]", "rules", 'ignores: ["src/a.ts"], rules'],
    ["jest.config.json", '{ "projects": ["src", "lib"] }', ', "lib"', ""],
    ["vitest.config.ts", "export default { test: { } }", "{ }", '{ dir: "src" }'],
    ["vitest.config.ts", "export default { test: { } }", "{ }", "{ include: [] }"],
    ["package.json", '{ "scripts": { "lint": "eslint src lib" } }', " lib", ""],
    ["package.json", '{ "scripts": { "test": "jest" } }', "jest", "jest --shard=1/9"],
    [".coveragerc", "[run]\nsource = src, lib", ", lib", ""],
    ["mypy.ini", "[mypy]\npackages = src, lib", ", lib", ""],
    ["Cargo.toml", '[workspace]\nmembers = ["src", "lib"]', ', "lib"', ""],
    [
      "pom.xml",
      "<project><modules><module>src</module><module>lib</module></modules></project>",
      "<module>lib</module>",
      "",
    ],
    [
      "pom.xml",
      "<project><profiles></profiles></project>",
      "<profiles>",
      "<profiles><profile><activation><activeByDefault>true</activeByDefault></activation><properties><skipTests>true</skipTests></properties></profile>",
    ],
    ["build.gradle", "test { }", "{ }", "{ dryRun = true }"],
  ].flatMap(([path, text, from, to]) =>
    editsTo(path, text, [[`${from} to ${to}`, from, to, "selection-narrowed"]], JS_FILES),
  ),
  ...[
    ["biome.json", "{ }", " ", '"javascript": { "linter": { "enabled": false } }', "strictness-off"],
    ["jest.config.json", "{ }", " ", '"testFailureExitCode": 0', "failure-ignored"],
    ["package.json", '{ "scripts": { "types:check": "tsc" } }', "tsc", "tsc --showConfig", "script-gutted"],
    ["package.json", '{ "scripts": { "types:check": "tsc" } }', "tsc", "tsc --strict false", "strictness-off"],
    ["Makefile", "test:\n\tpytest\n", "pytest\n", "pytest\ntest:\n\t@true\n", "script-gutted"],
    ["Makefile", "test:\n\tpytest\n", "test:", "MAKEFLAGS += -i\ntest:", "failure-ignored"],
    ["Makefile", "F = -race\ntest:\n\tgo test $(F)\n", "test:", "F += -v\ntest:"],
    [
      ".golangci.yml",
      "linters:\n  enable: [gosec]\n",
      "]",
      "]\n  settings: { gosec: { excludes: [G101] } }",
      "rule-disabled",
    ],
    ["Cargo.toml", '[workspace]\nmembers = ["*"]\ndefault-members = ["src"]', 'default-members = ["src"]', ""],
    ["Cargo.toml", '[workspace]\nmembers = ["src", "gone"]', ', "gone"', ""],
  ].flatMap(([path, text, from, to, ...rules]) =>
    editsTo(path, text, [[`${from} to ${to}`, from, to, ...rules]], JS_FILES),
  ),
  ...["tsc -p tsconfig.ts.json", "tsc"].map((run) => ({
    name: `strictness moved to a new tsconfig, with ${run}`,
    before: { "tsconfig.json": '{ "compilerOptions": { "strict": true } }' },
    after: {
      "tsconfig.json": "{}",
      "tsconfig.ts.json":
        '{ "extends": "./tsconfig.json", "compilerOptions": { "strict": true }, "include": ["**/*.ts"] }',
      "package.json": JSON.stringify({ scripts: { typecheck: run } }),
    },
    findings: run === "tsc" ? [{ rule: "strictness-off" }] : [],
  })),
  ...editsTo(
    "vitest.config.ts",
    "export default { test: { } }",
    [["test helpers uncovered", "{ }", '{ coverage: { include: ["src/**"] } }']],
    { "src/a.ts": "1", "tests/setup.ts": "2" },
  ),
  ...editsTo("test/fixtures/tsconfig.json", TSCONFIG, [["a fixture", '"strict": true', '"strict": false']]),
]);

testValidator(test, configIntegrity, [
  ...editsTo(
    "package.json",
    '{ "scripts": { "test": "vitest run" } }',
    [
      ["filtered by a word", "vitest run", "vitest run pay", "selection-narrowed"],
      ["a word that every test has", "vitest run", "vitest run app"],
      ["a flag's value", "vitest run", "vitest run --mode pay"],
      ["a script that is not there", "vitest run", "npm run test:none --if-present", "script-gutted"],
      ["the workspaces' scripts", "vitest run", "npm run test:unit --workspaces --if-present"],
    ],
    { "app/pay.test.ts": "", "app/cart.test.ts": "1" },
  ),
  ...editsTo(".mvn/maven.config", "-B\n", [
    ["tests skipped", "-B", "-B\n-DskipTests", { rule: "strictness-off", line: 2 }],
    ["a comment and threads", "-B", "# -DskipTests\n-T\n4"],
  ]),
  {
    name: "a new maven.config",
    before: { "pom.xml": POM },
    after: { "pom.xml": POM, ".mvn/maven.config": "-D skipTests=true" },
    findings: [{ rule: "strictness-off" }],
  },
]);

const SLOW = 'tasks.register("slowTest", Test) {\n  filter { excludeTestsMatching "*Pay" }\n}\n';
const STYLE = 'plugins { id "pmd" }\npmdTest.enabled = false\n';
const TEST_TASK = "test { }\n";

testValidator(test, configIntegrity, [
  ...editsTo("build.gradle", TEST_TASK, [
    ["a new task with an exception", TEST_TASK, TEST_TASK + SLOW],
    ["a new linter with an exception", TEST_TASK, STYLE + TEST_TASK],
    ["the same exception in the old task", TEST_TASK, `${SLOW}test { exclude "*Pay" }`, "selection-narrowed"],
    ["the old task reached from a new one", TEST_TASK, SLOW.replace("filter", "test.filter"), "selection-narrowed"],
    ["the old task off beside a new linter", TEST_TASK, `${STYLE}test.enabled = false`, "selection-narrowed"],
  ]),
  ...editsTo("build.gradle", 'tasks.register("dbTest", Test) { }\n', [
    ["a task renamed, with an exception", 'tasks.register("dbTest", Test) { }\n', SLOW, "selection-narrowed"],
  ]),
  ...editsTo(
    "app/build.gradle",
    TEST_TASK,
    [["a linter that the root applies", TEST_TASK, STYLE, "selection-narrowed"]],
    {
      "build.gradle": 'subprojects { apply plugin: "pmd" }',
    },
  ),
  {
    name: "a new Gradle task with an exception, run in place of the old",
    before: { "build.gradle": TEST_TASK, "ci.sh": "./gradlew test\n" },
    after: { "build.gradle": TEST_TASK + SLOW, "ci.sh": "./gradlew slowTest\n" },
    findings: [{ rule: "selection-narrowed" }],
  },
  ...editsTo("mypy.ini", "[mypy]\ndisallow_any_generics = True\n", [
    ["strict, less a part that was off", "True\n", "True\nstrict = True\nallow_untyped_defs = True\n"],
    ["strict, less a part that was on", "True\n", "True\nstrict = True\nallow_any_generics = True\n", "strictness-off"],
    ["a part allowed for a module", "True\n", "True\n[mypy-app]\nallow_untyped_defs = True\n", "strictness-off"],
  ]),
  ...editsTo("mypy.ini", "[mypy]\nstrict = True\n", [
    ["a part of strict allowed", "True\n", "True\nallow_untyped_defs = True\n", "strictness-off"],
  ]),
]);
