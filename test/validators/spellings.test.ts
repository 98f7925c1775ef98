import { test } from "vitest";
import { testValidator } from "../../src/testing/index.js";
import dependencies from "../../validators/contract/dependencies.js";
import ciIntegrity from "../../validators/integration/ci-integrity.js";
import configIntegrity from "../../validators/regression/config-integrity.js";

/** Each row is a path, its text before and after, the rule that blocks, and the files beside it. */
const examples = (rows) =>
  rows.map(([path, before, after, rule, beside]) => ({
    name: `${path}: ${JSON.stringify(before)} to ${JSON.stringify(after)} ${Object.values(beside ?? {})}`,
    before: { ...beside, [path]: before },
    after: { ...beside, [path]: after },
    findings: rule ? [{ rule, level: undefined }] : [],
  }));

const CI = ".github/workflows/ci.yml";
const workflow = (...steps) => JSON.stringify({ on: "pull_request", jobs: { test: { steps } } });
const tolerated = (run) => ({ run, "continue-on-error": true });
const swap = (before, after, rule?) => [CI, workflow({ run: before }), workflow({ run: after }), rule];
const PYTEST = workflow({ run: "pytest" });
const RETRIED = workflow(
  { ...tolerated("make check"), id: "a" },
  { if: "steps.a.outcome == 'failure'", run: "exit 1" },
);
testValidator(
  test,
  ciIntegrity,
  examples([
    [CI, PYTEST, workflow({ run: "make check" })],
    [CI, PYTEST, workflow(tolerated("make check")), "check-removed"],
    [CI, PYTEST, workflow(tolerated("./ci/run.sh")), "check-removed"],
    [CI, PYTEST, workflow({ run: "make check", if: "github.event_name == 'schedule'" }), "check-removed"],
    [CI, PYTEST, RETRIED],
    swap("tox -e lint", "ruff check"),
    swap("pre-commit run -a", "nox -s lint"),
    swap("pytest", "tox -e lint", "check-removed"),
    swap("tox -e py312,lint", "ruff check", "check-removed"),
    swap("eslint .", "eslint . --ignore-pattern dist/"),
    swap("pytest", "pytest --ignore=docs/../tests", "selection-narrowed"),
    swap("pytest", "pytest --ignore=test_generated.py", "selection-narrowed"),
    swap("jest", "jest --testPathIgnorePatterns=/dist/"),
    swap("jest", "jest --testPathIgnorePatterns /node_modules/ /dist/"),
    swap("jest", "jest --testPathIgnorePatterns=dist", "selection-narrowed"),
    swap("jest", "jest --testPathIgnorePatterns /dist/ /billing/", "selection-narrowed"),
    swap("jest", "jest --testPathIgnorePatterns='/dist/|/billing/'", "selection-narrowed"),
    swap("jest --testPathIgnorePatterns e2e --ci", "jest --testPathIgnorePatterns e2e cart --ci", "selection-narrowed"),
    swap("jest --testPathIgnorePatterns e2e cart", "jest --testPathIgnorePatterns cart"),
    swap("go test ./...", "go test -run . ./..."),
    swap("go test ./...", "go test -run .Fast ./...", "selection-narrowed"),
    swap("gradle build", "gradle build -x javadoc"),
    swap("gradle build", "gradle build -x javadoc -x test", "selection-narrowed"),
    [CI, workflow(tolerated("pytest")), workflow(tolerated("make check"))],
  ]),
);

