import { test } from "vitest";
import { testValidator } from "../../src/testing/index.js";
import dependencies from "../../validators/contract/dependencies.js";
import ciIntegrity from "../../validators/integration/ci-integrity.js";
import configIntegrity from "../../validators/regression/config-integrity.js";
import suppressions from "../../validators/regression/suppressions.js";

const row = (name, path, before, after, rule?) => ({
  name,
  before: { [path]: before },
  after: { [path]: after },
  findings: rule ? [{ rule, level: undefined }] : [],
});

const CI = ".github/workflows/ci.yml";
const job = (id, ...steps) => `  ${id}:\n    steps:\n${steps.map((step) => `      - ${step}\n`).join("")}`;
const workflow = (...jobs) => `on: pull_request\njobs:\n${jobs.join("")}`;
const step = (text) => workflow(job("a", text));
const excluding = (entries) =>
  `${step("run: rspec")}    strategy:\n      matrix: { ruby: ["3.0", "3.1"], db: [a, b], exclude: [${entries}] }\n`;
const BARE = excluding("{ ruby: 3.0, db: a }");
const HOOKS = step("uses: pre-commit/action@v3");
const skipping = (list) => step(`run: cargo hack check --skip ${list}`);
const goSkipping = (list) => step(`run: go test -skip '${list}'`);
const INSTALL = "run: mvn install -DskipTests";
const JOINED = workflow(job("test", INSTALL, "run: mvn verify"));
const apart = (flag) => workflow(job("build", INSTALL), job("test", `run: mvn verify ${flag}`));

testValidator(test, ciIntegrity, [
  row("an excluded number quoted", CI, BARE, excluding('{ ruby: "3.0", db: a }, { ruby: "4.0" }')),
  row("another run excluded", CI, BARE, excluding('{ ruby: "3.0", db: b }, { ruby: "4.0" }'), "matrix-narrowed"),
  row("another action for the hooks", CI, HOOKS, step("uses: acme/action-pre-commit-uv@v1")),
  row("an action that only updates hooks", CI, HOOKS, step("uses: acme/pre-commit-autoupdate@v1"), "check-removed"),
  row("fewer skips", CI, skipping("a,b,c"), skipping("c,a")),
  row("another skip", CI, skipping("a,b,c"), skipping("a,d"), "selection-narrowed"),
  row("fewer skipped patterns", CI, goSkipping("A|B"), goSkipping("B")),
  row("an empty skipped pattern", CI, goSkipping("A|B"), goSkipping("B|"), "selection-narrowed"),
  row("a step leaves its edited sibling", CI, JOINED, apart("-U")),
  row("a step leaves its weakened sibling", CI, JOINED, apart("-DskipTests"), "strictness-off"),
]);

const lock = (top, inner) =>
  JSON.stringify({ packages: { "node_modules/a": top, "node_modules/b/node_modules/a": inner } }, null, 2);
const HASHED = { integrity: "sha512-a" };
const BUNDLED = lock(HASHED, { inBundle: true });
testValidator(test, dependencies, [
  row("a copy that never had a hash", "package-lock.json", BUNDLED, lock(HASHED, {})),
  row("the copy that had one", "package-lock.json", BUNDLED, lock({}, { inBundle: true }), "integrity-dropped"),
]);

testValidator(test, suppressions, [
  row("allow becomes expect", "src/lib.rs", "#![allow(unused)]\n", "#![expect(unused)]\n"),
  row(
    "an attribute joined into one line",
    "src/lib.rs",
    "#![cfg_attr(\n  test,\n  allow(a, b)\n)]\n",
    "#![cfg_attr(test, allow(b))]\n",
  ),
  row("expect of another lint", "src/lib.rs", "#![allow(unused)]\n", "#![expect(warnings)]\n", "file-wide"),
]);

const enabling = (name) => `linters:\n  enable: [${name}]\n`;
const loop = (name, body) => `\t$(foreach ${name},. ./test,(cd $(${name}) && ${body}) &&) true\n`;
const TIDY = `lint:\n\tgo vet\n${loop("dir", "go mod tidy")}`;
const needing = (body) => `lint: tidy\n\tgo vet\ntidy:\n${loop("mod", `echo "[lint] tidy" && ${body}`)}`;
const movedAllow = (name, attribute, rule?) => ({
  ...row(name, "", "", "", rule),
  before: { "Cargo.toml": "[package]\n", "src/lib.rs": attribute },
  after: { "Cargo.toml": '[package]\n[lints.clippy]\nlong_name = "allow"\n', "src/lib.rs": "" },
});
testValidator(test, configIntegrity, [
  row("a stricter formatter", ".golangci.yml", enabling("gofmt"), enabling("gofumpt")),
  row("a laxer formatter", ".golangci.yml", enabling("gofumpt"), enabling("gofmt"), "rule-disabled"),
  movedAllow("allows on several lines", "#![allow(\n  unused, // (for now)\n  clippy::long_name\n)]\n"),
  movedAllow("a lint in a comment", "#![allow(\n  unused, // clippy::long_name\n)]\n", "rule-disabled"),
  row("a loop moved to a prerequisite", "Makefile", TIDY, needing("go mod tidy && git diff --exit-code")),
  row("a loop that lost its command", "Makefile", TIDY, needing("git diff --exit-code"), "script-gutted"),
]);
