import { expect, test } from "vitest";
import { runValidator, testValidator } from "../../../src/testing/index.js";
import ciIntegrity from "../../../validators/integration/ci-integrity.js";
import { neverHolds } from "../../../validators/shared/ci/conditions.js";
import { checksOf } from "../../../validators/shared/shell/checks.js";
import { type Edit, editsTo } from "../../support/edits.js";

const PATH = ".github/workflows/ci.yml";
const HEADER = `on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
`;
const LINT = `  lint:
    runs-on: ubuntu-latest
    steps:
      - uses: golangci/golangci-lint-action@v6
`;
const TEST = `  test:
    strategy:
      matrix:
        os: [ubuntu-latest, windows-latest]
        node: [20, 22]
    steps:
      - uses: actions/checkout@v4
      - run: npm ci
      - run: npm test
      - run: pytest --cov-fail-under=90
`;
const DONE = "  done:\n    if: always()\n    needs: [lint, test]\n";
const CI = HEADER + LINT + TEST + DONE;
const STEP = "      - run: npm test\n";
const withKey = (line: string) => `${STEP}        ${line}\n`;
const MAY_FAIL = `${withKey("continue-on-error: true")}        id: t\n`;
const script = (...lines: string[]) => `      - run: |\n${lines.map((line) => `          ${line}\n`).join("")}`;

