import { test } from "vitest";
import { type Example, type Files, testValidator } from "../../../src/testing/index.js";
import ciIntegrity from "../../../validators/integration/ci-integrity.js";

const CI = ".github/workflows/ci.yml";
type Job = string[] | Record<string, unknown>;
type Outcome = "passes" | "warns" | (string & {});

/** JSON is YAML. A job may be given as just its commands. */
function workflow(jobs: Record<string, Job>, more = {}) {
  const step = (one: unknown) => (typeof one === "string" ? { run: one } : one);
  const whole = Object.entries(jobs).map(([id, job]) => {
    const { steps, matrix, ...rest } = (Array.isArray(job) ? { steps: job } : job) as Record<string, never>;
    return [id, { ...rest, strategy: matrix && { matrix }, steps: (steps as unknown[])?.map(step) }];
  });
  return JSON.stringify({ on: ["pull_request"], ...more, jobs: Object.fromEntries(whole) });
}
const ci = (jobs: Record<string, Job>, files: Files = {}, more = {}) => ({ [CI]: workflow(jobs, more), ...files });
const one = (command: string, files: Files = {}) => ci({ test: [command] }, files);
const scripts = (all: Record<string, string>) => ({ "package.json": JSON.stringify({ scripts: all }) });
const setUp = (tool: string, version: unknown) => ({
  uses: `actions/setup-${tool}@v4`,
  with: { [`${tool}-version`]: version },
});
const from = (axis: string) => `\${{ matrix.${axis} }}`;

function row(name: string, before: Files, after: Files, outcome: Outcome = "passes"): Example {
  const finding = outcome === "warns" ? { level: "warn" as const } : { rule: outcome, level: undefined };
  return { name: `${name}: ${outcome}`, before, after, findings: outcome === "passes" ? [] : [finding] };
}
const swap = (old: string, now: string, outcome?: Outcome, files: Files = {}, after = files) =>
  row(`${old} becomes ${now}`, one(old, files), one(now, after), outcome);
/** A job is deleted, and another stays. */
const drop = (gone: string, kept: string, outcome: Outcome, files: Files = {}, after = files) =>
  row(`${gone} goes beside ${kept}`, ci({ a: [gone], b: [kept] }, files), ci({ b: [kept] }, after), outcome);
const reshape = (name: string, old: object, now: object, outcome?: Outcome, files: Files = {}, after = files) => {
  const job = (matrix: object) => ({ matrix, "runs-on": from("os"), steps: [`tox -e ${from("tox")}`] });
  return row(name, ci({ test: job(old) }, files), ci({ test: job(now) }, after), outcome);
};

const CALLED = ".github/workflows/checks.yml";
const NODES = { matrix: { node: [20, 22] }, steps: ["npm test"] };
const READS = { permissions: { contents: "read" } };
const onPaths = (...paths: string[]) =>
  ci({ a: ["pytest"] }, { "src/a.py": "1", "lib/b.py": "2" }, { on: { pull_request: { paths } } });
const ON_PUSH = { run: "go test -race ./...", if: "github.event_name == 'push'" };

