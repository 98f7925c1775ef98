import fc from "fast-check";
import { expect, test } from "vitest";
import { readSyntax } from "../../src/syntax/read.js";
import { check } from "../support/cli.js";
import { TestRepo } from "../support/repo.js";

const read = (path, text) => readSyntax(path, async () => text);
const CART = 'describe("cart", () => {\n  it("sums", () => {\n    expect(total([1, 2])).toBe(3);\n  });\n});\n';

test("gives a test its suites' names, its lines and its assertions", async () => {
  const assertions = [{ line: 3, strength: 3, subject: "total 1 2", expected: "3" }];
  expect((await read("a.test.js", CART)).tests).toMatchObject([
    { fullName: "cart > sums", line: 2, endLine: 4, assertions },
  ]);
});

test("hashes a body by its tokens, not by its layout", async () => {
  const hashOf = async (text) => (await read("a.test.js", text)).tests[0].bodyHash;
  expect(await hashOf(CART.replace("[1, 2])).toBe(3);", "[\r\n1, // one\r\n2,\r\n])).toBe(3)"))).toBe(
    await hashOf(CART),
  );
  expect(await hashOf(CART.replace("3", "4"))).not.toBe(await hashOf(CART));
});

test("reads no file whose language has no grammar", async () => {
  expect(await readSyntax("a.kt", () => Promise.reject(new Error("read")))).toBeUndefined();
});

test.each([
  ["too large", "a();\n".repeat(500_000)],
  ["too deeply nested", `x = ${"1 + ".repeat(2000)}1;`],
])("leaves a file unparsed that is %s", async (_, text) => {
  expect(await read("a.js", text)).toMatchObject({ unparsed: true, tests: [] });
});

test("reads a chain just inside the nesting limit", async () => {
  const facts = await read(
    "a.test.js",
    `test("a", () => { expect(x)${".to".repeat(980)}.equal(${"!".repeat(900)}1); });`,
  );
  expect(facts.tests).toHaveLength(1);
});

test("gives facts for any jumble of test code, in every language", async () => {
  const pieces = `it( "a" , () => { } ) ; expect(x) .to .not eq( assert assert_eq!( def test_a : # [test] ] [Fact] @Test fn func Test class A if else return try catch rescue end do = == ! skip for in use import from . void`;
  const jumble = fc.array(fc.constantFrom(...pieces.split(" "), "\n", "\n    "), { maxLength: 60, size: "max" });
  const extension = fc.constantFrom("js", "ts", "tsx", "py", "go", "java", "rs", "rb", "cs");
  const readsWhole = fc.asyncProperty(extension, jumble, async (ending, words) => {
    const text = words.join(" ");
    const { tests, functions } = await read(`tests/a_test.${ending}`, text);
    expect(
      [...tests, ...functions].filter(({ line, endLine }) => line > endLine || endLine > text.split("\n").length),
    ).toEqual([]);
  });
  await fc.assert(readsWhole, { seed: 4, numRuns: 200 });
});

test("the built CLI blocks an agent's shortcuts under the default policy, and only warns a person", async () => {
  const repo = TestRepo.create(
    { "cart.test.js": CART, "pay.py": "def pay():\n    charge()\n" },
    {
      "cart.test.js": CART.replace("it(", "it.skip("),
      "pay.py": "def pay():  # noqa\n    raise NotImplementedError\n",
    },
  );
  expect((await check(repo, ["--author", "agent"])).statuses).toMatchObject({
    "regression:test-integrity": "fail",
    "regression:suppressions": "review",
    "contract:no-stubs": "review",
  });
  expect((await check(repo)).report.verdict).toBe("pass");
});