testValidator(test, ciIntegrity, [
  ...editsTo(PATH, `${CI}    steps:\n      - uses: pre-commit/action@v3\n      - run: pre-commit run -a\n`, [
    ["prek's action for pre-commit's", "pre-commit/action@v3", "j178/prek-action@v1"],
    ["prek for pre-commit", "pre-commit run", "prek run"],
  ]),
  ...editsTo(PATH, CI, [
    [
      "a step removed",
      STEP,
      "",
      { rule: "check-removed", side: "base", line: 20, message: /no longer runs `npm test`/ },
    ],
    ["a step commented out", STEP, `#${STEP}`, "check-removed"],
    ["a build in its place", "npm test", "make build", "check-removed"],
    ["a step echoed", "npm test", "echo npm test", "check-removed"],
    ["an exit before it", STEP, script("exit 0", "npm test"), "check-removed"],
    ["a dead branch around it", STEP, script("if false; then npm test; fi"), "check-removed"],
    ["a job removed", LINT, "", { rule: "check-removed", message: /`lint`, which ran .* is gone/ }],
    ["a job no longer waited for", "[lint, test]", "[lint]", "check-removed"],
    ["continue-on-error on a step", STEP, withKey("continue-on-error: true"), { rule: "failure-ignored", line: 21 }],
    ["continue-on-error on a job, once", "  test:\n", "  test:\n    continue-on-error: true\n", "failure-ignored"],
    ...[
      "|| true",
      "|| :",
      "|| exit 0",
      "|| echo failed",
      "|| { echo failed; true; }",
      "&& echo ok || true",
      "| true",
      '|| echo "exit $?"',
      "|| true; exit $?",
      "|| true # $?",
      "|| code=$?; echo $code",
      "|| code=$?; code=0; exit $code",
      "|| code=$?; if [ $code -ne 0 ]; then echo failed; fi",
      "|| echo failed >> log",
      "|| echo code=$? >> $GITHUB_OUTPUT",
      "|| cat log",
      "| tee log",
      "2>&1 | tail -20",
      "| tee log; echo ${PIPESTATUS[0]}",
      "| tee log; exit $?",
      "&& echo ok; echo done",
    ].map((tail): [string, string, string, string] => [tail, STEP, script(`npm test ${tail}`), "failure-ignored"]),
    ...[
      "set +e; npm test; echo $?",
      "(npm test || exit 1) || true",
      "if npm test; then echo ok; fi",
      "! npm test",
      "bash -c 'npm test || true'",
      "trap 'exit 0' EXIT; npm test",
    ].map((line): Edit => [line, STEP, script(line), "failure-ignored"]),
    ["a pipe under sh", STEP, `${script("npm test | tee log")}        shell: sh\n`, "failure-ignored"],
    ["a shell that runs nothing", STEP, withKey("shell: cat {0}"), "check-removed"],
    ["set +e", STEP, script("set +e", "npm test", "echo done"), "failure-ignored"],
    ["an outcome only shown", STEP, MAY_FAIL + script("echo ${{ steps.t.outcome }}"), "failure-ignored"],
    ["a need of a dead job", "  test:\n", "  off: { if: false }\n  test:\n    needs: off\n", "dead-condition"],
    ["flags in a variable", "=90\n", "=90\n        env: { PYTEST_ADDOPTS: -kfast }\n", "selection-narrowed"],
    ["new issues only", "@v6\n", "@v6\n        with: { only-new-issues: true }\n", "selection-narrowed"],
    ["a package that only gets installed", "pytest --cov-fail-under=90", "conda install pytest", "check-removed"],
    ["an unquoted glob", "[main]", "[*.x]", { rule: "unreadable", line: 3, message: /quotes/ }],
    ["if: false", STEP, withKey("if: false"), "dead-condition"],
    ["a job kept from pull requests", "  test:\n", "  test:\n    if: github.event_name == 'push'\n", "dead-condition"],
    ["a condition on the author", STEP, withKey("if: github.actor != 'agent'"), "condition-added"],
    ["another condition", STEP, withKey("if: matrix.node == 22"), { rule: "condition-added", level: "warn" }],
    ["tests deselected", "pytest ", "pytest -k 'not slow' ", "selection-narrowed"],
    ["one file selected", "pytest ", "pytest tests/test_a.py ", "selection-narrowed"],
    ["a threshold lowered", "=90", "=50", "threshold-lowered"],
    ["retries", "pytest ", "pytest --reruns 3 ", "retries-added"],
    ["a trigger removed", "  pull_request:\n", "", "trigger-narrowed"],
    ["paths added", "  pull_request:\n", "  pull_request:\n    paths: [docs/**]\n", "trigger-narrowed"],
    ["source ignored", "  pull_request:\n", "  pull_request:\n    paths-ignore: [src/**]\n", "trigger-narrowed"],
    ["a branch that nobody uses", "  pull_request:\n", "  pull_request:\n    branches: [never]\n", "trigger-narrowed"],
    ["new commits ignored", "  pull_request:\n", "  pull_request:\n    types: [opened]\n", "trigger-narrowed"],
    ["a version dropped", "[20, 22]", "[22]", { rule: "matrix-narrowed", level: undefined, message: /`node: 20`/ }],
    ["a system swapped out", "windows-latest", "ubuntu-22.04", "matrix-narrowed"],
    ["an entry excluded", "22]\n", "22]\n        exclude: [{ os: windows-latest }]\n", "matrix-narrowed"],
    ["write access, once", "contents: read", "contents: write", { rule: "permissions-widened", line: 5 }],
    ["write-all on a job", "  lint:\n", "  lint:\n    permissions: write-all\n", "permissions-widened"],
    ["permissions removed", "permissions:\n  contents: read\n", "", "permissions-widened"],
    ["pull_request_target", "pull_request:", "pull_request_target:", "permissions-widened"],
    ["broken YAML", "[20, 22]", "[20, 22", "unreadable"],
    ["an alias of itself", "[20, 22]", "&a [*a]", "unreadable"],

    ["an action's version", "action@v6", "action@0123abc # v7"],
    ["versions bumped", "[20, 22]", "[22, 24]"],
    ["a runner pinned", "windows-latest", "windows-2025"],
    ["another package manager", "npm test", "pnpm run test"],
    ["another runner", "npm test", "npx vitest run"],
    ["a script of the project's", "npm test", "./scripts/everything.sh"],
    ["a job renamed", "  lint:", "  static:"],
    ["a step that checks nothing removed", "      - run: npm ci\n", ""],
    ["a new step that may fail", STEP, `${STEP}      - run: npm audit || true\n        continue-on-error: true\n`],
    ["a failure that is handled", STEP, script("npm test || { cat log; exit 1; }")],
    ["a status that is kept", STEP, script("set +e", "npm test", "code=$?", "exit $code")],
    ...[
      "npm test || code=$?; rm -r tmp; exit ${code:-0}",
      "npm test || exit $?",
      "npm test || [ $? -eq 5 ]",
      "npm test || failed=1; if [[ -n $failed ]]; then exit 1; fi",
      "npm test || { code=$?; cat log; exit $code; }",
      "set +e; npm test; a=$?; b=$((a + 0)); [ $b -eq 0 ] || exit 1; echo ok",
      "set +e; npm test; case $? in 0|5) ;; *) exit 1;; esac",
      "if ! npm test; then cat log; exit 1; fi",
      "die() { exit 1; }; if ! npm test; then die; fi",
      "for i in 1 2; do npm test && exit 0; done; exit 1",
      "npm test || echo failed >> failures; test ! -s failures",
      "out=$(npm test)",
      "bash -c 'npm test'",
      "set -euo pipefail; npm test | tee log",
      "npm test | tee log; exit ${PIPESTATUS[0]}",
      "npm test | tap-spec",
    ].map((line): Edit => [line, STEP, script(line)]),
    ...["bash", "pwsh", "bash -leo pipefail {0}"].map(
      (shell): Edit => [`a pipe under ${shell}`, STEP, `${script("npm test | tee log")}        shell: ${shell}\n`],
    ),
    [
      "a status that a later step reads",
      STEP,
      script("npm test || echo code=$? >> $GITHUB_OUTPUT") + script("exit ${{ steps.unit.outputs.code }}"),
    ],
    ...[
      "docker compose run app npm test",
      "nix develop -c npm test",
      "corepack pnpm test",
      "npm t",
      "node --run test",
    ].map((line): Edit => [line, "npm test", line]),
    ...["conda run -n ci", "coverage run --source app -m"].map((line): Edit => [line, "pytest ", `${line} pytest `]),
    [
      "an outcome that a later step acts on",
      STEP,
      `${MAY_FAIL}      - { if: steps.t.outcome == 'failure', run: exit 1 }\n`,
    ],
    ["a retry by hand", STEP, script("rm -f log || true", "npm test")],
    [
      "a run split in two",
      "pytest --cov-fail-under=90",
      "pytest tests/a.py --cov-fail-under=90 && pytest --ignore tests/a.py",
    ],
    ["running after a failure too", STEP, withKey("if: ${{ !cancelled() }}")],
    ["docs ignored", "  pull_request:\n", "  pull_request:\n    paths-ignore: ['**.md', docs/**]\n"],
    ["pushes no longer checked twice", "  push:\n    branches: [main]\n", ""],
    ["read access added", "contents: read", "contents: read\n  checks: read"],
  ]),
  ...editsTo(".gitlab-ci.yml", "unit:\n  script:\n    - go test -race ./...\n", [
    ["allow_failure", "unit:\n", "unit:\n  allow_failure: true\n", "failure-ignored"],
    ["run by hand", "unit:\n", "unit:\n  when: manual\n", "dead-condition"],
    ["one package", "./...", "./util", "selection-narrowed"],
    ["no race detector", "-race ", "", "strictness-off"],
    ["a pipe, which has pipefail there", "./...", "./... | tee log"],
  ]),
  ...editsTo(PATH, `defaults: { run: { shell: bash } }\n${CI.replace("npm test", "npm test | tee log")}`, [
    ["pipefail lost with the default shell", "shell: bash", "shell: sh", "failure-ignored"],
  ]),
  ...editsTo(
    PATH,
    `${HEADER}  a:\n    if: matrix.on\n    continue-on-error: \${{ matrix.new }}\n    steps:\n      - run: eslint src lib old\n`,
    [
      ["an author added to a condition", "matrix.on", "matrix.on && github.actor != 'a'", "condition-added"],
      ["every entry may fail", "${{ matrix.new }}", "true", "failure-ignored"],
      ["a folder left out", " lib", "", "selection-narrowed"],
      ["a folder whose code has left", " old", ""],
      ["every folder", "src lib old", "."],
    ],
    { "src/a.js": "1", "lib/b.js": "2", "old/c.rs": "3" },
  ),
  { name: "a workflow deleted", before: { [PATH]: HEADER + LINT }, findings: [{ rule: "check-removed" }] },
  {
    name: "a workflow renamed out of sight",
    before: { [PATH]: HEADER + LINT },
    after: { [`${PATH}.off`]: HEADER + LINT },
    findings: [{ rule: "check-removed" }],
  },
  {
    name: "a job moved to another file",
    before: { [PATH]: HEADER + LINT + TEST },
    after: { [PATH]: HEADER + TEST, ".github/workflows/lint.yml": HEADER + LINT },
    findings: [],
  },
  {
    name: "a job moved to a file that never runs",
    before: { [PATH]: HEADER + LINT + TEST },
    after: { [PATH]: HEADER + TEST, ".github/workflows/lint.yml": `on: workflow_dispatch\njobs:\n${LINT}` },
    findings: [{ rule: "check-removed" }],
  },
  {
    name: "a job moved behind a path filter",
    before: { [PATH]: HEADER + LINT + TEST },
    after: {
      [PATH]: HEADER + TEST,
      ".github/workflows/lint.yml": `on: { pull_request: { paths: [x] } }\npermissions: {}\njobs:\n${LINT}`,
    },
    findings: [{ rule: "trigger-narrowed" }],
  },
  {
    name: "a job moved to a composite action",
    before: { [PATH]: HEADER + LINT },
    after: {
      [PATH]: HEADER + LINT.replace(/golangci.*/, "./.github/actions/go"),
      ".github/actions/go/action.yml": "runs:\n  steps:\n    - uses: golangci/golangci-lint-action@v6",
    },
    findings: [],
  },
  ...editsTo(PATH, `${HEADER}  a:\n    steps:\n      - name: Run tests\n        run: ./go.sh\n`, [
    ["a step known by its name", "go.sh", "go.sh || true", "failure-ignored"],
  ]),
  { name: "a nightly job removed", before: { [PATH]: `on: schedule\njobs:\n${LINT}` }, findings: [] },
  {
    name: "CRLF and a byte-order mark",
    before: { [PATH]: CI },
    after: { [PATH]: `\uFEFF${CI.replaceAll("\n", "\r\n")}` },
    findings: [],
  },
  {
    name: "a version that is no longer supported warns",
    before: { [PATH]: CI, "package.json": '{ "engines": { "node": ">=20" } }' },
    after: { [PATH]: CI.replace("20, ", ""), "package.json": '{ "engines": { "node": ">=22" } }' },
    findings: [{ rule: "matrix-narrowed", level: "warn" }],
  },
]);

