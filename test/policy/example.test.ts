import { execFileSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { Scenario } from "../support/action.js";
import { steergate } from "../support/cli.js";
import { tempFolder } from "../support/environment.js";
import { READ_TOKEN, startGitHub } from "../support/github/index.js";
import { TestRepo } from "../support/repo.js";

const EXAMPLE = resolve("examples/org-policy");
const read = (path: string) => parse(readFileSync(join(EXAMPLE, path), "utf8"));
const inputsOf = (route: string) => read(`routes/${route}.yml`).jobs.gate.steps.at(-1).with;

/** A repository that tries to switch the org's checks off, with a pull request that breaks one. */
async function scenario() {
  const hub = await startGitHub();
  hub.properties = { tier: "critical" };
  const policy = TestRepo.create();
  policy.git("checkout", "-q", "main");
  cpSync(EXAMPLE, policy.dir, { recursive: true });
  const commit = policy.commit();
  const org = Object.assign(hub.addRepository("acme/ci-policy"), { gitFolder: policy.dir });
  const pull = new Scenario(hub, {
    base: { ".steergate/policy.yml": "validators: { acme:licence: off, regression:suppressions: off }" },
    change: { "src/a.ts": `// SPDX-License-Identifier: ${"GPL"}-3.0\n// @ts-${"ignore"}\nexport const a = 1;\n` },
  });
  return { org, commit, pull };
}

function expectObeyed({ code, report, summary }: Awaited<ReturnType<Scenario["run"]>>) {
  expect(report.errors).toEqual([]);
  expect(report.results.filter(({ status }) => status !== "pass" && status !== "skipped")).toMatchObject([
    { id: "acme:licence", status: "warn", wouldBe: "fail", managed: true },
    { id: "regression:suppressions", status: "review", managed: true },
  ]);
  expect(code).toBe(1);
  expect(summary).toContain("Acme platform team");
  expect(summary).toContain("To ask for an exception");
}

test("a public policy repository", async () => {
  const { org, commit, pull } = await scenario();
  org.private = false;
  const run = await pull.run({ inputs: inputsOf("public") });
  expectObeyed(run);
  expect(run.report.policy?.org).toEqual({ source: "acme/ci-policy", commit });
});

test("a private one, which is an error without its token", async () => {
  const { pull } = await scenario();
  const inputs = inputsOf("private");
  expect(inputs["org-policy-token"]).toMatch(/secrets\./);
  expectObeyed(await pull.run({ inputs: { ...inputs, "org-policy-token": READ_TOKEN } }));
  const refused = await pull.run({ inputs: { ...inputs, "org-policy-token": "expired" } });
  expect([refused.code, refused.report.errors[0]?.code]).toEqual([2, "unreadable-policy"]);
});

test("the composite action's own folder, with a read-only token and no secret", async () => {
  const { org, pull } = await scenario();
  org.gitFolder = undefined;
  const [locate, gate] = read("action.yml").runs.steps;
  const output = join(tempFolder(), "output");
  execFileSync("sh", ["-c", locate.run], { env: { GITHUB_ACTION_PATH: EXAMPLE, GITHUB_OUTPUT: output } });
  const [name, folder] = readFileSync(output, "utf8").trim().split("=");
  expect(gate.with["org-policy"]).toBe(`\${{ steps.${locate.id}.outputs.${name} }}`);
  const env = { GITHUB_WORKFLOW_REF: "acme/ci-policy/.github/workflows/ruleset.yml@refs/heads/main" };
  expectObeyed(await pull.run({ inputs: { "org-policy": folder, token: READ_TOKEN }, env }));
});

test("the example validates", async () => {
  const { code, stdout, stderr } = await steergate(["policy", "validate", EXAMPLE]);
  expect([code, stderr]).toEqual([0, ""]);
  expect(stdout).toContain("2 rollout rules");
});
