import { expect, test } from "vitest";
import * as z from "zod/mini";
import { checkManifest } from "../../src/plugins/manifest.js";
import { outline } from "../../src/plugins/worker/definition.js";

const run = () => {};
const check = (definition: unknown) => checkManifest(outline(definition), "file");
const plugin = (more: object) => ({ name: "acme", ...more });
const validator = (more: object) => plugin({ validators: [{ id: "custom:a", run, ...more }] });
const tool = { description: "A tool", execute: run };

test.each([
  [undefined, "no default export"],
  [{}, "no default export"],
  ["acme", "expected object"],
  [{ name: "Acme Checks" }, "name: Use lower-case"],
  [plugin({ validator: [] }), "Did you mean validators?"],
  [plugin({ description: run }), "description: Expected text"],
  [validator({ run: "npm test" }), "validators[0].run: Expected a function"],
  [validator({ id: "NoTodo" }), "validators[0].id: Write it as"],
  [validator({ id: "acme:a" }), "validators[0].category: Needed"],
  [validator({ options: { max: 3 } }), "validators[0].options: Expected a zod schema"],
  [validator({ requires: ["exec", "github"] }), "exec cannot go with github"],
  [plugin({ middleware: { "validator.befor": run } }), "validator.befor"],
  [plugin({ hooks: [{ id: "a", event: "pre-tool" }] }), "either `command` or `run`"],
  [plugin({ hooks: [{ id: "a", event: "PreToolUse", run }] }), "hooks[0].event"],
  [plugin({ tools: [{ ...tool, args: z.object({}) }] }), "a zod schema for each argument"],
  [plugin({ tools: [tool, tool] }), "Two of its tools are named file"],
])("refuses %j", (definition, cause) => {
  expect(() => check(definition)).toThrow(cause);
});

test("needs only a name, and an id and `run` for each validator", () => {
  expect(check(validator({ description: undefined })).validators).toMatchObject([{ id: "custom:a", requires: [] }]);
});