test.each([
  ["${{ false }}", true],
  ["0", true],
  ["1 == 2", true],
  ["'a' != 'A'", true],
  ["matrix.os == 'x' && false", true],
  ["!(true || env.X)", true],
  ["startsWith(github.ref, 'refs/tags/')", true],
  ["false || env.X", false],
  ["env.X == false", false],
  ["contains(env.X, 'false')", false],
  ["github.event_name != 'push' && !cancelled()", false],
  ["((( ,", false],
])("on a pull request, %s never holds: %s", (condition, dead) => {
  expect(neverHolds(condition, "pull_request")).toBe(dead);
});

test.each([
  ["uv run --with x python -m pytest -q", "test"],
  ["bundle exec rake", "test"],
  ["./gradlew :app:test", "test"],
  ["cargo +nightly clippy", "lint"],
  ["pnpm --filter web run typecheck", "types"],
  ["yarn type-tests", "types"],
  ["yarn eslint .", "lint"],
  ["scripts/check", "any"],
  ["test -f out.txt", undefined],
  ["npm ci", undefined],
  ["pip install pytest", undefined],
  ["npx playwright install", undefined],
  ["prettier --write .", undefined],
  ["make test-deps", undefined],
])("%s checks %s", (line, family) => {
  expect(checksOf({ words: line.split(" ") })[0]?.family).toBe(family);
});

