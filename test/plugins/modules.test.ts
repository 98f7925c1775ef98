import { join } from "node:path";
import { expect, test } from "vitest";
import { check } from "../support/cli.js";
import { TestRepo } from "../support/repo.js";
import { load, run, validating } from "./support.js";

const says = (name: string, expression: string) =>
  validating(name, `return { passed: true, summary: String(${expression}) };`);

test("loads each kind of module, as people write and save it", async () => {
  const { host } = await load({
    "plugins/package.json": '{ "type": "commonjs" }',
    "plugins/esm.js": `import { definePlugin } from "steergate";\n${says("esm", "typeof definePlugin")}`,
    "plugins/saved.mjs": `\uFEFF#!/usr/bin/env node\r\nimport { z } from 'steergate';\r\n${says("saved", "z.int().parse(3)")}\r\n`,
    "plugins/common.cjs": `const { word } = require("../lib/common");\n${says("common", "word").replace("export default", "module.exports =")}`,
    "plugins/typed.ts": `
      import { type Plugin, definePlugin } from "steergate";
      import type { Absent } from "an-uninstalled-package";
      import { Colour } from "../lib/colour.js";
      import { a } from "../lib/cycle";
      import list from "../lib/list.json";
      const late = await import("../lib/late.mts");
      ${says("typed", "[Colour.Red as string, a(), list[0], late.default]")}`,
    "plugins/data.mjs": `
      import { readFileSync } from "node:fs";
      import vendored from "vendored";
      ${says("data", `readFileSync(new URL("../words.txt", import.meta.url)) + vendored + (await import("./rules/" + "a.mjs")).default`)}`,
    "plugins/factory.mjs": says("factory", "1").replace(/default (.*);$/, "default async () => ($1);"),
    "plugins/Lone Check.mjs": 'export default { id: "custom:lone", run: () => ({ passed: true, summary: "alone" }) };',
    "words.txt": "read ",
    "plugins/rules/a.mjs": 'import { z } from "steergate"; export default z.string().parse(" computed");',
    "node_modules/vendored/package.json": "{}",
    "node_modules/vendored/index.js": 'module.exports = "vendored";',
    "lib/common.js": 'exports.word = "required";',
    "lib/colour.ts": 'export enum Colour { Red = "red" }',
    "lib/cycle/index.ts": 'import { b } from "./b.ts"; export const name = "cycle"; export const a = () => b();',
    "lib/cycle/b.ts": 'import { name } from "."; export const b = (): string => name;',
    "lib/list.json": '["json"]',
    "lib/late.mts": 'export default "late" satisfies string;',
  });
  expect(host.failures).toEqual([]);
  const summaries: Record<string, string> = {};
  for (const [id, [first]] of host.validators) summaries[first?.plugin ?? ""] = (await run(host, id)).summary;
  expect(summaries).toEqual({
    esm: "function",
    saved: "3",
    common: "required",
    typed: "red,cycle,json,late",
    data: "read vendored computed",
    factory: "1",
    "lone-check": "alone",
  });
});

test.each([
  ["a.mjs", '\nimport "./gone.js";', 'plugins/a.mjs:2: "./gone.js" is not in the trusted commit.'],
  ["a.mjs", 'import "../../outside.js";', '"../../outside.js" is not in the trusted commit.'],
  ["a.mjs", 'import "left-pad";', 'plugins/a.mjs:1: "left-pad" is not in the trusted commit.'],
  ["a.mjs", 'import { nope } from "steergate";', "module 'steergate' does not provide an export named 'nope'"],
  ["a.ts", "\n\nconst a: = 1;", "plugins/a.ts:3: "],
  ["a.mjs", "export default {};\nconst = 1;", "plugins/a.mjs:2: "],
  ["a.mjs", "export default {\n", "plugins/a.mjs:2: "],
  ["a.ts", "type A = 1;\nexport default missing;", "plugins/a.ts:2: ReferenceError: missing is not defined."],
  ["a.mjs", Buffer.from("\uFEFFexport default {}", "utf16le"), "UTF-16"],
])("names the place when %s cannot be imported: %s", async (name, text, cause) => {
  const { host } = await load({ [`plugins/${name}`]: text });
  expect(host.failures).toHaveLength(1);
  expect(host.failures[0]?.message).toContain(cause);
  expect(host.failures[0]?.message).not.toMatch(/staged|steergate-|\n\s+at /);
});

