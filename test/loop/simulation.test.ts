import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { FAULTS, simulate, tableOf } from "./simulation/simulate.js";

test("1,000 troubled lifetimes hold every promise, with the counts that the docs give", {
  timeout: 180_000,
}, async () => {
  const counts = await simulate(1000);
  expect(FAULTS.filter((name) => counts[name] > 0)).toEqual([]);
  const docs = readFileSync("docs/loop.md", "utf8").replaceAll("\r\n", "\n");
  expect(docs, "Paste in the output of: npx jiti test/loop/simulation/main.ts").toContain(tableOf(counts));
});

test.each([
  [8649, "a racing run that could not read the task keeps the one that its twin froze"],
  [9537, "a forged status comment is not believed because a racing run then rewrote it"],
])("seed %i: %s", async (seed) => {
  const counts = await simulate(1, seed);
  expect(FAULTS.filter((name) => counts[name] > 0)).toEqual([]);
});