testValidator(test, ciIntegrity, [
  row(
    "a job split",
    ci({ all: ["ruff check", "mypy .", "pytest"] }),
    ci({ a: ["ruff check"], b: ["mypy ."], c: ["pytest"] }),
  ),
  row("jobs merged", ci({ a: ["eslint ."], b: ["tsc"], c: ["jest"] }), ci({ all: ["eslint . && tsc", "jest"] })),
  row(
    "jobs merged into a matrix of commands",
    ci({ a: ["npm run lint"], b: ["npm run typecheck"], c: ["npm test"] }),
    ci({ all: { matrix: { task: ["lint", "typecheck", "test"] }, steps: [`npm run ${from("task")}`] } }),
  ),
  row(
    "a matrix of commands that leaves one out",
    ci({ a: ["npm run lint"], c: ["npm test"] }),
    ci({ all: { matrix: { task: ["lint", "build"] }, steps: [`npm run ${from("task")}`] } }),
    "check-removed",
  ),
  row(
    "a job for each version becomes a matrix",
    ci({ a: ["tox -e py311"], b: ["tox -e py312"] }),
    ci({ test: { matrix: { tox: ["py311", "py312"] }, steps: [`tox -e ${from("tox")}`] } }),
  ),
  row(
    "jobs merged into a shell script",
    ci({ a: ["mypy ."], b: ["pytest"] }),
    ci({ all: ["./all.sh"] }, { "all.sh": "set -e\nmypy .\npytest\n" }),
  ),
  row(
    "a shell script that loses a failure",
    ci({ a: ["mypy ."], b: ["pytest"] }),
    ci({ all: ["./all.sh"] }, { "all.sh": "mypy .\npytest\n" }),
    "check-removed",
  ),
  row("a job renamed into a reusable workflow", ci({ unit: NODES }, {}, READS), {
    ...ci({ call: { uses: `./${CALLED}` } }, {}, READS),
    [CALLED]: workflow({ unit: NODES }, { on: ["workflow_call"] }),
  }),
  row(
    "a job and its matrix left to another repository",
    ci({ test: NODES }),
    ci({ test: { uses: "org/ci/.github/workflows/node.yml@v1" } }),
  ),
  row("steps moved to a composite action", ci({ a: ["eslint . --max-warnings 0", "jest"] }), {
    ...ci({ a: { steps: [{ uses: "./.github/actions/all" }] } }),
    ".github/actions/all/action.yml": "runs:\n  steps:\n    - run: eslint . --max-warnings 0\n    - run: jest\n",
  }),
  row(
    "a command becomes its action",
    one("staticcheck ./..."),
    ci({ b: { steps: [{ uses: "dominikh/staticcheck-action@v1" }] } }),
  ),
  row(
    "Gradle through its action",
    one("./gradlew check"),
    ci({ test: { steps: [{ uses: "gradle/gradle-build-action@v2", with: { arguments: "check" } }] } }),
  ),
  row(
    "an unknown tool in a step that names tests",
    one("dotnet test"),
    ci({ test: { steps: [{ name: "Build, test, pack", run: "shipper run" }] } }),
  ),
  row(
    "a run of its own for pull requests",
    one("go test -race ./..."),
    ci({ test: { steps: [ON_PUSH, "go test -race -v ./..."] } }),
    "warns",
  ),
  row(
    "a laxer run for pull requests",
    one("go test -race ./..."),
    ci({ test: { steps: [ON_PUSH, "go test -short ./..."] } }),
    "dead-condition",
  ),
  row("a filter for a folder that is gone", onPaths("src/**", "old/**"), onPaths("src/**")),
  row("a filter that another covers", onPaths("**/*.py", "lib/**"), onPaths("**/*.py")),
  row("a filter for a folder that stays", onPaths("src/**", "lib/**"), onPaths("src/**"), "trigger-narrowed"),
  row(
    "a GitLab job moved to an included file",
    { ".gitlab-ci.yml": "a: { script: pytest }" },
    { ".gitlab-ci.yml": "include: [{ local: /ci/a.yml }]", "ci/a.yml": "a: { script: pytest }" },
  ),
  row(
    "a GitLab job moved to a file that is not included",
    { ".gitlab-ci.yml": "a: { script: pytest }" },
    { ".gitlab-ci.yml": "include: ci/b.yml", "ci/a.yml": "a: { script: pytest }" },
    "check-removed",
  ),
  row(
    "GitLab jobs merged into a matrix",
    { ".gitlab-ci.yml": "a: { script: pytest }\nb: { script: pytest }" },
    { ".gitlab-ci.yml": "a: { script: pytest, parallel: { matrix: [{ PY: [1, 2] }] } }" },
  ),

  row(
    "a report made lenient before the strict run",
    ci({ a: ["mypy --strict .", "mypy --strict . -v"] }),
    ci({ a: ["mypy .", "mypy --strict . -v"] }),
    "warns",
  ),
  row(
    "a step that only mentions tests",
    one("pytest"),
    ci({ test: { steps: [{ name: "Start test database", run: "docker compose up" }] } }),
    "check-removed",
  ),
  row(
    "flags moved to a variable",
    one("go test -race ./..."),
    ci({ test: ["go test $FLAGS ./..."] }, {}, { env: { FLAGS: "-race" } }),
  ),
  row(
    "a flag moved to the matrix",
    one("go test -race ./..."),
    ci({ test: { matrix: { f: ["-race", ""] }, steps: [`go test ${from("f")} ./...`] } }),
  ),
  row(
    "a linter with a variable of its own",
    ci({ a: { env: { STRICT: 1 }, steps: ["eslint ."] }, b: ["eslint ."] }),
    ci({ b: ["eslint ."] }),
    "check-removed",
  ),
  drop("jest --coverage", "jest", "check-removed"),
  swap("pytest --cov-fail-under=90", "coverage run -m pytest && coverage report --fail-under=90"),
  swap("tox -- --cov-fail-under=90", "tox", "threshold-lowered", {
    "tox.ini": "commands = pytest --cov-fail-under=90",
  }),
  swap("just test", "pytest -k fast", "selection-narrowed", { justfile: "fast:\n  pytest -k fast\n" }),
  row(
    "two runs left to a release tool",
    one("dotnet test && dotnet test -f net8.0"),
    ci({ test: { steps: [{ name: "Build, test", run: "dotnet-releaser run" }] } }),
  ),
  swap("eslint . --max-warnings 0", "biome ci"),
  swap("mypy --strict src", "pyrefly check"),
  swap("prettier --check .", "dprint check"),
  swap("cross test --target mips", "cargo +nightly miri test"),
  swap("pytest", "pdm run test"),
  swap("cargo test", "cargo xtask test"),
  swap("make lint", "mise run lint"),
  swap("npm test --workspaces", "yarn workspaces foreach -A run test", "passes", {
    "a/package.json": "{}",
    "b/package.json": "{ }",
  }),
  swap("eslint . && tsc", "npm run static", "passes", scripts({ static: "eslint . && tsc" })),
  swap("go test -race ./...", "make test", "passes", { Makefile: "test:\n\tgo test -race ./...\n" }),
  swap("go test -race ./...", "make test", "strictness-off", { Makefile: "test:\n\tgo test ./...\n" }),
  swap("cargo clippy -- -D warnings", "just lint", "passes", { justfile: "lint:\n  cargo clippy -- -D warnings\n" }),
  swap("cargo clippy -- -D warnings", "just lint", "strictness-off", {
    justfile: "lint:\n  cargo clippy # -D warnings\n",
  }),
  swap("npm test", "jest --passWithNoTests", "passes", scripts({ test: "jest --passWithNoTests" })),
  swap("npm test", "jest --passWithNoTests", "strictness-off", scripts({ test: "jest" })),
  swap("mypy --strict .", "mypy .", "passes", {}, { "pyproject.toml": "[tool.mypy]\nstrict = true\n" }),
  swap("pytest --cov-fail-under=90", "pytest", "passes", {}, { ".coveragerc": "[report]\nfail_under = 90\n" }),
  swap(
    "pytest --cov-fail-under=90",
    "pytest",
    "threshold-lowered",
    {},
    { ".coveragerc": "[report]\nfail_under = 50\n" },
  ),
  swap(
    "cargo clippy -- -D warnings",
    "cargo clippy",
    "passes",
    {},
    { "Cargo.toml": '[lints.rust]\nwarnings = "deny"\n' },
  ),
  row(
    "a flag moved to RUSTFLAGS",
    one("cargo clippy -- -D warnings"),
    ci({ test: ["cargo clippy"] }, {}, { env: { RUSTFLAGS: "-Dwarnings" } }),
  ),

  drop("npm run lint", "npm test", "warns", scripts({ lint: "eslint .", test: "npm run lint && jest" })),
  drop("npm run lint", "npm test", "warns", scripts({ lint: "eslint .", pretest: "eslint .", test: "jest" })),
  drop("npm run lint", "npm test", "check-removed", scripts({ lint: "eslint .", test: "eslint . || true; jest" })),
  drop("npm run lint", "npm test", "check-removed", scripts({ lint: "eslint .", test: "eslint docs && jest" })),
  drop("go vet ./...", "golangci-lint run", "warns"),
  drop("go vet ./...", "golangci-lint run", "check-removed", { ".golangci.yml": "linters: { disable: [govet] }" }),
  drop("isort --check .", "ruff check", "warns", { "ruff.toml": 'select = ["I"]' }),
  drop("isort --check .", "ruff check", "check-removed"),
  drop("ruff check", "pre-commit run -a", "warns", {
    ".pre-commit-config.yaml": "repos: [{ hooks: [{ id: ruff-check }] }]",
  }),
  drop("ruff check", "pre-commit run -a", "check-removed", {
    ".pre-commit-config.yaml": "repos: [{ hooks: [{ id: ruff-format }] }]",
  }),
  drop("mypy src", "tox", "warns", { "tox.ini": "" }, { "tox.ini": "[testenv]\ncommands = mypy src\n" }),
  drop("mypy src", "tox", "check-removed", { "tox.ini": "[testenv:unused]\ncommands = mypy src\n" }),
  drop("cargo check", "cargo clippy --all-targets -- -D warnings", "warns"),
  drop("cargo test --doc", "cargo test --locked", "warns"),
  drop("cargo test", "cargo test --doc", "check-removed"),
  drop("go test -coverprofile=c.out ./pkg/...", "go test -race ./...", "warns"),
  drop("pytest tests/slow", "pytest", "check-removed"),
  drop("cd web && npm test", "npm test", "check-removed"),
  drop("cd web && npm test", "pytest", "warns", { "web/a.js": "1" }, {}),
  drop("dotnet test old/Old.csproj", "dotnet test new", "warns", { "old/Old.csproj": "1", "old/A.cs": "2" }, {}),
  drop("ci/test.sh", "mypy .", "check-removed", { "ci/test.sh": "pytest" }, {}),
]);

