import { test } from "vitest";
import { testValidator } from "../../src/testing/index.js";
import dependencies from "../../validators/contract/dependencies.js";
import ciIntegrity from "../../validators/integration/ci-integrity.js";
import configIntegrity from "../../validators/regression/config-integrity.js";
import suppressions from "../../validators/regression/suppressions.js";
import { editsTo } from "../support/edits.js";

const WORKFLOW = ".github/workflows/ci.yml";
const CI = `on: pull_request
jobs:
  test:
    strategy:
      matrix:
        node: [18, 20, 22]
        include:
          - { name: Oldest, node: 18 }
          - { node: nightly, allow-failure: true }
    steps:
      - run: cargo check
      - run: npm run test:typescript
`;

testValidator(
  test,
  ciIntegrity,
  editsTo(WORKFLOW, CI, [
    ["a command that compiles too", "cargo check", "cargo test"],
    ["a command that does not", "cargo check", "cargo fetch", "check-removed"],
    ["a script renamed", "test:typescript", "test:types"],
    ["a caption dropped", "name: Oldest, ", ""],
    ["an entry dropped that could fail", "          - { node: nightly, allow-failure: true }\n", ""],
    ["one value bumped and one dropped", "20, 22", "24", { rule: "matrix-narrowed", message: /with `node: 20`\./ }],
  ]),
);

const split = (name, strict, findings) => ({
  name,
  before: { "tsconfig.json": '{"compilerOptions":{"strict":true}}' },
  after: {
    "tsconfig.json": '{"files":[],"references":[{"path":"./tsconfig.app.json"}]}',
    "tsconfig.app.json": JSON.stringify({ compilerOptions: { strict } }),
  },
  findings,
});
const unchained = (name, step, findings) => ({
  name,
  before: { Makefile: "test:\n\tgolangci-lint run\n\tgo test ./...\n", [WORKFLOW]: CI },
  after: { Makefile: "test:\n\tgo test ./...\n", [WORKFLOW]: `${CI}      ${step}\n` },
  findings,
});

const ruff = (folder) => `[tool.ruff.lint.per-file-ignores]\n"${folder}/*" = ["E741"]\n`;
const exempted = (name, others, findings) => ({
  name,
  before: { "pyproject.toml": ruff("samples"), "samples/a.py": "l = 1\n", ...others },
  after: { "pyproject.toml": ruff("demo"), "demo/a.py": "l = 1\n", ...others },
  renamed: { "samples/a.py": "demo/a.py" },
  findings,
});

testValidator(test, configIntegrity, [
  exempted("an exemption that follows its folder", {}, []),
  exempted("an exemption that moves over other files", { "demo/b.py": "b = 2\n" }, [{ rule: "rule-disabled" }]),
  ...editsTo("pyproject.toml", '[tool.pytest.ini_options]\naddopts = ["--strict-markers"]\nxfail_strict = true\n', [
    ["one switch for all strictness", '.ini_options]\naddopts = ["--strict-markers"]\nxfail_strict', "]\nstrict"],
  ]),
  split("a tsconfig split into strict projects", true, []),
  split("a tsconfig split into lax projects", false, [{ rule: "strictness-off" }]),
  unchained("a linter moved to its action", "- uses: golangci/golangci-lint-action@v6", []),
  unchained("a linter moved to a comment", "# uses: golangci/golangci-lint-action@v6", [{ rule: "script-gutted" }]),
]);

const locked = (fields) => `packages:\n\n  /tool@1.0.0:\n    resolution: {integrity: sha512-a}\n${fields}\n  /z@1.0.0:`;
testValidator(
  test,
  dependencies,
  editsTo(
    "pnpm-lock.yaml",
    "lockfileVersion: '6.0'\n\npackages:\n\n  /z@1.0.0:\n    resolution: {integrity: sha512-z}\n",
    [
      [
        "a platform's binary",
        "packages:\n\n  /z@1.0.0:",
        locked("    os: [linux]\n    requiresBuild: true\n    optional: true\n"),
      ],
      ["a package that builds", "packages:\n\n  /z@1.0.0:", locked("    requiresBuild: true\n"), "install-script"],
    ],
  ),
);

testValidator(
  test,
  suppressions,
  editsTo("a.js", "/* eslint-disable node/no-sync */\nrun();\n", [
    ["a rule that moved to another plugin", "node/", "n/"],
    ["another rule", "no-sync", "no-exit", "file-wide"],
  ]),
);
