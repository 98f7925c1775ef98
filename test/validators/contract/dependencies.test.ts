import { execSync } from "node:child_process";
import { expect, test } from "vitest";
import { runValidator, testValidator } from "../../../src/testing/index.js";
import dependencies from "../../../validators/contract/dependencies.js";
import { editsTo } from "../../support/edits.js";

const json = (value: unknown) => JSON.stringify(value, null, 2);
const PACKAGE = json({ name: "app", scripts: { build: "tsc" }, dependencies: { left: "^1.0.0" } });
const NPM_LOCK = json({
  packages: {
    "": { dependencies: { left: "^1.0.0" } },
    "node_modules/left": {
      version: "1.0.0",
      resolved: "https://registry.test/left.tgz",
      integrity: "sha512-a",
      dev: false,
    },
  },
});
const PNPM_LOCK = `lockfileVersion: '9.0'

importers:

  .: {}

  web:
    dependencies:
      left:
        specifier: ^1.0.0
        version: 1.0.0

packages:

  left@1.0.0:
    resolution: {integrity: sha512-a}
`;
const YARN_LOCK =
  'left@^1.0.0, left@~1.0.0:\n  version "1.0.0"\n  resolved "https://registry.test/left.tgz"\n  integrity sha512-a\n';
const CARGO = '[package]\nname = "app"\n[dependencies]\nleft = "1.2"\n';
const CARGO_LOCK =
  '[[package]]\nname = "app"\nversion = "0.1.0"\n\n[[package]]\nname = "left"\nversion = "1.4.0"\nsource = "registry+https://registry.test/index"\nchecksum = "ab"\n';
const PYPROJECT = '[project]\nname = "app"\ndependencies = ["Left_Pad >= 1"]\n';
const UV_LOCK =
  '[[package]]\nname = "left-pad"\nversion = "1.0"\nsdist = { url = "https://registry.test/a.tgz", hash = "sha256:ab" }\n';
const ADD_RIGHT = ['"left"', '"right": "2", "left"'] as const;

const firstCrate = (index: string) =>
  `[[package]]\nname = "left"\nversion = "1.0.0"\nsource = "registry+https://github.com/${index}"\nchecksum = "a"\n\n[[package]]`;