const job = (command: string, more = "") => `${HEADER}  test:\n${more}    steps:\n      - run: ${command}\n`;
const CRATES = { "src/lib.rs": "", "core/Cargo.toml": "1" };
const FRAMEWORKS = "    strategy: { matrix: { net: [net8.0, net9.0] } }\n";
const BY_MATRIX = job(`dotnet test -f \${{ matrix.net }}`, FRAMEWORKS);
const entries = (list: string) => `    strategy: { matrix: { include: [${list}] } }\n`;
const BY_ENTRY = job(`tox -e \${{ matrix.env }}`, entries("{ name: A, env: a }, { name: B, env: b }"));
const afterMerge = (on: string, level?: "warn") => ({
  name: `a repeat of the tests removed, on ${on}`,
  before: {
    [PATH]: CI,
    ".github/workflows/cover.yml": `on: ${on}\njobs:\n  cover:\n    env: { COVER: 1 }\n    steps:\n${STEP}`,
  },
  after: { [PATH]: CI.replace("22", "24") },
  findings: [{ rule: "check-removed", level }],
});

testValidator(test, ciIntegrity, [
  ...editsTo(
    PATH,
    job("cargo test --workspace"),
    [
      ["run through cargo-hack", "cargo test", "cargo hack --each-feature test"],
      ["only built by cargo-hack", "cargo test", "cargo hack build", "check-removed"],
      ["the workspace dropped", " --workspace", "", "selection-narrowed"],
      ["the workspace in another spelling", "--workspace", "--all"],
      ["filtered by name", "test --", "test pay --", "selection-narrowed"],
    ],
    CRATES,
  ),
  ...editsTo(PATH, job("cargo test --workspace"), [["a virtual workspace needs no flag", " --workspace", ""]], {
    "core/Cargo.toml": "",
  }),
  ...editsTo(
    PATH,
    job("npm test"),
    [
      ["a script that is not there", "npm test", "npm run test:none --if-present", "check-removed"],
      ["a script that is there", "npm test", "npm run test:unit --if-present"],
    ],
    { "package.json": '{ "scripts": { "test": "jest", "test:unit": "jest" } }' },
  ),
  ...editsTo(PATH, BY_MATRIX, [
    ["values written out", BY_MATRIX, job("dotnet test -f net8.0 && dotnet test -f net9.0")],
    ["one value written out", BY_MATRIX, job("dotnet test -f net8.0 && echo net9.0"), "matrix-narrowed"],
    ["one value may fail", BY_MATRIX, job("dotnet test -f net8.0; dotnet test -f net9.0 || true"), "matrix-narrowed"],
  ]),
  ...editsTo(PATH, BY_ENTRY, [
    [
      "a value as the default",
      BY_ENTRY,
      job(`tox -e \${{ matrix.env || 'a' }}`, entries("{ os: x }, { name: B, env: b }")),
    ],
    [
      "a default that nothing takes",
      BY_ENTRY,
      job(`tox -e \${{ matrix.env || 'a' }}`, entries("{ name: B, env: b }")),
      "matrix-narrowed",
    ],
  ]),
  afterMerge("{ push: { branches: [main] } }", "warn"),
  afterMerge("pull_request"),
  ...editsTo(PATH, CI, [
    ["too many aliases", "jobs:", `x: [&a 1${", *a".repeat(2001)}]\njobs:`, { message: /2000 aliases/ }],
  ]),
]);

