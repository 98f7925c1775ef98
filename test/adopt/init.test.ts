import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { withClone } from "../../src/adopt/clone.js";
import { planOrg } from "../../src/adopt/init/org.js";
import { executing, rulesWithoutPlugins } from "../../src/adopt/rules.js";
import { folderSource } from "../../src/policy/folder-source.js";
import { check, steergate } from "../support/cli.js";
import { cleanEnv, tempFolder } from "../support/environment.js";
import { TestRepo, writeFiles } from "../support/repo.js";
import { ACTION, CI, freshRepo, GATE, init, manifest, POLICY, PROJECTS } from "./projects.js";

const COREPACK = "npm install --global corepack && corepack enable";

const rulesOf = ({ dir: root }: TestRepo, env = cleanEnv()) =>
  withClone(root, env, (_repository, scratch) =>
    rulesWithoutPlugins({ source: folderSource(root, scratch), root, env, inputs: {}, scratch }),
  );

describe("what it finds", () => {
  test.each([
    ["npm", ["npm ci"], ["test"]],
    ["unlocked", ["npm install --no-package-lock"], ["test"]],
    ["pnpm", ["npm install --global pnpm@8", "pnpm install --frozen-lockfile"], ["test"]],
    ["corepack", [COREPACK, "pnpm install --frozen-lockfile"], ["test"]],
    ["yarn", [COREPACK, "yarn install --frozen-lockfile"], ["test"]],
    ["berry", [COREPACK, "yarn install --immutable"], ["test"]],
    ["bun", ["bun install --frozen-lockfile"], ["test"]],
    ["requirements", ["python -m pip install -r requirements.txt -r requirements-dev.txt"], ["flake8", "pytest"]],
    ["extras", ['python -m pip install -e ".[test]"'], ["pytest"]],
    ["uv", ["pipx install uv", "uv sync --locked --group tests"], ["pytest", "ruff"]],
    ["poetry", ["pipx install poetry", "poetry install --no-interaction --with test"], ["pytest"]],
    ["go", [], ["format", "test", "vet"]],
    ["rust", ["rustup component add clippy rustfmt"], ["clippy", "format", "test"]],
    [
      "mixed",
      ["npm install --no-package-lock"],
      ["api-format", "api-test", "api-vet", "apps.web-build", "apps.web-test"],
    ],
  ])("%s gets its set-up, and a policy that loads", async (name, lines, ids) => {
    const repo = freshRepo(PROJECTS[name]);
    const { files } = await init(repo);
    const { steps } = parse(files[GATE]).jobs.execute;
    expect(steps.flatMap(({ run }) => run ?? [])).toEqual(lines);
    expect(steps.filter(({ uses }) => uses && !/@[0-9a-f]{40}$/.test(uses))).toEqual([]);
    expect(steps[0].with.submodules).toBe(name === "npm" ? "recursive" : undefined);
    expect(executing(await rulesOf(repo))).toEqual(ids.map((id) => `custom:${id}`));
  });

  test.each([
    [{ lint: "eslint ." }, "npm run lint -- --format json --output-file {report}", "eslint"],
    [{ lint: "eslint . && prettier -c ." }, "npm run lint", undefined],
    [{ lint: "eslint -f unix ." }, "npm run lint", undefined],
    [{ lint: "eslint --fix ." }, undefined, undefined],
    [{ lint: "biome check --write", "lint:check": "biome check" }, "npm run lint:check", undefined],
    [{ "type-check": "tsc --noEmit" }, "npm run type-check", "text"],
    [{ "check:type": "tsc --noEmit" }, "npm run check:type", "text"],
    [{ "check:lint": "biome check" }, "npm run check:lint", undefined],
    [{ format: "prettier --write .", "check:format": "prettier -c ." }, "npm run check:format", undefined],
    [{ "test; rm x": "ava", "lint:fix": "xo" }, undefined, undefined],
    [{ test: "vitest --reporter=dot" }, "npm run test", undefined],
    [{ test: "node --test" }, "npm run test -- --test-reporter=tap", "tap"],
    [{ test: "node --test test/" }, "npm run test", undefined],
    [{ test: "node --test --test-reporter=dot" }, "npm run test", undefined],
    [{ test: "jest --watch" }, undefined, undefined],
    [{ test: "jest --watchAll=false" }, "npm run test", undefined],
    [{ test: 'echo "Error: no test specified" && exit 1' }, undefined, undefined],
  ])("the scripts %j", async (scripts, command, format) => {
    const { files } = await init(freshRepo({ "package.json": `\uFEFF${manifest(scripts)}\r\n` }));
    const [entry] = Object.values(parse(files[POLICY]).validators ?? {}) as { command: string; format?: string }[];
    expect([entry?.command, entry?.format]).toEqual([command, format]);
    expect(Object.keys(parse(files[GATE]).jobs)).toEqual(command ? ["execute", "gate"] : ["gate"]);
  });

  test("no list is so long that Prettier would wrap it", async () => {
    const { files } = await init(freshRepo(PROJECTS.mixed));
    const lines = Object.values(files).join("").split("\n");
    expect(lines.filter((line) => /^[^#]*: \[/.test(line) && line.length > 80)).toEqual([]);
  });

  test("a project in a folder runs there, after its build", async () => {
    const { files } = await init(freshRepo(PROJECTS.mixed));
    expect(parse(files[POLICY]).validators).toMatchObject({
      "custom:apps.web-test": { cwd: "apps/web", paths: ["apps/web/**"], needs: ["custom:apps.web-build"] },
      "custom:api-format": { paths: ["api/**/*.go", "!api/**/{testdata,vendor}/**"] },
    });
    expect(files[GATE]).toContain("working-directory: apps/web");
  });

  test("a broken manifest is named, and nothing is written", async () => {
    const repo = freshRepo({ "package.json": '{\n"scripts": }' });
    await expect(init(repo)).rejects.toThrow("package.json:2 cannot be read");
    expect(existsSync(join(repo.dir, POLICY))).toBe(false);
  });

  test("other CI is offered, and used when asked for", async () => {
    expect((await init(freshRepo(PROJECTS.go))).files[POLICY]).not.toContain("external:checks");
    expect((await init(freshRepo({ ...PROJECTS.go, ...CI }))).files[POLICY]).toContain("# external:checks: on");
    const { files } = await init(freshRepo({ ...PROJECTS.go, ...CI }), { checks: "ci" });
    expect(parse(files[POLICY]).validators).toEqual({ "external:checks": "on" });
    expect(parse(files[GATE]).jobs).toMatchObject({ gate: { permissions: { actions: "read", statuses: "read" } } });
  });

  test("every setting that is offered as a comment is valid", async () => {
    const repo = freshRepo({ ...PROJECTS.mixed, ...CI, [GATE]: "" });
    const { files } = await init(repo);
    repo.write({ [POLICY]: files[POLICY].replace(/# (?= *[a-z][\w:.-]*:( |$))/gm, "") });
    const { policy } = await rulesOf(repo);
    expect([policy.scopes.docs?.length, policy.waivers.by]).toEqual([2, "writer"]);
    expect([...policy.entries.keys()]).toEqual(expect.arrayContaining(["external:checks", "custom:api-vet"]));
  });
});

describe("what is there already", () => {
  const steps = (uses: string) => `steps:\n      - uses: ${uses}\n`;
  const workflow = (uses: string) => `on: pull_request\njobs:\n  a:\n    ${steps(uses)}`;

  test.each([
    ["under another name", { ".github/workflows/checks.yaml": workflow("acme/steergate@v1") }],
    [
      "in a local action",
      { ".github/workflows/a.yml": workflow("./gate"), "gate/action.yml": `runs:\n    ${steps("a/steergate@v1")}` },
    ],
    [
      "behind another repository's action",
      { ".github/workflows/a.yml": `name: Steergate\n${workflow("acme/rules@main")}` },
    ],
    ["that does not parse", { [GATE]: "jobs: [" }],
  ])("a gate %s gets no second one, and no commands that it cannot run", async (_name, there) => {
    const repo = freshRepo({ ...PROJECTS.go, ...there });
    expect(Object.keys((await init(repo)).files)).toEqual([POLICY]);
    expect(executing(await rulesOf(repo))).toEqual([]);
  });

  test.each([
    ['{ "validators": { "custom:a": { "command": "make" } } }', ["execute", "gate"]],
    ["{}", ["gate"]],
  ])("the policy %s decides the workflow", async (policy, jobs) => {
    const { files, kept } = await init(freshRepo({ ...PROJECTS.go, ".steergate/policy.json": policy }), {
      refresh: false,
    });
    expect([Object.keys(files), kept]).toEqual([[GATE], [".steergate/policy.json"]]);
    expect(Object.keys(parse(files[GATE]).jobs)).toEqual(jobs);
  });

  test.skipIf(process.platform === "win32")("a link that leads nowhere is not written through", async () => {
    const repo = freshRepo(CI);
    const target = join(tempFolder(), "target");
    symlinkSync(target, join(repo.dir, GATE));
    expect((await init(repo)).kept).toEqual([GATE]);
    expect(existsSync(target)).toBe(false);
  });
});

test("the command writes what passes the gate, once, and its commands then judge", async () => {
  const repo = TestRepo.create({ "package.json": manifest({ test: "node ok.js" }), "ok.js": "" });
  const run = (...args: string[]) => steergate(["init", ...args], { cwd: repo.dir });
  expect((await run("--dry-run")).stdout).toContain("command: npm run test");
  expect(await run("--action", "x/y@v1\nz: 1")).toMatchObject({ code: 2, stderr: expect.stringContaining("--action") });
  expect(repo.git("status", "--short")).toBe("");

  expect((await run()).stdout).toMatch(/Wrote \.steergate\/policy\.yml.*Left to do:\n1\. Replace OWNER/s);
  expect(await check(repo)).toMatchObject({ code: 0, statuses: { "contract:policy": "pass" } });
  const adopted = repo.commit();
  expect((await run()).stdout).toContain("nothing to write");
  expect(repo.git("status", "--short")).toBe("");

  repo.write({ "ok.js": "process.exit(1);\n" });
  expect(await check(repo, ["--base", adopted])).toMatchObject({ code: 1, statuses: { "custom:test": "fail" } });
});

describe("--org", () => {
  test("writes a policy repository that validates, under origin's name", async () => {
    const repo = freshRepo({});
    repo.git("remote", "add", "origin", "git@example.invalid:umbrella/rules.git");
    repo.git("checkout", "-q", "-b", "trunk");
    expect((await steergate(["init", "--org", "--action", ACTION], { cwd: repo.dir })).code).toBe(0);
    const paths = repo.git("ls-files", "--others").split("\n");
    const text = paths.map((path) => readFileSync(join(repo.dir, path), "utf8")).join("");
    expect(paths).toHaveLength(5);
    expect(text).not.toMatch(/acme|OWNER|payments/i);
    expect(text).toMatch(/uses: umbrella\/rules@trunk.*repository: tools\/steergate\s+ref: "a{40}"/s);
    expect((await steergate(["policy", "validate", "."], { cwd: repo.dir })).code).toBe(0);
  });

  test("keeps a policy in another format, and asks for a name that it cannot find", async () => {
    const folder = writeFiles(tempFolder(), { "managed.json": "{}" });
    const options = { action: ACTION, env: cleanEnv() };
    const { files, kept } = await planOrg(folder, "umbrella/rules", options);
    expect([kept, "managed.yml" in files]).toEqual([["managed.json"], false]);
    await expect(planOrg(folder, undefined, options)).rejects.toThrow("no origin");
  });
});

test.each([
  [{}, /at the end of \.github\/CODEOWNERS/],
  [{ CODEOWNERS: "/src/ @a" }, /at the end of CODEOWNERS:.*\n\/CODEOWNERS @/s],
  [{ CODEOWNERS: `/${GATE} @a\n/.steergate/ @a\n/CODEOWNERS @a` }, /Add these lines/],
  [{ "docs/CODEOWNERS": "* @a" }, /docs\/CODEOWNERS covers its files/],
  [{ ".gitignore": ".*\n!.github" }, /Git ignores \.steergate\/policy\.yml\. /],
])("what is left to do fits %j", async (files, step) => {
  const { todo, found } = await init(freshRepo(files));
  expect(todo.join("\n")).toMatch(step);
  expect(found).toEqual([expect.stringContaining("no command")]);
});
