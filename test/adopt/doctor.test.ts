import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { template } from "../../src/adopt/init/templates.js";
import { steergate } from "../support/cli.js";
import { cleanEnv, tempFolder } from "../support/environment.js";
import { READ_TOKEN, STEER_TOKEN } from "../support/github/index.js";
import { settingsOf } from "../support/github/routes/settings.js";
import { TestRepo } from "../support/repo.js";
import { ADMIN_TOKEN, adopted, doctor, hosted, ONE_STEP, OWNER_REVIEW, OWNERS, requires, TWO_JOBS } from "./hosted.js";
import { GATE, POLICY } from "./projects.js";

const healthy = adopted();
const classic = (reviews: boolean) => ({
  required_status_checks: {
    enforcement_level: "everyone",
    contexts: ["Gate"],
    checks: [{ context: "Gate", app_id: 15368 }],
  },
  required_pull_request_reviews: { require_code_owner_reviews: reviews },
});

describe("settings", () => {
  test.each([
    ["as the manual says", {}, "binding", []],
    ["no rules", { rules: [] }, "advisory", ["problem required-check", "problem owner-review"]],
    ["the job's key is required", { rules: [requires("gate"), OWNER_REVIEW] }, "advisory", ["problem required-check"]],
    ["from any source", { rules: [requires("Gate", {}), OWNER_REVIEW] }, "binding", ["warning required-check"]],
    ["classic protection", { rules: [], classic: classic(true) }, "binding", []],
    ["classic, with no review", { rules: [], classic: classic(false) }, "advisory", ["problem owner-review"]],
    [
      "an unknown owner",
      { codeOwnersErrors: [{ line: 2, kind: "Unknown owner" }] },
      "advisory",
      ["problem codeowners"],
    ],
    ["an error elsewhere", { codeOwnersErrors: [{ line: 9, kind: "Unknown owner" }] }, "binding", []],
    ["no secret", { secrets: [] }, "binding", ["problem steer-token"]],
    ["the org's secret", { secrets: [], orgSecrets: ["STEER_TOKEN"] }, "binding", []],
    ["Copilot waits", { copilotNeedsApproval: true }, "binding", ["warning copilot-approval"]],
  ])("%s", async (_name, changes, gate, remarks) => {
    const { settings, doctor } = await hosted(healthy);
    Object.assign(settings, changes);
    const found = await doctor();
    expect(found).toMatchObject({ gate, remarks });
    expect(found.checks.filter(({ status, fix }) => status !== "ok" && !fix)).toEqual([]);
  });

  test("what a token cannot see is unknown", async () => {
    const { settings, env, doctor } = await hosted(healthy);
    Object.assign(settings, { rules: [], classic: classic(true) });
    env.GH_TOKEN = READ_TOKEN;
    expect(await doctor()).toMatchObject({
      gate: "unknown",
      remarks: ["unknown owner-review", "unknown steer-token", "unknown copilot-approval"],
    });
  });

  test.each([
    ["Upgrade to GitHub Pro or make this repository public to enable this feature.", "advisory"],
    ["Resource not accessible", "unknown"],
  ])("rules that answer %j", async (message, gate) => {
    const { hub, doctor } = await hosted(healthy);
    hub.fail({ route: "/rules/", status: 403, message });
    expect((await doctor()).gate).toBe(gate);
  });

  test("a required job that only needs the gate is not taken for it", async () => {
    const { settings, doctor } = await hosted(adopted({ [GATE]: `${ONE_STEP}  done: { needs: gate, steps: [] }\n` }));
    settings.rules = [requires("done"), OWNER_REVIEW];
    expect(await doctor()).toMatchObject({ gate: "unknown", remarks: ["unknown required-check"] });
  });

  test("a merge queue needs its event", async () => {
    const { settings, doctor } = await hosted(adopted({ [GATE]: ONE_STEP.replace("  merge_group:\n", "") }));
    expect((await doctor()).remarks).toEqual([]);
    settings.rules.push({ type: "merge_queue" });
    expect((await doctor()).remarks).toEqual(["problem merge-group"]);
  });

  test("a later line of CODEOWNERS takes the owner away", async () => {
    const found = await (await hosted(adopted({ [OWNERS]: "* @acme/ci\n*.yml\n" }))).doctor();
    expect([found.gate, found.text]).toEqual(["advisory", expect.stringContaining(`no owner to ${GATE},`)]);
  });

  test("a ruleset workflow binds only if it is seen to run the gate", async () => {
    const { hub, settings, doctor } = await hosted(TestRepo.create());
    const path = ".github/workflows/ruleset.yml";
    settings.rules = [
      { type: "workflows", parameters: { workflows: [{ repository_id: 7, path, ref: "refs/heads/main" }] } },
    ];
    expect((await doctor()).gate).toBe("unknown");
    settings.siblings = [{ id: 7, full_name: "acme/ci-policy" }];
    const { files } = settingsOf(hub.addRepository("acme/ci-policy"));
    files[path] = template(`org-policy/${path}`);
    files["action.yml"] = "runs: { using: composite, steps: [{ run: make }] }";
    expect((await doctor()).gate).toBe("advisory");
    files["action.yml"] = template("org-policy/action.yml");
    expect(await doctor()).toMatchObject({
      gate: "binding",
      remarks: ["warning codeowners", "unknown org-policy", "warning steer-token"],
    });
  });
});

