import { test } from "vitest";
import { testValidator } from "../../../src/testing/index.js";
import ciIntegrity from "../../../validators/integration/ci-integrity.js";
import configIntegrity from "../../../validators/regression/config-integrity.js";

const PATH = ".github/workflows/ci.yml";
const workflow = (jobs) => JSON.stringify({ on: "pull_request", jobs }, null, 2);
const job = (go, ...steps) => ({ strategy: { matrix: { go } }, steps });
const one = (...steps) => workflow({ test: job(["1.24", "1.25"], ...steps) });
const OLD = { run: "npx mocha", if: "matrix.go == '1.24'" };
const NEW = { run: "npm test", if: "matrix.go != '1.24'" };
const RACE = { run: "go test -race ./..." };
const twice = (go) => workflow({ test: job(["1.24", "1.25"], RACE), again: job(go, RACE) });
const choice = (first, second) => ({ run: `cargo \${{ matrix.go == '1.25' && '${first}' || '${second}' }}` });

const EDITS = [
  ["a fallback step gives way to the usual one", one(OLD, NEW), one({ run: NEW.run }), "warn"],
  ["a fallback step is dropped", one(OLD, NEW), one(NEW)],
  ["a step for every run is dropped", one({ run: OLD.run }, NEW), one({ run: NEW.run })],
  ["an expression chooses the subcommand", one({ run: "cargo check" }), one(choice("clippy", "check")), "warn"],
  ["an expression chooses others", one({ run: "cargo test" }), one(choice("build", "doc"))],
  ["a repeat goes as the versions move on", twice(["1.24"]), workflow({ test: job(["1.25", "1.26"], RACE) }), "warn"],
  ["a job for an older version goes", twice(["1.20"]), workflow({ test: job(["1.25", "1.26"], RACE) })],
];
testValidator(
  test,
  ciIntegrity,
  EDITS.map(([name, before, after, level]) => ({
    name,
    before: { [PATH]: before },
    after: { [PATH]: after },
    findings: [{ rule: "check-removed", level }],
  })),
);

const action = (name, args) => `steps:\n  - uses: ${name}@v8\n    with:\n      version: latest\n${args}`;
const GOLANGCI = [".golangci.yml", "linters:\n  default: all\n", "linters:\n  default: all\n  disable: [lll]\n"];
const MYPY = ["mypy.ini", "[mypy]\nstrict = true\n", "[mypy]\nstrict = true\ndisable_error_code = override\n"];
const ARGS = "      args: --disable dupl,lll\n";
const CARGO = ["Cargo.toml", "[package]\n", '[package]\n[lints.clippy]\nlong_name = "allow"\n'];
const clippy = (flags) => `lint:\n\tcargo clippy ${flags}\n`;
const MOVES = [
  [CARGO, "Makefile", clippy("-- -A clippy::long-name"), clippy("")],
  [CARGO, "src/lib.rs", "#![allow(unused, clippy::long_name)]\n", ""],
  [CARGO, "ci.yml", clippy("-- -D clippy::long_name"), clippy(""), { rule: "rule-disabled" }],
  [GOLANGCI, PATH, action("golangci/golangci-lint-action", ARGS), action("golangci/golangci-lint-action", "")],
  [GOLANGCI, "Makefile", "lint:\n\tgolangci-lint run \\\n\t  -D lll\n", "lint:\n\tgolangci-lint run\n"],
  [MYPY, "Makefile", "lint:\n\tmypy --disable-error-code=override .\n", "lint:\n\tmypy .\n"],
  [GOLANGCI, PATH, `# golangci\n${action("a/b", ARGS)}`, `# golangci\n${action("a/b", "")}`, { rule: "rule-disabled" }],
];
testValidator(
  test,
  configIntegrity,
  MOVES.map(([[config, old, now], path, before, after, ...findings]) => ({
    name: `to ${config} from ${before}`,
    before: { [config]: old, [path]: before },
    after: { [config]: now, [path]: after },
    findings,
  })),
);
