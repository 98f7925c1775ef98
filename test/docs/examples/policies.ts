import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { validatePolicyFolder } from "../../../src/cli/validate-policy.js";
import { withLocalGate } from "../../../src/local.js";
import { lazy } from "../../../src/model/memoize.js";
import { checkOptions } from "../../../src/sdk/checked.js";
import { cleanEnv, tempFolder } from "../../support/environment.js";
import { POLICY, runGate } from "../../support/gate.js";
import { TestRepo, writeFiles } from "../../support/repo.js";
import type { Block } from "../markdown.js";

const shared = lazy(() => TestRepo.create());

export async function policy({ text }: Block) {
  const directory = shared().write({ [POLICY]: text }).dir;
  const options = { directory, env: cleanEnv(), policyFrom: "worktree", policyOnly: true } as const;
  const catalog = await withLocalGate(options, (gate) => gate.catalog());
  expect(catalog.flatMap(({ problem }) => problem ?? [])).toEqual([]);
  for (const { origin, entry, validator } of catalog) {
    if (origin === "built-in" && entry.enabled && validator) checkOptions(validator, entry.options);
  }
}

export async function locks({ text }: Block) {
  const folder = writeFiles(tempFolder("org"), { "managed.yml": text });
  expect((await validatePolicyFolder(folder, cleanEnv())).problems).toEqual([]);
}

export async function frontmatter({ text }: Block) {
  const repo = TestRepo.create({ "AGENTS.md": text }, { "big.txt": "A line\n".repeat(400_000) });
  expect((await runGate(repo, { only: ["boundary:size"] })).statuses).toEqual({ "boundary:size": "warn" });
}

export function schemaAddress({ text }: Block) {
  const [, path] = /\$schema=https:\/\/raw\.githubusercontent\.com\/OWNER\/steergate\/v\d+\/(\S+)/.exec(text);
  expect(JSON.parse(readFileSync(path, "utf8")).properties).toHaveProperty("validators");
}