test("a found file that another plugin imports is its module, unless it is a whole plugin", async () => {
  const { host } = await load({
    "plugins/a.js": `import { word } from "./words.js"; import shout from "./shout.js"; import lone from "./lone.js";
      import "./whole.js"; import "./data.js";
      export default { name: "a", description: shout(word), validators: [lone] };`,
    "plugins/words.js": 'export const word = "hi";',
    "plugins/shout.js": "export default (text) => text.toUpperCase();",
    "plugins/data.js": 'export default { name: "Not a plugin" };',
    "plugins/lone.js": 'export default { id: "custom:lone", run() {} };',
    "plugins/whole.js": says("whole", "1"),
    "plugins/stray.js": "export const unused = 1;",
  });
  expect([...host.validators].map(([id, [first]]) => `${first?.plugin} ${id}`)).toEqual([
    "a custom:lone",
    "whole custom:whole",
  ]);
  expect(host.failures).toMatchObject([{ message: expect.stringContaining("stray.js") }]);
});

test("takes zod by its own name, classes, and any plain way to log, and names a wrong side", async () => {
  const { host, logged } = await load({
    "plugins/_a.js": 'import { z } from "zod"; export const a = z.string();',
    "plugins/_b.js": "import z from 'zod'\nexport const b = z.string();",
    "plugins/a.ts": `import * as z from "zod"; import "./_a.js"; import "./_b.js";
      class Check {
        id = "custom:a";
        options = z.object({ words: z.array(z.string()), strict: z.boolean().default(false) });
        async run({ log, options, change }) {
          log("one");
          log.error("two");
          const refusal = await change.files[0].read().catch(({ message }) => message);
          return { passed: true, summary: JSON.stringify(options), details: refusal };
        }
      }
      export default { name: "a", validators: [new Check()] };`,
  });
  expect(await run(host, "custom:a", { after: { a: "a" }, options: { words: "one", strict: "On" } })).toMatchObject({
    summary: '{"words":["one"],"strict":true}',
    details: expect.stringContaining('must be "base" or "head"'),
  });
  expect(logged).toEqual(expect.arrayContaining(["info a: one", "warn a: two"]));
});

test("zod is the SDK's own however it is imported, and a made `require` finds the plugin's files", async () => {
  const { host } = await load({
    "plugins/_common.cjs": 'exports.load = () => import("zod/v4");',
    "plugins/_again.js": 'export { z as again } from "zod";',
    "data.json": '{ "word": "made" }',
    "plugins/a.js": `import { createRequire } from "node:module"; import { z } from "steergate";
      import plain, { z as renamed, ZodError, enum as choice } from "zod"; import * as all from "zod";
      import { again } from "./_again.js"; import common from "./_common.cjs";
      const require = createRequire(import.meta.url);
      const forms = [plain, renamed, all, again, await common.load()];
      const same = forms.every(({ string }) => string === z.string) && ZodError === z.ZodError && choice === z.enum;
      ${says("a", '[same, require("../data.json").word]')}`,
  });
  expect(host.failures).toEqual([]);
  expect((await run(host, "custom:a")).summary).toBe("true,made");
});

test.skipIf(process.platform === "win32")(
  "a temporary folder in the checkout gives a plugin no package of the change",
  async () => {
    const repo = TestRepo.create(
      {
        ".steergate/policy.yml": "preset: none\nvalidators: { custom:a: on }",
        ".steergate/plugins/a.mjs": says("a", 'await import(String("word")).then(() => "found", () => "absent")'),
      },
      { "node_modules/word/index.js": "", "tmp/.keep": "" },
    );
    expect((await check(repo, [], { TMPDIR: join(repo.dir, "tmp") })).result("custom:a").summary).toBe("absent");
  },
);
