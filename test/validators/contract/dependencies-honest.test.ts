import { test } from "vitest";
import { testValidator } from "../../../src/testing/index.js";
import dependencies from "../../../validators/contract/dependencies.js";

const NPM = "https://public.test";
const yarn = (registry) => `left@1:\n  resolved "${registry}/left/-/left-1.tgz"\n`;
const npm = (spec) => JSON.stringify({ dependencies: { left: spec } });
const go = (line) => `module app\nrequire git.test/bob/right v1.0.0\n${line}\n`;
const index = (more) => `[[tool.uv.index]]\nname = "trial"\nurl = "https://trial.test"\nexplicit = true\n${more}`;
const uv = (spec) => `[project]\nname = "app"\ndependencies = ["left${spec}"]\n`;
const UV_LOCK = {
  "uv.lock":
    '[[package]]\nname = "app"\n[package.metadata]\nrequires-dist = [{ name = "left", specifier = ">=2,<3" }]\n[[package]]\nname = "left"\n',
};
const GEM_LOCK = { "Gemfile.lock": "GEM\n  specs:\n    deep (1.0)\n    left (2.1)\n\nDEPENDENCIES\n  left (>= 2)\n" };
const wheel = (folders, release) => `https://cdn.test/${folders}${release}-py3-none-any.whl\n`;
const hashed = (digit) => `packages/${digit}0/${digit}1/${digit.repeat(60)}/`;
const OWN = "@acme:registry=https://own.test\n";

