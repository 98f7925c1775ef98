import { expect, test } from "vitest";
import { load } from "./support.js";

const FAULTS = [
  'import { nope } from "steergate";',
  'import { nope } from "node:fs";',
  "null.size;",
  'require("fs");',
  'await import("node:nope");',
  'await import("left-pad");',
  'await import("file:///missing.mjs");',
  'import {\n  z\n} from "zod"; null.size;',
];

test("a plugin that needs no other file fails in the same words as one on disk", async () => {
  const failuresOf = async (ending: string) => {
    const files = FAULTS.map((fault, at) => [`plugins/p${at} é.mjs`, `#!/usr/bin/env node\n${fault}\n${ending}`]);
    return (await load(Object.fromEntries(files))).host.failures.map(({ message }) => message);
  };
  const [inMemory, onDisk] = await Promise.all([failuresOf("// The end"), failuresOf("import.meta.url;")]);
  expect(inMemory).toHaveLength(FAULTS.length);
  expect(inMemory[2]).toContain("plugins/p2 é.mjs:2: TypeError");
  expect(inMemory.at(-1)).toContain(".mjs:4: TypeError");
  expect(inMemory).toEqual(onDisk);
});

test("a computed import finds its file however it is spaced, and a hidden one shows none of the plugin's text", async () => {
  const { host } = await load({
    "plugins/a.mjs": 'const name = "./_a.mjs"; await import (name); export default { name: "a" };',
    "plugins/_a.mjs": "",
    "plugins/b.mjs": `await eval('imp' + 'ort("./_a.mjs")'); export default { name: "b" };`,
  });
  expect(host.failures).toMatchObject([{ message: expect.stringContaining("plugins/b.mjs") }]);
  expect(host.failures[0].message).not.toContain("base64");
});
