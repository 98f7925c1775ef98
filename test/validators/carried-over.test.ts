import { test } from "vitest";
import { type Example, type Files, testValidator } from "../../src/testing/index.js";
import dependencies from "../../validators/contract/dependencies.js";
import ciIntegrity from "../../validators/integration/ci-integrity.js";
import configIntegrity from "../../validators/regression/config-integrity.js";
import suppressions from "../../validators/regression/suppressions.js";

const from =
  (before: Files, beside: Files = {}) =>
  (name: string, after: Files, rule?: string, level?: "warn"): Example => ({
    name,
    before: { ...beside, ...before },
    after: { ...beside, ...after },
    findings: rule ? [{ rule, level }] : [],
  });

const BUILDS = "    requiresBuild: true\n";
const OPTIONAL = `${BUILDS}    optional: true\n`;
const locked = (key: string, hash: string, more = "") =>
  `  /${key}:\n    resolution: {integrity: sha512-${hash}}\n${more}\n`;
const pnpm = (entries: string, start = "lockfileVersion: '6.0'\n") => ({
  "pnpm-lock.yaml": `${start}\npackages:\n\n${entries}`,
});
const LEFT = locked("left@1.0.0", "a");
const plainLock = from(pnpm(LEFT));
const V5 = "lockfileVersion: 5.4\n";
const oldLock = from(pnpm(locked("@a/left/1.0.0", "a", BUILDS) + locked("right/1.0.0", "b"), V5));
testValidator(test, dependencies, [
  plainLock("the same download gains pnpm's mark", pnpm(locked("left@1.0.0", "a", BUILDS))),
  plainLock("another download gains it", pnpm(locked("left@1.0.0", "b", BUILDS)), "install-script"),
  plainLock("another package's optional dependency", pnpm(LEFT + locked("right@1.0.0", "b", OPTIONAL))),
  plainLock(
    "the project's own optional dependency",
    pnpm(LEFT + locked("right@1.0.0", "b", OPTIONAL), "optionalDependencies:\n  right:\n    version: 1.0.0\n"),
    "install-script",
  ),
  oldLock("a package that built under its old key", pnpm(locked("@a/left@1.1.0", "c", BUILDS))),
  oldLock(
    "a package that did not",
    pnpm(locked("@a/left@1.0.0", "a", BUILDS) + locked("right@1.1.0", "c", BUILDS)),
    "install-script",
  ),
  oldLock(
    "one in the old format",
    pnpm(locked("@a/left/1.0.0", "a", BUILDS) + locked("right/1.1.0", "c", BUILDS), V5),
    "install-script",
  ),
  from(pnpm(locked("left@1.0.0", "a", BUILDS)))(
    "one package in the place of another that built",
    pnpm(locked("right@1.0.0", "b", BUILDS)),
    "install-script",
  ),
]);

const allowing = (lint: string) => ({ "src/lib.rs": `#![allow(${lint})]\n` });
const bareLint = from(allowing("long_name"));
testValidator(test, suppressions, [
  bareLint("a lint gains its tool's prefix", allowing("clippy::long_name")),
  bareLint("another lint takes its place", allowing("clippy::unwrap_used"), "file-wide"),
]);

const workflow = (name: string, on: unknown, jobs: unknown) => ({
  [`.github/workflows/${name}.yml`]: JSON.stringify({ on, jobs }, null, 1),
});
const job = (...commands: string[]) => ({ steps: commands.map((run) => ({ run })) });
const ci = (jobs: unknown) => workflow("ci", "pull_request", jobs);
const BOTH = { test: job("pytest", "mypy .") };
const split = (jobs: unknown, on: unknown = "pull_request") => ({
  ...workflow("ci", "push", BOTH),
  ...workflow("pr", on, jobs),
});
const joined = from(workflow("ci", ["push", "pull_request"], BOTH));
const features = from(ci({ test: job("cargo test"), more: job("cargo test --features wide") }));
const hack = (flags: string) => ci({ test: job(`cargo hack test --feature-powerset${flags}`) });
const goTest = (pattern: string) => ci({ test: job(`go test ${pattern}`) });
const go = from(goTest("./..."), { "go.mod": "module git.test/app/v2\n", "pay/a_test.go": "package pay" });
const matrix = (...include: unknown[]) =>
  ci({ test: { strategy: { matrix: { node: [22], include } }, ...job("npm test") } });
const [OFF, ON] = [
  { node: 20, cover: false },
  { node: 24, cover: true },
];
const entries = from(matrix(OFF, ON));
testValidator(test, ciIntegrity, [
  joined("a trigger moves with every check", split(BOTH), "trigger-narrowed", "warn"),
  joined("a trigger moves with one check", split({ test: job("pytest") }), "trigger-narrowed"),
  joined(
    "a trigger moves to checks that may fail",
    split({ test: job("pytest || true", "mypy .") }),
    "trigger-narrowed",
  ),
  joined("a trigger narrows as it moves", split(BOTH, { pull_request: { paths: ["a/**"] } }), "trigger-narrowed"),
  features("every set of features is tried", hack(""), "check-removed", "warn"),
  features("a feature is left out of the sets", hack(" --exclude-features wide"), "check-removed"),
  go("the module's import path", goTest("git.test/app/v2/...")),
  go("a start of that path", goTest("git.test/app...")),
  go("one package's import path", goTest("git.test/app/v2/pay/..."), "selection-narrowed"),
  go("another module's path", goTest("git.test/ap/..."), "selection-narrowed"),
  entries("an entry's false is left unsaid", matrix({ node: 20 }, ON)),
  entries("an entry's true is left unsaid", matrix(OFF, { node: 24 }), "matrix-narrowed"),
  entries("the entry goes with its false", matrix(ON), "matrix-narrowed"),
]);

const CODE = { "src/a.js": "1", "src/pay/b.js": "2", "test/a.js": "3", "tool.js": "4" };
const STRICT = { rules: { eqeqeq: "error" } };
const flat = (...blocks: unknown[]) => ({
  "eslint.config.js": `export default ${JSON.stringify([STRICT, ...blocks])};`,
});
const linting = (paths: string) =>
  from(flat(), { ...CODE, "package.json": JSON.stringify({ scripts: { lint: `eslint ${paths}` } }) });
const allBut = (...globs: string[]) => flat({ ignores: ["**/*", ...globs] });
const SOURCE = ["!src/**/", "!src/**/*.js"];
const NESTED = { "test/.eslintrc.json": '{ "rules": { "eqeqeq": "off" } }' };
const nested = from({ ".eslintrc.json": JSON.stringify(STRICT), ...NESTED }, CODE);
const off = (glob: string, rule = "eqeqeq") => flat({ files: [glob], rules: { [rule]: "off" } });
testValidator(test, configIntegrity, [
  linting("src")("all that was linted is taken back", allBut(...SOURCE)),
  linting("src test")("a part is taken back", allBut(...SOURCE), "ignore-grown"),
  linting(".")("everything was linted", allBut(...SOURCE), "ignore-grown"),
  linting("src")("files are taken back without their folder", allBut("!src/**/*.js"), "ignore-grown"),
  linting("src")("a part is ignored again", allBut(...SOURCE, "src/pay/"), "ignore-grown"),
  nested("a nested config's rule moves up", off("test/**/*.js")),
  nested("it moves to other files", off("src/**/*.js"), "rule-disabled"),
  nested("another rule comes with it", off("test/**/*.js", "curly"), "rule-disabled"),
  from({ ...flat(), ...NESTED }, CODE)("a flat config never read it", off("test/**/*.js"), "rule-disabled"),
]);