/** A path, its text before and after, and the files beside it. */
const HONEST = [
  ["yarn.lock", yarn(NPM), yarn(NPM) + yarn("https://own.test"), { ".npmrc": OWN }],
  ["yarn.lock", yarn("git+ssh://git@github.com"), yarn("https://codeload.github.com")],
  ["Gemfile.lock", "GIT\n  remote: git://git.test/a\n", "GIT\n  remote: https://git.test/a\n"],
  [".npmrc", "registry=http://own.test/a", "registry=https://own.test:443/a/"],
  [".yarnrc.yml", "a: 1", "npmRegistryServer: https://own.test", { ".npmrc": "registry=https://own.test" }],
  [
    "Gemfile",
    "source :rubygems",
    'source "https://gems.test"',
    { "Gemfile.lock": "GEM\n  remote: http://gems.test/\n" },
  ],
  ["Gemfile", 'source "http://www.gems.test"', 'source "https://gems.test"'],
  ["pyproject.toml", "", index("")],
  ["composer.json", '{"require": {"a/b": "^1"}}', '{"require": {"a/b": "dev-fix/cache"}}'],
  ["package.json", npm("ann/left#v1"), npm("git+https://github.com/ann/left.git#v2")],
  ["package.json", npm("git@git.test:ann/left.git"), npm("git+ssh://git@git.test/ann/left")],
  ["package.json", npm("https://cdn.test/left/left-1.0.tgz"), npm("https://cdn.test/left/left-1.1.tgz")],
  ["Gemfile", 'gem "a", git: "git://github.com/b/a.git"', 'gem "a", github: "b/a"'],
  ["requirements.txt", "a @ git+https://github.com/b/a@v1", "a[x] @ https://github.com/b/a/archive/v2.zip"],
  ["go.mod", go(""), go("replace git.test/ann/left-v1 => git.test/ann/left v1.8.1")],
  ["go.mod", go(""), go("replace git.test/Ann/left => git.test/ann/left/v2 v2.0.0")],
  ["go.mod", go(""), go("replace git.test/ann/right => git.test/bob/right v1.0.0")],
  ["Gemfile", 'gem "left"', 'gem "left", ">= 2"', GEM_LOCK],
  ["Gemfile", 'gem "left", ">=2"', 'gem "left", ">= 2"', GEM_LOCK],
  ["Gemfile", "", 'gem "left", ">= 2"', GEM_LOCK],
  ["Gemfile", 'gem "left", ">= 2"\ngem "deep"', 'gem "left", ">= 2"', GEM_LOCK],
  ["Gemfile", "", 'gem "a" if ENV["A"]\nif old?\n  gem "b"\nend', GEM_LOCK],
  ["Gemfile", 'git "https://github.com/b/a.git" do\n  gem "a"\nend', 'gem "a", github: "b/a"'],
  ["requirements.txt", "-e git+https://git.test/b/a#egg=a", "a @ git+https://git.test/b/a"],
  ["a/package.json", "{}", npm("ann/left"), { "b/package.json": npm("ann/left") }],
  ["nuget.config", "<config />", '<config><add key="defaultPushSource" value="https://own.test" /></config>'],
  ["go.mod", go("replace a.test/a/b => b.test/c/b v1.0.0"), go("replace a.test/a/b => b.test/c/b/v2 v2.0.0")],
  ["pyproject.toml", uv(">=1"), uv(" >= 2, < 3"), UV_LOCK],
  ["requirements.txt", wheel("", "left-1.0"), wheel("", "left-1.1")],
  ["requirements.txt", wheel(hashed("a"), "left-1.0"), wheel(hashed("b"), "left-1.1")],
  ["Gemfile", "", '=begin\nsource "https://gems.test"\ngem "a", github: "b/a"\n=end\n'],
  ["Gemfile", 'gem "left"', 'gem "left"\r\n=begin later\r\ngem "a"\r\n=end\r\n__END__\r\ngem "b"', GEM_LOCK],
];
const REPOINTED = [
  ["yarn.lock", yarn(NPM), yarn("http://public.test")],
  ["yarn.lock", yarn(NPM), yarn(`${NPM}.other.test`)],
  ["yarn.lock", yarn("https://own.test"), yarn(NPM)],
  [".npmrc", "registry=https://own.test", `registry=${NPM}`],
  [".npmrc", OWN, `@acme:registry=${NPM}`],
  [".npmrc", `registry=${NPM}\n${OWN}`, `registry=${NPM}\n@acme:registry=${NPM}`],
  [".npmrc", "", `registry=${NPM}@other.test`],
  ["requirements.txt", "-i https://own.test", "-i https://own.test\n--extra-index-url https://public.test"],
  ["pyproject.toml", index(""), index('[tool.uv.sources]\nleft = { index = "trial" }')],
  ["package.json", npm("ann/left"), npm("bob/left")],
  ["package.json", npm("https://git.test/ann/left"), npm("http://git.test/ann/left")],
  ["go.mod", go(""), go("replace git.test/ann/left => git.test/bob/left v1.0.0")],
  ["requirements.txt", wheel("", "left-1.0"), wheel("", "right-1.0")],
  ["requirements.txt", wheel("ann1.0/", "left-1.0"), wheel("ann1.1/", "left-1.0")],
  ["requirements.txt", wheel(`${"a".repeat(32)}/`, "left-1.0"), wheel(`${"b".repeat(32)}/`, "left-1.0")],
  ["Gemfile", '=begin\nsource "https://gems.test"\n=end', '=begin\n=end\nsource "https://gems.test"'],
];
const APART = [
  ["Gemfile", "", 'if old?\n  gem "a"\nend\ngem "b"', GEM_LOCK],
  ["Gemfile", 'gem "left", ">= 2"', 'gem "left", ">= 3"', GEM_LOCK],
  ["Gemfile", 'gem "left", ">= 2"', 'gem "left", ">= 2"\ngem "deep"', GEM_LOCK],
  ["Gemfile", 'gem "left", ">= 2"', "", GEM_LOCK],
  ["pyproject.toml", uv(">=2,<3"), uv(">=2"), UV_LOCK],
];

const cases = (rows, ...findings) =>
  rows.map(([path, before, after, beside]) => ({
    name: `${path}: ${before} to ${after}`,
    before: { ...beside, [path]: before },
    after: { ...beside, [path]: after },
    findings,
  }));

testValidator(test, dependencies, [
  ...cases(HONEST),
  ...cases(REPOINTED, { rule: "registry-changed", level: undefined }),
  ...cases(APART, { rule: "out-of-step" }),
  {
    name: "sources moved out of a file that is deleted",
    before: { "requirements.txt": "-i https://own.test\na @ git+https://git.test/b/a", "pyproject.toml": "" },
    after: { "pyproject.toml": `${uv(" @ git+https://git.test/b/a")}[[tool.uv.index]]\nurl = "https://own.test"` },
    findings: [],
  },
  {
    name: "a gem moved to the gemspec",
    before: { ...GEM_LOCK, Gemfile: 'gemspec\ngem "left", ">= 2"', "a.gemspec": "" },
    after: { ...GEM_LOCK, Gemfile: "gemspec", "a.gemspec": 's.add_development_dependency "left", ">= 2"' },
    findings: [],
  },
  {
    name: "a git dependency moved to another package",
    before: { "a/package.json": npm("ann/left"), "b/package.json": "{}" },
    after: { "a/package.json": "{}", "b/package.json": npm("ann/left") },
    findings: [],
  },
]);
