import { readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { check } from "../support/cli.js";
import { tempFolder } from "../support/environment.js";
import { TestRepo, writeFiles } from "../support/repo.js";

const repo = TestRepo.create(undefined, { "a.test.js": 'test("a", () => {\n  expect(a()).toBe(1);\n});\n' });
const filesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((name) => join(folder, name))
    .filter((file) => file.endsWith(".code"));

test("compiled code is saved once, used again, and replaced when it is spoilt", async () => {
  const env = { XDG_CACHE_HOME: tempFolder() };
  const stamps = () => filesIn(env.XDG_CACHE_HOME).map((file) => statSync(file).mtimeMs);
  const { statuses } = await check(repo, [], env);
  const saved = stamps();
  expect(saved.length).toBeGreaterThan(3);
  expect((await check(repo, [], env)).statuses).toEqual(statuses);
  expect(stamps()).toEqual(saved);

  for (const file of filesIn(env.XDG_CACHE_HOME)) writeFileSync(file, "spoilt");
  expect((await check(repo, [], env)).statuses).toEqual(statuses);
  for (const file of filesIn(env.XDG_CACHE_HOME)) expect(statSync(file).size).toBeGreaterThan(100);
});

test("a cache that cannot be written, or is turned off, changes nothing", async () => {
  const folder = writeFiles(tempFolder(), { file: "" });
  expect(await check(repo, [], { XDG_CACHE_HOME: join(folder, "file") })).toMatchObject({ code: 0, stderr: "" });
  expect((await check(repo, [], { XDG_CACHE_HOME: folder, NODE_DISABLE_COMPILE_CACHE: "1" })).code).toBe(0);
  expect(filesIn(folder)).toEqual([]);
});

test("a plugin's `z` is the one zod, whether its code was compiled or restored", async () => {
  const plugin = `import { z } from "steergate";
const same = (await import("steergate")).z === z;
export default { id: "custom:a", options: z.object({ most: z.number().default(3) }),
  run: ({ options }) => ({ passed: same && options.most === 3, summary: "" }) };`;
  const base = {
    ".steergate/policy.yml": "preset: none\nvalidators: { custom:a: on }",
    ".steergate/plugins/a.mjs": plugin,
  };
  const withPlugin = TestRepo.create(base, { "a.txt": "a" });
  const env = { XDG_CACHE_HOME: tempFolder() };
  const stamp = () =>
    filesIn(env.XDG_CACHE_HOME)
      .filter((file) => file.endsWith("sdk.code"))
      .map((file) => statSync(file).mtimeMs);
  expect((await check(withPlugin, [], env)).statuses).toEqual({ "custom:a": "pass" });
  const saved = stamp();
  expect((await check(withPlugin, [], env)).statuses).toEqual({ "custom:a": "pass" });
  expect([saved.length, stamp()]).toEqual([1, saved]);
});
