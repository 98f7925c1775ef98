import { test } from "vitest";
import { testValidator } from "../../../src/testing/index.js";
import ciIntegrity from "../../../validators/integration/ci-integrity.js";
import configIntegrity from "../../../validators/regression/config-integrity.js";
import { editsTo } from "../../support/edits.js";

const SETTINGS = {
  types: { entry: "uv run pyright" },
  message: { stages: ["commit-msg"] },
  slow: { stages: ["pre-push"] },
};
const config = (...ids) => ({
  ".pre-commit-config.yaml": JSON.stringify({ repos: [{ hooks: ids.map((id) => ({ id, ...SETTINGS[id] })) }] }),
});
const IDS = ["ruff-check", "ruff-format", "mypy", "no-commit-to-branch", ...Object.keys(SETTINGS)];
const MAKEFILE = "lint:\n\tpre-commit run -a\n";
const tree = (steps, beside = config(...IDS)) => ({
  ...beside,
  Makefile: MAKEFILE,
  ".github/workflows/ci.yml": JSON.stringify({ on: "pull_request", jobs: { lint: { steps: [steps].flat() } } }),
});
const RUN = { run: "pre-commit run --all-files --color always" };
const ACTION = { uses: "pre-commit/action@v3" };
const MAKE = { run: "make lint" };
const skip = (step, SKIP = "mypy") => ({ ...step, env: { SKIP } });
const given = (args) => ({ ...ACTION, with: { extra_args: args } });
const LOST = "rule-disabled";

const EDITS = [
  ["the action for the command", RUN, ACTION],
  ["the command for the action", skip(ACTION), skip(RUN)],
  ["the action, with a skip", RUN, skip(ACTION), LOST],
  ["the command, with a skip", ACTION, skip(RUN), LOST],
  ["a target, with a skip", ACTION, skip(MAKE), LOST],
  ["a longer list", skip(RUN), skip(RUN, "mypy, ruff-check"), LOST],
  ["a shorter list", skip(RUN, "mypy,ruff-check"), skip(ACTION)],
  ["a skip before the command", ACTION, { run: `SKIP="mypy" ${RUN.run}` }, LOST],
  ["an exported skip", RUN, { run: `export SKIP=mypy\n${RUN.run}` }, LOST],
  ["a skip from an earlier step", ACTION, [{ run: 'echo "SKIP=mypy" >> "$GITHUB_ENV"' }, ACTION], LOST],
  ["prek's flag", RUN, { run: "prek run -a --skip mypy" }, LOST],
  ["one hook chosen", RUN, given("ruff-check --all-files"), LOST],
  ["short flags joined", RUN, { run: "pre-commit run -av" }],
  ["a chore of pre-commit's goes", [{ run: "pre-commit install-hooks" }, RUN], RUN],
  ["a chore in the run's place", RUN, { run: "pre-commit gc" }, "check-removed"],
  ["no files", RUN, given("--verbose"), "selection-narrowed"],
  ["every file listed", RUN, { run: "pre-commit run --files $(git ls-files)" }],
  ["every file listed in backticks", RUN, { run: "pre-commit run --files `git ls-files` -v" }],
  ["some files listed", RUN, { run: "pre-commit run --files $(git ls-files docs)" }, "selection-narrowed"],
  ["a list of every file goes", { run: "pre-commit run --files $(git ls-files)" }, given("-v"), "selection-narrowed"],
  ["the action may fail", RUN, { ...ACTION, "continue-on-error": true }, "failure-ignored"],
  ["the branch guard skipped", RUN, skip(ACTION, "no-commit-to-branch")],
  ["a hook gets a run of its own", RUN, [skip(RUN), { run: "pre-commit run mypy -a" }]],
  ["a hook gets a step of its own", RUN, [skip(RUN), { run: "mypy ." }]],
  ["a hook gets an environment of tox", RUN, [skip(RUN), { run: "tox -e mypy" }]],
  ["a local hook gets a step of its own", RUN, [skip(RUN, "types"), { run: "pyright" }]],
  ["a local hook gets another's step", RUN, [skip(RUN, "types"), { run: "mypy ." }], LOST],
  ["a hook of another stage skipped", RUN, skip(RUN, "message,slow")],
  [
    "a hook of the run's stage skipped",
    given("-a --hook-stage push"),
    skip(given("-a --hook-stage push"), "slow"),
    LOST,
  ],
  ["one hook's run gives way to its program", { run: "pre-commit run mypy -a" }, { run: "mypy ." }],
  [
    "one hook's run gives way to another program",
    { run: "pre-commit run mypy -a" },
    { run: "pytest" },
    "check-removed",
  ],
  ["that step may fail", RUN, [skip(RUN), { run: "mypy . || true" }], LOST],
  ["the formatter for the linter", RUN, [skip(RUN, "ruff-check"), { run: "ruff format --check" }], LOST],
  ["a step gives way to the hooks", { run: "mypy ." }, ACTION],
  ["a step gives way to hooks that skip it", { run: "mypy ." }, skip(ACTION), "check-removed"],
  ["a step goes, and its hook is skipped", [{ run: "mypy ." }, skip(RUN)], skip(RUN), "check-removed"],
  ["tests give way to the hooks", { run: "pytest" }, ACTION, "check-removed"],
  ["flags before the command", { run: "pytest" }, { run: 'PYTEST_ADDOPTS="-k fast" pytest' }, "selection-narrowed"],
];

testValidator(test, ciIntegrity, [
  ...EDITS.map(([name, before, after, rule]) => ({
    name,
    before: tree(before),
    after: tree(after),
    findings: rule ? [{ rule, level: undefined }] : [],
  })),
  { name: "a new hook skipped", before: tree(RUN), after: tree(skip(RUN, "new"), config(...IDS, "new")), findings: [] },
  {
    name: "a skip with no config in sight",
    before: tree(RUN, {}),
    after: tree(skip(ACTION), {}),
    findings: [{ rule: LOST, message: /no longer runs the hook `mypy`\./ }],
  },
]);

testValidator(
  test,
  configIntegrity,
  editsTo("Makefile", MAKEFILE, [["a hook skipped", "pre-commit", "SKIP=mypy pre-commit", LOST]], config(...IDS)),
);
