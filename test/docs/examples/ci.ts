import { readdirSync, readFileSync } from "node:fs";
import { expect } from "vitest";
import { parse } from "yaml";
import { adopted, hosted, OWNERS } from "../../adopt/hosted.js";
import { Scenario } from "../../support/action.js";
import { tempFolder } from "../../support/environment.js";
import { POLICY, policyOf } from "../../support/gate.js";
import { startGitHub } from "../../support/github/index.js";
import type { Block } from "../markdown.js";

/** `npm run test:runner` runs that file under act. */
export function workflow({ text }: Block) {
  expect(text).toBe(readFileSync("examples/workflows/one-step.yml", "utf8"));
}

/** Only GitHub can run actions/cache. The gate's step must keep its results in the folder that those steps carry. */
export async function cacheSteps({ text }: Block) {
  const [restore, gate, save] = parse(text);
  expect(restore.with).toMatchObject(save.with);
  const base = { [POLICY]: policyOf({ "custom:unit": { command: "exit 0", inputs: ["src/**"] } }) };
  const HOME = tempFolder("home");
  await new Scenario(await startGitHub(), { base }).run({ inputs: gate.with, env: { HOME } });
  expect(readdirSync(save.with.path.replace("~", HOME))).not.toEqual([]);
}

export async function needsJob({ text }: Block) {
  const { needs, steps } = parse(text).gate;
  const job = new Scenario(await startGitHub(), { base: { [POLICY]: policyOf({ "external:checks": "on" }) } });
  const statusAfter = async (result: string) => {
    const context = JSON.stringify(Object.fromEntries(needs.map((name) => [name, { result, outputs: {} }])));
    const env = Object.entries<string>(steps.at(-1).env).map(([name, value]) => [
      name,
      value.replace("${{ toJSON(needs) }}", context),
    ]);
    return (await job.run({ env: Object.fromEntries(env) })).statuses["external:checks"];
  };
  expect([await statusAfter("success"), await statusAfter("failure")]).toEqual(["pass", "fail"]);
}

/** pre-commit installs a hook's packages from the registry, so test/adopt/install.test.ts runs the hooks without it. */
export function preCommit({ text }: Block) {
  const defined = parse(readFileSync(".pre-commit-hooks.yaml", "utf8")).map(({ id }) => id);
  for (const { id } of parse(text).repos[0].hooks) expect(defined).toContain(id);
}

/** test/adopt/install.test.ts runs the recipe's line, on a tarball and on a local git URL. */
export function install({ text }: Block) {
  const { script, variables } = parse(readFileSync("examples/gitlab-ci.yml", "utf8")).steergate;
  expect(text.trim()).toBe(script[0].replace('"$STEERGATE_SOURCE"', variables.STEERGATE_SOURCE));
}

export async function codeOwners({ text }: Block) {
  const { doctor } = await hosted(adopted({ [OWNERS]: text }));
  expect(await doctor()).toMatchObject({ gate: "binding", remarks: [] });
}