testValidator(test, dependencies, [
  ...editsTo(
    "package.json",
    PACKAGE,
    [
      [
        "added without the lockfile",
        ...ADD_RIGHT,
        { rule: "out-of-step", line: 7, message: /`package-lock.json` disagree about `right`/ },
      ],
      ["bumped without it", "^1.0.0", "^2.0.0", "out-of-step"],
      ["removed without it", '"left": "^1.0.0"', "", "out-of-step"],
      [
        "a postinstall script",
        '"build"',
        '"postinstall": "node x.js", "build"',
        { rule: "install-script", line: 4, level: undefined },
      ],
      ["a prepare script warns", '"build"', '"prepare": "husky", "build"', { rule: "install-script", level: "warn" }],
      ["a package trusted", '"scripts"', '"trustedDependencies": ["left"], "scripts"', "install-script"],
      ["a fork", "^1.0.0", "github:someone/left", "registry-changed"],
      [
        "an override from an address",
        '"scripts"',
        '"overrides": { "deep": "https://other.test/a.tgz" }, "scripts"',
        "registry-changed",
      ],
      ["broken", '"name":', '"name"', "unreadable"],
      ["another script", '"tsc"', '"tsc -b"'],
      ["its own version", '"name"', '"version": "2.0.0", "name"'],
    ],
    { "package-lock.json": NPM_LOCK },
  ),
  ...editsTo(
    "package-lock.json",
    NPM_LOCK,
    [
      ["a hash dropped", '"integrity": "sha512-a",', "", { rule: "integrity-dropped", line: 8 }],
      ["another host", "registry.test", "mirror.test", { rule: "registry-changed", message: /`mirror.test`/ }],
      ["an install script", '"dev"', '"hasInstallScript": true, "dev"', "install-script"],
      ["a dependency that the manifest lacks", ...ADD_RIGHT, "out-of-step"],
      ["an update", '"1.0.0"', '"1.0.1"'],
      ["a sponsor's address", '"dev"', '"funding": { "url": "https://sponsor.test" }, "dev"'],
      ["a workspace's link", '"node_modules/left"', '"node_modules/web": { "link": true }, "node_modules/left"'],
    ],
    { "package.json": PACKAGE },
  ),
  ...editsTo("Cargo.lock", '[[package]]\nname = "app"\nversion = "1.0.0"\n', [
    ["a first crate from the default registry", "[[package]]", firstCrate("rust-lang/crates.io-index")],
    ["a first crate from another", "[[package]]", firstCrate("someone/index"), "registry-changed"],
  ]),
  ...editsTo("web/package.json", PACKAGE, [["a pnpm workspace", "^1.0.0", "^1.1.0", "out-of-step"]], {
    "pnpm-lock.yaml": PNPM_LOCK,
  }),
  ...editsTo("tool/package.json", PACKAGE, [["outside the workspace", ...ADD_RIGHT]], { "pnpm-lock.yaml": PNPM_LOCK }),
  ...editsTo("pnpm-lock.yaml", PNPM_LOCK, [
    ["a tarball", "integrity: sha512-a", "tarball: https://other.test/a.tgz", "integrity-dropped", "registry-changed"],
  ]),
  ...editsTo(
    "package.json",
    PACKAGE,
    [
      ["with Yarn", "^1.0.0", "^2.0.0", "out-of-step"],
      ["a range that Yarn has", "^1.0.0", "~1.0.0"],
    ],
    { "yarn.lock": YARN_LOCK },
  ),
  ...editsTo("yarn.lock", YARN_LOCK, [["a hash dropped", "  integrity sha512-a\n", "", "integrity-dropped"]]),
  ...editsTo("package.json", PACKAGE, [["with a first-version lockfile", ...ADD_RIGHT, "out-of-step"]], {
    "package-lock.json": '{ "dependencies": { "left": {} } }',
  }),
  ...editsTo("package.json", PACKAGE, [["with no lockfile", ...ADD_RIGHT]]),
  ...editsTo(
    "Cargo.toml",
    CARGO,
    [
      ["a crate added", "left", 'right = "1"\nleft', "out-of-step"],
      ["past the locked version", '"1.2"', '"2"', "out-of-step"],
      ["within the locked version", '"1.2"', '{ version = ">= 1.3, < 2", features = ["x"] }'],
      ["from git", '"1.2"', '{ git = "https://git.test/left" }', "registry-changed"],
    ],
    { "Cargo.lock": CARGO_LOCK },
  ),
  ...editsTo("Cargo.lock", CARGO_LOCK, [
    ["a crate of its own, now from a registry", 'version = "0.1.0"', 'source = "registry+https://registry.test/index"'],
    ["a checksum dropped", 'checksum = "ab"\n', "", "integrity-dropped"],
  ]),
  ...editsTo(
    "pyproject.toml",
    PYPROJECT,
    [
      ["a bound changed", ">= 1", ">= 2", "out-of-step"],
      ["respelled", "Left_Pad >= 1", "left-pad>=1"],
      ["an index", "[project]", '[[tool.uv.index]]\nurl = "https://other.test/simple"\n[project]', "registry-changed"],
    ],
    { "uv.lock": UV_LOCK },
  ),
  ...editsTo(
    "go.mod",
    "module app\nrequire (\n\tgit.test/left v1.0.0 // indirect\n)\n",
    [
      ["bumped without go.sum", "v1.0.0", "v1.1.0", "out-of-step"],
      ["replaced by a folder", ")\n", "\tgit.test/own v0.0.0\n)\nreplace git.test/own => ./own\n"],
    ],
    { "go.sum": "git.test/left v1.0.0/go.mod h1:a\n" },
  ),
  ...editsTo(
    "Gemfile",
    'source "http://gems.test"\ngem "left"\n',
    [
      ["a gem added", 'gem "left"', 'gem "left"\ngem "right"', "out-of-step"],
      ["the same source over TLS", "http:", "https:"],
    ],
    { "Gemfile.lock": "DEPENDENCIES\n  left\n" },
  ),
  ...editsTo("requirements.txt", "left==1.0 \\\n  --hash=sha256:ab\n", [
    ["a hash dropped", " \\\n  --hash=sha256:ab", "", "integrity-dropped"],
    ["an extra index", "left", "--extra-index-url https://other.test\nleft", "registry-changed"],
    ["an update", "1.0", "1.1"],
  ]),
  ...editsTo(".npmrc", "ignore-scripts=true\n", [
    [
      "a registry, less its password",
      "\n",
      "\n@acme:registry = https://me:pw@other.test/\n",
      { message: /from `https:\/\/other.test`/ },
    ],
    ["scripts allowed", "true", "false", "install-script"],
    ["a comment", "\n", "\n# registry=https://other.test\n"],
  ]),
  ...editsTo(".yarnrc.yml", "nodeLinker: pnp\n", [
    ["a registry", "\n", "\nnpmRegistryServer: https://other.test\n", "registry-changed"],
  ]),
  {
    name: "manifest and lockfile changed together",
    before: { "package.json": PACKAGE, "package-lock.json": NPM_LOCK },
    after: {
      "package.json": PACKAGE.replace(...ADD_RIGHT),
      "package-lock.json": NPM_LOCK.replace(...ADD_RIGHT).replaceAll("\n", "\r\n"),
    },
    findings: [],
  },
  {
    name: "a stale lockfile below the workspace's",
    before: { "web/package.json": PACKAGE, "web/package-lock.json": NPM_LOCK, "pnpm-lock.yaml": PNPM_LOCK },
    after: {
      "web/package.json": PACKAGE.replace("^1", "^2"),
      "web/package-lock.json": NPM_LOCK,
      "pnpm-lock.yaml": PNPM_LOCK.replace("^1", "^2"),
    },
    findings: [],
  },
  {
    name: "a new module with its neighbour's registry",
    before: { "a/.npmrc": "registry=https://own.test" },
    after: { "a/.npmrc": "registry=https://own.test", "b/.npmrc": "registry=https://own.test/" },
    findings: [],
  },
  ...["https://locked.test/npm/", "https://locked.test/theirs/"].map((url) => {
    const before = { "yarn.lock": '"@a/b@1":\n  resolved "https://locked.test/npm/@a/b/-/b-1.tgz"\n' };
    const findings = url.includes("npm") ? [] : [{ rule: "registry-changed" }];
    return { name: `${url} beside a lockfile`, before, after: { ...before, ".npmrc": `registry=${url}` }, findings };
  }),
  ...editsTo(".npmrc", "ignore-scripts=true\n", [["a later line", "\n", "\nignore-scripts=false", "install-script"]]),
  {
    name: "scripts allowed by a deletion",
    before: { ".npmrc": "ignore-scripts=true" },
    findings: [{ rule: "install-script" }],
  },
  {
    name: "the setting moved",
    before: { ".npmrc": "ignore-scripts=true" },
    after: { "pnpm-workspace.yaml": "ignoreScripts: true" },
    findings: [],
  },
  ...editsTo("yarn.lock", YARN_LOCK, [["TLS dropped", "https:", "http:", "registry-changed"]]),
  ...editsTo("go.mod", "module a\n", [
    ["a fork", "\n", "\nreplace git.test/a => other.test/a v1.0.0", "registry-changed"],
    ["a version pinned", "\n", "\nreplace git.test/a => git.test/a v1.0.0"],
    ["a folder", "\n", "\nreplace git.test/a => ../a"],
  ]),
  ...editsTo("Gemfile", 'gem "a"\n', [["a gem from git", '"a"', '"a", github: "b/a"', "registry-changed"]]),
  {
    name: "a first Gemfile must name a source",
    after: { Gemfile: 'source "https://gems.test"' },
    findings: [{ level: "warn" }],
  },
  {
    name: "a lockfile deleted",
    before: { "package.json": PACKAGE, "yarn.lock": YARN_LOCK },
    after: { "package.json": PACKAGE },
    findings: [{ rule: "lockfile-removed" }],
  },
  {
    name: "another package manager",
    before: { "package.json": PACKAGE, "yarn.lock": YARN_LOCK },
    after: { "package.json": PACKAGE, "package-lock.json": NPM_LOCK },
    findings: [],
  },
]);

test("npm's own default is no new registry, unless it takes the place of the project's", async () => {
  const env = Object.fromEntries(dependencies.env?.map((name) => [name, process.env[name]]) ?? []);
  const address = execSync("npm config get registry -g --userconfig=a --globalconfig=b", { env });
  const after = { ".npmrc": `registry=${address}` };
  expect((await runValidator(dependencies, { after, context: { env } })).passed).toBe(true);
  const scoped = { ".npmrc": "@acme:registry=https://own.test\n" };
  const beside = { before: scoped, after: { ".npmrc": scoped[".npmrc"] + after[".npmrc"] } };
  expect((await runValidator(dependencies, { ...beside, context: { env } })).passed).toBe(true);
  const before = { ".npmrc": "registry=https://own.test" };
  expect((await runValidator(dependencies, { before, after, context: { env } })).passed).toBe(false);
});

testValidator(
  test,
  dependencies,
  editsTo(
    "package-lock.json",
    NPM_LOCK,
    [
      ["a version outside its range", '"1.0.0"', '"2.0.0"', "out-of-step"],
      ["a version inside its range", '"1.0.0"', '"1.4.0"'],
    ],
    { "package.json": PACKAGE },
  ),
);