test.each([
  ["a writer's", { login: "writer" }, ["unknown agent-account"]],
  ["a triager's", { login: "triager" }, ["problem steer-token"]],
  ["an App's", { login: "helper[bot]" }, ["warning steer-token"]],
  ["expired", undefined, ["problem steer-token"]],
])("a steer token that is %s", async (_name, account, remarks) => {
  const { hub, env, doctor } = await hosted(healthy);
  env.STEER_TOKEN = "another-token-0123456789";
  if (account) hub.tokens.set(env.STEER_TOKEN, { ...account, permissions: {} });
  expect((await doctor()).remarks).toEqual(remarks);
  expect(hub.requests.filter(({ route }) => !route.startsWith("GET"))).toEqual([]);
});

test("an org policy must be readable from here and from the job", async () => {
  const naming = (more: string) =>
    adopted({ [GATE]: `${ONE_STEP}          org-policy: \${{ github.repository_owner }}/rules\n${more}` });
  const { hub, settings, env, doctor: withoutToken } = await hosted(naming(""));
  expect((await withoutToken()).remarks).toEqual(["problem org-policy", "unknown labels"]);

  const rules = Object.assign(hub.addRepository("acme/rules"), {
    gitFolder: TestRepo.create({ "policy.yml": "{}" }).dir,
  });
  // The person's own git credentials.
  const header = `Authorization: basic ${btoa(`x:${ADMIN_TOKEN}`)}`;
  Object.assign(env, { GIT_CONFIG_COUNT: "1", GIT_CONFIG_KEY_0: "http.extraheader", GIT_CONFIG_VALUE_0: header });
  expect((await withoutToken()).text).toContain("acme/rules is private");

  const repo = naming("          org-policy-token: ${{ secrets.READER }}\n");
  settings.secrets.push("READER");
  expect((await doctor(repo, env)).remarks).toEqual(["unknown org-policy"]);
  expect((await doctor(repo, { ...env, ORG_POLICY_TOKEN: READ_TOKEN })).remarks).toEqual([]);
  hub.grant(READ_TOKEN, { contents: undefined });
  expect((await doctor(repo, { ...env, ORG_POLICY_TOKEN: READ_TOKEN })).remarks).toEqual(["problem org-policy"]);
  rules.private = false;
  expect((await withoutToken()).remarks).toEqual([]);
});