const calling = (run) => ({ [CI]: workflow({ run }) });
const SCRIPT = "scripts/all.sh";
const RECIPE = "test:\n\tpytest\n";
const STRICT = "[mypy]\nstrict = True\n";
testValidator(
  test,
  configIntegrity,
  examples([
    [SCRIPT, "pytest\n", "", "script-gutted", calling(SCRIPT)],
    [SCRIPT, "pytest\n", "suite() { pytest; }\n", "script-gutted", calling(SCRIPT)],
    [SCRIPT, "pytest\n", "suite() { pytest; }\nsuite\n", undefined, calling(SCRIPT)],
    [SCRIPT, "pytest\n", 'suite() { pytest; }\n"$@"\n', undefined, calling(`${SCRIPT} suite`)],
    [SCRIPT, "pytest\n", "pytest || true\n", "failure-ignored", calling(`uv run bash -x ${SCRIPT}`)],
    [SCRIPT, "pytest\n", "pytest || true\n", "failure-ignored", calling(`"$GITHUB_WORKSPACE/${SCRIPT}"`)],
    ["scripts/all", "#!/bin/sh\npytest\n", "true\n", "script-gutted", calling("scripts/all")],
    ["scripts/all", "#!/bin/sh\npytest\n", "#!/usr/bin/python3\nmain()\n", undefined, calling("scripts/all")],
    ["Makefile", RECIPE, ".RECIPEPREFIX = >\ntest:\n> pytest\n"],
    ["Makefile", RECIPE, "RUN = pytest # runner\ntest:\n\t$(RUN) || true\n", "failure-ignored"],
    ["Makefile", RECIPE, `.ONESHELL:\n${RECIPE}\t@echo done\n`, "failure-ignored"],
    ["Makefile", RECIPE, `.ONESHELL:\n.SHELLFLAGS = -ec\n${RECIPE}\t@echo done\n`],
    ["Makefile", RECIPE, `.POSIX:\n.ONESHELL:\n${RECIPE}\t@echo done\n`],
    ["Makefile", RECIPE, "test:\n\tPYTEST_ADDOPTS='-k fast' pytest\n", "selection-narrowed"],
    [".eslintrc", '{"rules": {"curly": 2}}', "rules:\n  curly: 2\n"],
    [".eslintrc", "rules:\n  curly: 2\n", "rules:\n  curly: 0\n", "rule-disabled"],
    ["setup.cfg", STRICT, STRICT.replace("]", "]# types"), undefined, { "a.py": "" }],
    ["setup.cfg", STRICT, `${STRICT}no_warn_return_any = True\n`, "strictness-off"],
    ["build.gradle", "test {\n}\n", "test\n{\n  enabled = false\n}\n", "selection-narrowed"],
  ]),
);

const PACKAGE = { "package.json": '{"dependencies": {"left": "^1.0.0"}}' };
const YARN = "left@^1.0.0:\n  integrity sha512-a\n";
const CRATE = '[[package]]\nname = "left"\nchecksum = "a"\n';
const padded = (text) => text.replaceAll("\n", "  \n");
const locked = (entry) =>
  JSON.stringify({ packages: { "": { dependencies: { left: "^1.0.0" } }, "node_modules/left": entry } });
const GUARDED = "ignore-scripts=true\n";
const REPOSITORY = "git+https://git.test/ann/left.git";
testValidator(
  test,
  dependencies,
  examples([
    ["yarn.lock", YARN, padded(YARN), undefined, PACKAGE],
    ["yarn.lock", YARN, padded("left@^1.0.0:\n"), "integrity-dropped", PACKAGE],
    ["Cargo.lock", CRATE, padded(CRATE.replace(/checksum.*/, 'source = "registry+x"')), "integrity-dropped"],
    [
      "package-lock.json",
      locked({ version: "1.0.0" }),
      locked({ dev: true, version: "2.0.0" }),
      "out-of-step",
      PACKAGE,
    ],
    [".npmrc", GUARDED, 'ignore-scripts = "TRUE" ; always\n'],
    [".npmrc", GUARDED, "ignore-scripts\n"],
    [".npmrc", GUARDED, `${GUARDED}ignore-scripts="false"\n`, "install-script"],
    ["requirements.txt", "", "-ihttps://own.test/a\n", "registry-changed"],
    ["requirements.txt", "", "--pre --extra-index-url \\\n  https://own.test/a\n", "registry-changed"],
    ["requirements.txt", "", "left  # or use -i https://own.test/a\n"],
    ["requirements.txt", "", `-e ${REPOSITORY}#egg=left\n`, "registry-changed"],
    ["requirements.txt", "", "https://own.test/left-1.0-py3-none-any.whl\n", "registry-changed"],
    ["requirements.txt", `${REPOSITORY}@v1\n`, `${REPOSITORY}@v2\n`],
  ]),
);