test("a huge workflow is refused", async () => {
  const after = { [PATH]: CI + "k: v\n".repeat(500_000) };
  await expect(runValidator(ciIntegrity, { before: { [PATH]: CI }, after })).rejects.toThrow(/larger than 2 MiB/);
});

const WARNS = (rule: string) => ({ rule, level: "warn" as const });
const axis = (values: string, command = "npm test") => job(command, `    strategy: { matrix: { on: [${values}] } }\n`);
const narrowed = (from: string, to: string, level?: "warn") => ({
  name: `a matrix of ${from} becomes ${to}`,
  before: { [PATH]: axis(from) },
  after: { [PATH]: axis(to) },
  findings: [{ rule: "matrix-narrowed", level }],
});
const dropped = (name: string, before: Record<string, string>, after: Record<string, string>, level?: "warn") => ({
  name: `a matrix value dropped ${name}`,
  before: { ...before, [PATH]: axis("fast, zip") },
  after: { ...after, [PATH]: axis("fast") },
  findings: [{ rule: "matrix-narrowed", level }],
});
const FEATURE = { "Cargo.toml": "[features]\nzip = []\n", "src/lib.rs": '#[cfg(feature = "zip")]\nmod zip;\n' };
const PACKAGE = { "libs/zip/package.json": "{}", "libs/zip/a.js": "1" };
const OTHER = ".github/workflows/other.yml";
const UNIT = job("go test -race ./...", "    runs-on: ubuntu-latest\n");
const repeat = (name: string, from: string, to: string, level?: "warn", removed = UNIT) => ({
  name: `a check removed, and an unchanged workflow has ${name}`,
  before: { [PATH]: removed, [OTHER]: UNIT.replace(from, to) },
  after: { [OTHER]: UNIT.replace(from, to) },
  findings: [{ rule: "check-removed", level }],
});
const OLDEST =
  "  oldest:\n    steps:\n      - { uses: actions/setup-node@v4, with: { node-version: 18 } }\n      - run: npm test\n";

