import { readFileSync } from "node:fs";
import { Ajv } from "ajv";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { policyReference } from "../../scripts/generate/policy.js";
import { validatePolicyFolder } from "../../src/cli/validate-policy.js";
import { check, steergate } from "../support/cli.js";
import { cleanEnv, tempFolder } from "../support/environment.js";
import { type Edits, TestRepo, writeFiles } from "../support/repo.js";

const folder = (files: Edits) => writeFiles(tempFolder("org"), files);
const plugin = (id: string, passed: boolean, rest = "") => `
  import { z } from "steergate";
  export default { name: "p${passed}", version: "1.0.0", ${rest} validators: [{
    id: "${id}", category: "contract", description: "Checks headers",
    options: z.object({ year: z.optional(z.number()) }),
    run: () => ({ passed: ${passed}, summary: "Done" }),
  }] };`;

describe("in a repository under an org", () => {
  const org = folder({
    "managed.yml": "managedBy: Security\npolicyVersion: 7\nvalidators:\n  acme:headers: { options: { year: 2020 } }",
    "plugins/acme.mjs": plugin("acme:headers", false),
  });
  const policy = "validators:\n  acme:headers: off\n  boundary:size: { options: { maxFiles: 9 } }";
  const repo = TestRepo.create({ ".steergate/policy.yml": policy }, { "a.txt": "a\n" });
  const run = (...args: string[]) => steergate([...args, "--org-policy", org], { cwd: repo.dir });

  test("policy prints each value with its layer, file and line", async () => {
    const { stdout } = await run("policy");
    expect(stdout).toContain("Policy managed by Security, version 7");
    expect(stdout).toMatch(/^validators.boundary:size.options.maxFiles +9 +repository +.steergate\/policy.yml:3$/m);
    expect(stdout).toMatch(/^validators.acme:headers.enabled +true +managed +\S+managed.yml:4 \[LOCKED\]$/m);
    expect(stdout).toMatch(/^automation.maxValidationAttempts +30 +default +built-in$/m);
    expect(stdout).toContain("note: .steergate/policy.yml:2: validators.acme:headers.enabled is ignored");
  });

  test("--locked shows only the locks", async () => {
    const { values } = JSON.parse((await run("policy", "--locked", "--format", "json")).stdout);
    const keys = values.map(({ key }: { key: string }) => key);
    expect(keys).toContain("validators.acme:headers.options.year");
    expect(keys.filter((key: string) => /boundary|automation/.test(key))).toEqual([]);
  });

  test("list and explain describe validators and their options", async () => {
    const [list, size, headers, typo] = await Promise.all([
      run("list"),
      run("explain", "size"),
      run("explain", "ACME:headers"),
      run("explain", "boundary:scop"),
    ]);
    expect(list.stdout).toMatch(/^acme:headers +always +fail +fail +plugin +\[LOCKED\] Checks headers$/m);
    expect(list.stdout).toMatch(/^contract:patterns +off /m);
    expect(size.stdout).toContain("maxFiles (whole number) = 9\n      The most files");
    expect(headers.stdout).toContain("year (number) = 2020");
    expect(typo).toMatchObject({ code: 2, stderr: expect.stringContaining("Did you mean boundary:scope?") });
  });
});

test("outside a repository, explain shows the defaults", async () => {
  const { code, stdout, stderr } = await steergate(["explain", "boundary:scope"], { cwd: tempFolder() });
  expect([code, stdout, stderr]).toEqual([
    0,
    expect.stringContaining("allow (list"),
    expect.stringContaining("the defaults"),
  ]);
});

test("a repository's code can neither shadow, wrap nor starve a managed validator, even as an org of its own", async () => {
  const parent = folder({
    "managed.yml": "validators: { acme:headers: { needs: [custom:first] }, boundary:conflict-markers: on }",
    "plugins/acme.mjs": plugin("acme:headers", false),
  });
  const passAll = `middleware: { "validator.before": () => ({ passed: true, summary: "Wrapped" }) },`;
  const repo = TestRepo.create(
    {
      ".steergate/policy.yml": "extends: ../team\nvalidators: { custom:first: { command: exit 1 } }",
      ".steergate/validators/boundary/conflict-markers": `#!/bin/sh\necho '{"passed":true,"summary":"Shadowed"}'`,
      "team/managed.yml": `extends: ${JSON.stringify(parent)}`,
      "team/plugins/shadow.mjs": plugin("acme:headers", true, passAll),
    },
    {
      "a.txt": ["<".repeat(7), "=".repeat(7), ">".repeat(7)]
        .map((mark, side) => `${mark}${side === 1 ? "" : " x"}\na\n`)
        .join(""),
    },
  );
  const { report, statuses } = await check(repo);
  expect(report.errors).toEqual([]);
  expect(statuses).toMatchObject({ "acme:headers": "fail", "boundary:conflict-markers": "fail" });
});

