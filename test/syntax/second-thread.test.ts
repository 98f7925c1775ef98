import { expect, test } from "vitest";
import { parse } from "../../src/syntax/parse.js";
import { parseElsewhere } from "../../src/syntax/second-thread.js";
import { check } from "../support/cli.js";
import { TestRepo } from "../support/repo.js";

const suite = (call: string) => `${call}("adds", () => {\n  expect(add(1, 2)).toBe(3);\n});\n`;

test("the second thread gives the facts that the first does, and its failures", async () => {
  const args = ["a.test.js", suite("test.skip"), "javascript"] as const;
  expect(await parseElsewhere(...args)).toEqual(await parse(...args));
  await expect(parseElsewhere("a.zig", "", "zig" as never)).rejects.toThrow("zig.wasm");
});

test("a change that is shared between two threads is judged whole, and the run ends", async () => {
  const padding = `// ${"-".repeat(20_000)}\n`;
  const paths = Array.from({ length: 12 }, (_, index) => `m${index + 10}.test.js`);
  const files = (call: string) => Object.fromEntries(paths.map((path) => [path, padding + suite(call)]));
  const { result } = await check(TestRepo.create(files("test"), files("test.skip")), ["--author", "agent"]);
  expect(result("regression:test-integrity").findings.map(({ path, rule }) => [path, rule])).toEqual(
    paths.map((path) => [path, "test-skipped"]),
  );
});