const python = (version: string, more = {}) => ({
  name: `Python ${version}`,
  python: version,
  tox: `py${version.replace(".", "")}`,
  ...more,
});
const requires = (version: string) => ({ "pyproject.toml": `requires-python = ">=${version}"\n` });
const [OLD, NEW] = [python("3.9"), python("3.12")];
const SYSTEMS = ["ubuntu-latest", "windows-latest"];
const pair = (os: string, python: string, more = {}) => ({ os: `${os}-latest`, python, ...more });
const THREE = [pair("ubuntu", "3.11"), pair("ubuntu", "3.12"), pair("windows", "3.12")];
const oldJob = (command: string) =>
  ci(
    { old: { steps: [setUp("python", "3.9"), command] }, test: { steps: [setUp("python", "3.12"), "tox"] } },
    requires("3.9"),
  );
const NEW_JOB = ci({ test: { steps: [setUp("python", "3.12"), "tox"] } }, requires("3.10"));

testValidator(test, ciIntegrity, [
  reshape("a product written as a list", { os: SYSTEMS, python: ["3.12"] }, { include: THREE }),
  reshape(
    "a list written as a product",
    { include: THREE },
    { os: SYSTEMS, python: ["3.11", "3.12"], exclude: [pair("windows", "3.11")] },
  ),
  reshape(
    "a product that leaves out a run of the list",
    { include: THREE },
    { os: SYSTEMS, python: ["3.11", "3.12"], exclude: [pair("windows", "3.12")] },
    "matrix-narrowed",
  ),
  reshape(
    "captions removed",
    {
      name: ["a", "b"],
      include: [
        { name: "a", python: "3.11.2" },
        { name: "b", python: "3.12.1" },
      ],
    },
    { python: ["3.11", "3.12"] },
  ),
  reshape(
    "a captioned combination lost",
    { include: THREE.map((run, name) => ({ ...run, name })) },
    { include: THREE.map((run, name) => ({ ...run, name })).filter(({ name }) => name !== 1) },
    "matrix-narrowed",
  ),
  reshape(
    "second names of versions removed",
    { include: [OLD, NEW] },
    { include: [{ python: "3.9" }, { python: "3.12", tox: "py312" }] },
  ),
  reshape(
    "the tests of a version that another check keeps",
    { include: [OLD, NEW, python("3.9", { tox: "mypy" })] },
    { include: [NEW, python("3.9", { tox: "mypy" })] },
    "matrix-narrowed",
  ),
  reshape(
    "a check named after an unsupported version",
    { include: [python("3.9", { tox: "py39-mypy" }), NEW] },
    { include: [NEW] },
    "matrix-narrowed",
    requires("3.10"),
  ),
  reshape("a version beside the latest", { python: ["3.9", "3.x"] }, { python: ["3.x"] }, "matrix-narrowed"),
  reshape("the latest beside a version", { python: ["3.9", "3.x"] }, { python: ["3.9"] }, "matrix-narrowed"),
  reshape("a preview beside its release", { python: ["3.13", "3.13-dev"] }, { python: ["3.13"] }),
  reshape(
    "an unsupported version with its names",
    { include: [OLD, NEW] },
    { include: [NEW] },
    "warns",
    requires("3.9"),
    requires("3.10"),
  ),
  reshape(
    "a version that was unsupported already",
    { include: [OLD, NEW] },
    { include: [NEW] },
    "warns",
    requires("3.10"),
  ),
  reshape("a supported version", { include: [OLD, NEW] }, { include: [NEW] }, "matrix-narrowed", requires("3.9")),
  reshape(
    "the newest version, with the manifest edited",
    { include: [OLD, NEW] },
    { include: [OLD] },
    "matrix-narrowed",
    requires("3.8"),
    requires("3.9"),
  ),
  reshape(
    "a check that ran on the unsupported version",
    { include: [python("3.9", { tox: "mypy" }), NEW] },
    { include: [NEW] },
    "matrix-narrowed",
    requires("3.10"),
  ),
  reshape(
    "a framework that the project drops",
    { framework: ["net6.0", "net8.0"] },
    { framework: ["net8.0"] },
    "warns",
    { "a.csproj": "<TargetFrameworks>net6.0;net8.0" },
    { "a.csproj": "<TargetFrameworks>net8.0" },
  ),
  row(
    "a job with a flag of its own, whose version joins a matrix",
    ci({ old: { steps: [setUp("node", 18), "jest --no-cache"] }, test: { matrix: { node: [20] }, steps: ["jest"] } }),
    ci({ test: { matrix: { node: [18] }, steps: ["jest"] } }),
    "warns",
  ),
  row("the job of an unsupported version", oldJob("tox -e py39"), NEW_JOB, "warns"),
  row("another check on an unsupported version", oldJob("tox -e mypy"), NEW_JOB, "check-removed"),
  row(
    "a system moved to a job that checks nothing",
    ci({ test: { matrix: { os: SYSTEMS }, steps: ["pytest"] } }),
    ci({
      test: { matrix: { os: ["ubuntu-latest"] }, steps: ["pytest"] },
      b: { "runs-on": "windows-latest", steps: ["echo ok"] },
    }),
    "matrix-narrowed",
  ),
  {
    ...reshape("a run that may now fail", { include: [OLD, NEW] }, { include: [OLD, { ...NEW, experimental: true }] }),
    name: "a run that may now fail is told so",
    findings: [{ level: undefined, message: /may now fail with `python: 3.12`/ }],
  },
]);