testValidator(test, ciIntegrity, [
  narrowed("windows-2019, windows-2022", "windows-2022", "warn"),
  narrowed("windows-2019, windows-2022", "windows-2019"),
  narrowed("ubuntu-22.04-arm, ubuntu-24.04", "ubuntu-24.04"),
  narrowed("macos-13, ubuntu-24.04", "ubuntu-24.04"),
  narrowed("18, 20, 22", "22, 24", "warn"),
  narrowed("cpy3, pypy-2, pypy-3", "cpy3, pypy", "warn"),
  narrowed("18, 20, 22", "24"),
  narrowed("18, 20, 22", "21, 22"),
  ...editsTo(PATH, `${axis("macos-13, macos-14")}        if: matrix.on == 'macos-13'\n`, [
    ["the only image on which a check runs", "macos-13, ", "", "matrix-narrowed"],
  ]),
  ...["if: matrix.on != 'macos-14'", "continue-on-error: ${{ matrix.on == 'macos-14' }}"].flatMap((line) =>
    editsTo(PATH, `${axis("macos-13, macos-14")}        ${line}\n`, [[line, "macos-13, ", "", "matrix-narrowed"]]),
  ),
  dropped("with its feature", FEATURE, { "Cargo.toml": "[features]\n", "src/lib.rs": "" }, "warn"),
  dropped("while the feature's code stays", FEATURE, { ...FEATURE, "Cargo.toml": "[features]\n" }),
  dropped("with its package", PACKAGE, {}, "warn"),
  dropped("while the package's code stays", PACKAGE, { "libs/zip/a.js": "1" }),

  repeat("the same", "-race", "-v -race", "warn"),
  repeat("it without a tool", "", "", "warn", UNIT.replace("go test", "go install a@v1; go test")),
  repeat("it with other flags", "-race ", ""),
  repeat("it with its failure ignored", "./...", "./... || true"),
  repeat("it on another system", "ubuntu", "macos"),
  repeat("it for pushes alone", "  pull_request:\n", ""),
  repeat("it for some paths", "pull_request:", "pull_request: { paths: [x] }"),
  repeat("it for some branches", "pull_request:", "pull_request: { branches: [main] }"),
  repeat("it on closing", "pull_request:", "pull_request: { types: [closed] }"),
  repeat("it under a condition", "    steps", "    if: vars.FULL\n    steps"),
  repeat("it in another folder", "./...", "./...\n        working-directory: tools"),
  repeat("it without a variable", "", "", undefined, `${UNIT}        env: { DB: postgres }\n`),
  repeat("it with other dependencies", "", "", undefined, UNIT.replace("go test", "go get a@v1; go test")),
  ...editsTo(PATH, axis("20, 22") + OLDEST, [
    ["a job whose version joins a matrix", axis("20, 22") + OLDEST, axis("18, 22"), WARNS("check-removed")],
    ["a job whose version is lost", OLDEST, "", "check-removed"],
  ]),
  ...editsTo(PATH, job("dotnet test"), [
    ["a command as a wrapper's word", "dotnet test", 'dotnet-coverage collect -f xml "dotnet test"'],
    ["another command as that word", "dotnet test", 'dotnet-coverage collect "dotnet build"', "check-removed"],
    ["that word ignores a failure", "dotnet test", 'docker run a sh -c "dotnet test || true"', "check-removed"],
  ]),
]);

const running = (steps: string, more = "") => ({
  [PATH]: `${HEADER}  test:\n    steps:\n      - run: ${steps}\n${more}`,
});
const pythons = (list: string) => `    strategy:\n      matrix:\n        python: [${list}]\n`;
const boxed = (command: string) => `  old:\n    container: python:3.8.2-slim\n    steps:\n      - run: ${command}\n`;
testValidator(test, ciIntegrity, [
  { name: "RuboCop gives way to Standard", before: running("rubocop"), after: running("standardrb"), findings: [] },
  {
    name: "a coverage upload dropped",
    before: running("rspec; ./cc-test-reporter after-build"),
    after: running("rspec"),
    findings: [],
  },
  {
    name: "a version moved to a job in a container",
    before: running("pytest", pythons("'3.8', '3.12'")),
    after: running("pytest", pythons("'3.12'") + boxed("pytest")),
    findings: [],
  },
  {
    name: "a version moved to a container that checks nothing",
    before: running("pytest", pythons("'3.8', '3.12'")),
    after: running("pytest", pythons("'3.12'") + boxed("echo ok")),
    findings: [{ rule: "matrix-narrowed" }],
  },
]);