test("labels and entries that name nothing are found", async () => {
  const { hub, doctor } = await hosted(
    adopted({ [POLICY]: "scopes: { web: [web] }\nvalidators: { boundary:sise: on }" }),
  );
  for (const name of ["Validator: Boundary:Size", "validator:boundary:secret", "agent:claud", "bug"])
    hub.labels.set(name, { color: "ededed" });
  const { remarks, text } = await doctor();
  expect(remarks).toEqual(["problem policy", "problem labels", "warning labels", "warning labels"]);
  expect(text).toMatch(/boundary:secret" names no validator.*boundary:secrets.*lacks scope:web/s);
});

describe("with no token", () => {
  test("nothing on GitHub counts as fine, and the files are still examined", async () => {
    const remarks = ["required-check", "codeowners", "owner-review", "steer-token", "copilot-approval", "labels"];
    expect(await doctor(healthy)).toMatchObject({ gate: "unknown", remarks: remarks.map((id) => `unknown ${id}`) });
    const policy = "validators: { custom:unit: { command: make } }";
    expect((await doctor(adopted({ [POLICY]: policy }))).remarks).toContain("problem token-beside-code");
  });

  test("files that are not merged bind nothing, and their plugins do not run unasked", async () => {
    const trace = join(tempFolder(), "ran");
    const plugin = `import fs from "node:fs";\nfs.writeFileSync(${JSON.stringify(trace)}, "");\nexport default { name: "a", version: "1.0.0" };`;
    const repo = TestRepo.create().write({ [GATE]: TWO_JOBS, ".steergate/plugins/a.mjs": plugin });
    expect(await doctor(repo)).toMatchObject({
      gate: "advisory",
      from: "worktree",
      remarks: expect.arrayContaining(["problem merged", "unknown policy"]),
    });
    expect(existsSync(trace)).toBe(false);
    expect((await doctor(repo, {}, { policyFrom: "worktree" })).remarks).not.toContain("unknown policy");
    expect(existsSync(trace)).toBe(true);
  });

  test("a plugin that cannot start, and options that are refused, are problems", async () => {
    const policy = "validators: { boundary:size: { options: { maxFileByte: 1 } } }";
    const { remarks, text } = await doctor(
      adopted({ [POLICY]: policy, ".steergate/plugins/a.mjs": "export default {" }),
    );
    expect(remarks.filter((remark) => remark === "problem policy")).toHaveLength(2);
    expect(text).toMatch(/a\.mjs.*maxFileByte/s);
  });

  test("a workflow that does not parse is named", async () => {
    const { text } = await doctor(adopted({ [GATE]: ONE_STEP.replace("  gate:", "\tgate:") }));
    expect(text).toMatch(/^\.github\/workflows\/steergate.yml:\d+ is not valid YAML: Tabs/);
  });

  test("an edit to a merged gate is pointed out, and the base is examined", async () => {
    const found = await doctor(adopted().write({ [GATE]: "" }));
    expect([found.from, found.remarks[0]]).toEqual(["base", "warning merged"]);
  });
});

test("the command's exit code follows what it found, and its output obeys no label", async () => {
  const { hub, env } = await hosted(healthy);
  const run = (args: string[], more = {}) =>
    steergate(["doctor", ...args], { cwd: healthy.dir, env: cleanEnv({ ...env, ...more }) });
  const fine = await run(["--format", "json"], { STEER_TOKEN });
  expect([fine.code, JSON.parse(fine.stdout).gate]).toEqual([0, "binding"]);
  expect((await run([], { GH_TOKEN: "" })).code).toBe(2);
  hub.labels.set(`validator:##[error]${ADMIN_TOKEN}`, { color: "ededed" });
  const { code, stdout } = await run([]);
  expect([code, stdout]).toEqual([1, expect.stringMatching(/names no validator.*fix: Rename.*BINDING/s)]);
  expect(stdout).not.toMatch(/##\[|admin-token/);
});