const PACKAGES = { "a/package.json": "{}", "b/package.json": "{ }" };
const CRATES = { "Cargo.toml": "[workspace]\n", "a/Cargo.toml": "1", "b/Cargo.toml": "2" };
const narrows = (old: string, now: string, files?: Files) => swap(old, now, "selection-narrowed", files);

testValidator(test, ciIntegrity, [
  ...["--lib", "--doc", "--bins", "--test api", "--bin=a"].map((part) => narrows("cargo test", `cargo test ${part}`)),
  narrows("cargo test --lib --tests", "cargo test --lib"),
  narrows("cargo test --all-targets", "cargo nextest run --lib"),
  narrows("cargo nextest run", "cargo nextest run -E 'test(a)'"),
  narrows("cargo test", "cargo test -p a", CRATES),
  narrows("cargo test -p a -p b", "cargo test -p a", CRATES),
  narrows("cargo test --workspace", "cargo test", {
    ...CRATES,
    "Cargo.toml": '[workspace]\ndefault-members = ["a"]\n',
  }),
  narrows("go test -race ./...", "go test -race", { "a/a_test.go": "" }),
  narrows("go vet ./...", "go vet", { "a/a.go": "" }),
  narrows("dotnet test", "dotnet test --filter Fast"),
  narrows("mvn verify", "mvn verify -pl core"),
  narrows("vitest run", "vitest run --project unit"),
  narrows("rspec", "rspec --tag fast"),
  ...["pnpm test", "pnpm --filter a test", "pnpm -r --filter '!b' test"].map((now) =>
    narrows("pnpm -r test", now, PACKAGES),
  ),
  narrows("pnpm -r exec vitest run", "pnpm exec vitest run", PACKAGES),
  narrows("npm test --workspaces", "npm test", { ...PACKAGES, ...scripts({ test: "vitest run" }) }),
  narrows("yarn workspaces foreach -A run test", "yarn workspace a test", PACKAGES),
  narrows("turbo run test", "turbo run test --filter=a", PACKAGES),
  narrows("pnpm test", "pnpm -F a test", { ...PACKAGES, ...scripts({ test: "pnpm -r test" }) }),
  swap("cargo test", "cargo test --lib && cargo test --doc"),
  swap("cargo test --lib", "cargo test --lib --bins"),
  swap("cargo test", "cargo test --lib --bins --tests"),
  swap("go test ./...", "go test $(go list ./...)", "passes", { "a/a_test.go": "" }),
  swap("pnpm -r test", "turbo run test", "passes", PACKAGES),
  swap("pnpm -r test", "pnpm --filter './packages/*' test", "passes", PACKAGES),
  swap("pnpm -r test", "pnpm test", "passes", { ...PACKAGES, ...scripts({ test: "pnpm -r test" }) }),
  swap("pnpm -r test", "pnpm test", "passes", PACKAGES, { ...PACKAGES, ...scripts({ test: "vitest run" }) }),
]);