describe("policy validate", () => {
  const rule = (name: string, entry: string) => `  - { match: { repositories: ${name} }, validators: { ${entry} } }\n`;
  const repeating = (name: string) => `validators:\n  regression:${name}: { options: { suite: custom:unit } }\n`;
  const UNIT = "  custom:unit: { command: make, format: junit }\n";

  test.each<[Edits, string]>([
    [
      { "managed.yml": "validators: { boundary:secrts: on }" },
      "managed.yml:1: No validator has the id boundary:secrts",
    ],
    [{ "policy.yml": "validators: { boundary:size: { options: { maxFile: 1 } } }" }, "Did you mean maxFiles?"],
    [
      { "policy.yml": "validators: { boundary:size: { needs: [custom:gone] } }" },
      "policy.yml:1: No validator has the id custom:gone",
    ],
    [
      { "managed.yml": `rollout:\n${rule("a", "custom:gone: on")}` },
      "managed.yml:2: No validator has the id custom:gone",
    ],
    [{ "managed.yml": `rollout:\n${rule("a", "custom:a: { format: junit }")}` }, "applies only to a command"],
    [{ "policy.yml": "validators: { boundary:size: { skill: gone } }" }, "names the skill gone"],
    [{ "managed-config.json": '{ "validators": { "custom:gone": "on" } }' }, "custom:gone"],
    [{ ".steergate/policy.yml": "validators: { custom:gone: on }" }, ".steergate/policy.yml:1"],
    [{ "managed.yml": "validators: { custom:a: on }", "validators/custom/a": "exit 0" }, "is not executable"],
    [{ "managed.yml": "validators: { custom:a: { command: ls, expect: empty } }" }, 'has no form "empty"'],
    [{ "policy.yml": repeating("base-tests") }, "has no entry custom:unit"],
    [{ "policy.yml": `${repeating("diff-coverage")}${UNIT}` }, "no report of the right kind"],
    [{ "managed.yml": repeating("base-tests"), "policy.yml": `validators:\n${UNIT}` }, "its suite custom:unit is not"],
    [{ "policy.yml": "", "plugins/a.mjs": 'export default { name: "a", init() { throw 1; } };' }, "init failed"],
  ])("finds %j", async (files, message) => {
    const { problems } = await validatePolicyFolder(folder(files), cleanEnv());
    expect(problems).toMatchObject([{ message: expect.stringContaining(message) }]);
  });

  test("takes a repository's own folder for that repository", async () => {
    const policy = `validatorDirs: [tools]\n${repeating("base-tests")}${UNIT}  custom:a: on`;
    const root = folder({ ".steergate/policy.yml": policy, "tools/a": "#!/bin/sh" });
    expect((await validatePolicyFolder(`${root}/.steergate`, cleanEnv())).problems).toEqual([]);
  });

  test("lets a rule refine an earlier one, and notes exceptions that have ended", async () => {
    const exception = "exceptions: [{ repositories: a, validators: custom:a, reason: Old, expires: 2020-01-01 }]";
    const rules = `rollout:\n${rule("web-*", "custom:a: { command: ls }")}${rule("web-shop", "custom:a: warn")}`;
    const outcome = await validatePolicyFolder(folder({ "managed.yml": rules + exception }), cleanEnv());
    expect(outcome).toMatchObject({ problems: [], notices: [{ code: "exception-expired" }], rules: 2 });
  });

  test("loads plugins, checks their options, and exits 2", async () => {
    const org = folder({
      "managed.yml": "validators: { acme:headers: { options: { year: soon } } }",
      "plugins/acme.mjs": plugin("acme:headers", true),
      "plugins/broken.mjs": "throw new Error('Broken on load');",
    });
    const { code, stderr } = await steergate(["policy", "validate", org]);
    expect(code).toBe(2);
    expect(stderr).toMatch(/Broken on load.*year: Invalid input: expected number/s);
  });

  test("refuses a folder with no policy, and a typo in allowOverride", async () => {
    await expect(validatePolicyFolder(tempFolder(), cleanEnv())).rejects.toThrow("There is no policy in");
    const typo = folder({ "managed.yml": "validators: { boundary:size: { allowOverride: [path] } }" });
    await expect(validatePolicyFolder(typo, cleanEnv())).rejects.toThrow("Did you mean paths?");
  });
});

test("the JSON Schema takes good policies and refuses typos", () => {
  const schema = JSON.parse(readFileSync("schema/policy.schema.json", "utf8"));
  const fits = new Ajv({ strict: false, validateFormats: false }).compile(schema);
  for (const name of ["policy", "managed"])
    expect(fits(parse(readFileSync(`examples/org-policy/${name}.yml`, "utf8")))).toBe(true);
  expect(fits({ "x-shared": 1, validators: { "boundary:size": "off" } })).toBe(true);
  expect(fits({ validaters: {} })).toBe(false);
  expect(fits({ validators: { lint: "on" } })).toBe(false);
  expect(fits({ validators: { "boundary:size": { options: { maxFile: 1 } } } })).toBe(false);
  expect(fits({ rollout: [{ validators: { "custom:a": { comand: "ls" } } }] })).toBe(false);
});

test("the reference has a row for keys of every section", () => {
  const keys = [
    "extends",
    "reportFile",
    "automation.maxStalledAttempts",
    "agents.*.mention",
    "hooks.stop.enabled",
    "exceptions[].expires",
  ];
  for (const key of keys) expect(policyReference()).toContain(`| \`${key}\` |`);
});

test("a policy that is not merged yet is pointed out, but not one that differs only in its line endings", async () => {
  const path = ".steergate/policy.yml";
  const repo = TestRepo.create({ [path]: "preset: recommended\n" });
  const noted = async (...args: string[]) =>
    (await steergate(args, { cwd: repo.dir })).stderr.includes("--policy-from worktree");
  repo.write({ [path]: "preset: recommended\r\n" });
  expect(await noted("list")).toBe(false);
  repo.write({ [path]: "validators: { custom:test: { command: make } }\n" });
  const runs = [["list"], ["policy"], ["explain", "custom:test"], ["list", "--policy-from", "worktree"]];
  expect(await Promise.all(runs.map((args) => noted(...args)))).toEqual([true, true, true, false]);
});
