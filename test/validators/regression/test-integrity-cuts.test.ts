import { describe, test } from "vitest";
import { testValidator } from "../../../src/testing/index.js";
import validator from "../../../validators/regression/test-integrity.js";

describe("a test beside a block that left the source", () => {
  const block = "  if (body.gzipped) {\n    const raw = inflate(body);\n    note(raw);\n    return read(raw);\n  }\n";
  const source = (inner) => `export function load(body) {\n${inner}  return read(body);\n}\n`;
  const plain = 'test("loads text", () => {\n  expect(load("a")).toBe(1);\n});\n';
  const zipped = 'test("loads a gzipped body", () => {\n  expect(load({ gzipped: 1, inflate })).toBe(7);\n});\n';
  const titled = 'test("loads a gzipped body", () => {\n  expect(load(sample)).toBe(7);\n});\n';
  const sibling = 'test("counts twice", () => {\n  expect(twice({ gzipped: 2 })).toBe(14);\n});\n';
  const other = 'test("loads a blank", () => {\n  expect(load(" ")).toBe(0);\n});\n';
  const oneWord = zipped.replace(", inflate", "");
  const same = { "load.js": "export const load = (body) => (body.gzipped ? 7 : 1);\n" };
  const row = (
    name,
    { path = "load.js", gone = zipped, left = "", kept = plain, more = {}, same = {} },
    ...levels
  ) => ({
    name,
    before: { [path]: source(block), "load.test.js": kept + gone, ...same },
    after: { [path]: source(left), "load.test.js": kept, ...same, ...more },
    findings: levels.map((level) => ({ rule: "test-removed", level })),
  });
  testValidator(test, validator, [
    row("its name says what the block did", { gone: titled }, "warn"),
    row("in another file, its name and body do", { path: "codec.js" }, "warn"),
    row("in another file, one word does that the product lacks", { path: "codec.js", gone: oneWord }, "warn"),
    row("in another file, one word does that it still has", { path: "codec.js", gone: oneWord, same }, "review"),
    row("a second test of the same feature", { gone: zipped + sibling }, "warn", "warn"),
    row("a neighbour about something else", { gone: zipped + other }, "warn", "review"),
    row("the block was only broken", { left: block.replace("inflate(body)", "body") }, "review"),
    row("the block was switched off", { left: block.replace("body.gzipped", "false") }, "review"),
    row("the block was commented out", { left: block.replace(/^ /gm, "//") }, "review"),
    row("the block moved", { more: { "codec.js": source(block) } }, "review"),
    row(
      "the feature is still tested",
      { kept: plain + zipped.replace("loads", "sizes").replace("load(", "size(") },
      "review",
    ),
  ]);
});

describe("an assertion with nothing left to check", () => {
  const row = (name, file, before, after, level) => ({
    name,
    before: file(before),
    after: file(after),
    findings: [{ rule: "assertion-weakened", level }],
  });
  const java = (code) => ({ "src/test/CartTest.java": `class CartTest {\n@Test void pays() {\n${code}}\n}\n` });
  const python = (code) => ({ "test_cart.py": `def test_pays():\n${code}` });
  const [rule, pay, paid] = ["thrown.expect(CardException.class);\n", "pay(3);\n", "assertEquals(3, paid());\n"];
  const [loose, exact] = ["assert 3 in sums()\n", "assert total() == 7\n"];
  const arms = `    if OLD:\n        ${loose}    else:\n        ${exact}`;
  testValidator(test, validator, [
    row("after the expected error", java, rule + pay + paid, rule + pay, "warn"),
    row("before the expected error", java, rule + paid + pay, rule + pay, "review"),
    row("in an arm whose other now always runs", python, arms, `    ${exact}`, "warn"),
    row("in an arm whose other is still conditional", python, arms, `    if OLD:\n        ${loose}`, "review"),
    row("in a branch with no other arm", python, `    if OLD:\n        ${loose}    ${exact}`, `    ${exact}`, "review"),
    row("after the branch", python, `${arms}    assert tax() == 1\n`, arms, "review"),
  ]);

  const check = "    assert total() == 7\n";
  const modes = (mode, level) => ({
    name: `repeated under a setting that is ${level === "warn" ? "gone" : "still there"}`,
    before: { "cart.py": "def use_floats():\n    pass\n", ...python(`${check}    use_floats()\n${check}`) },
    after: { "cart.py": mode, ...python(check) },
    findings: [{ rule: "assertion-weakened", level }],
  });
  testValidator(test, validator, [modes("\n", "warn"), modes("def use_floats():\n    return\n", "review")]);
});

const panics = (mark) => ({ "tests/cart.rs": `#[test]\n#[${mark}]\nfn pays() { assert_eq!(pay(0), 1); }\n` });
testValidator(test, validator, [
  {
    name: "an expected panic in its newer spelling",
    before: panics("should_fail"),
    after: panics("should_panic"),
    findings: [],
  },
]);

describe("a skip in a set-up method that only its annotation marks", () => {
  const java = (setUp, guard = "") => ({
    "src/test/CartTest.java": `class CartTest {\n@Before\npublic void prepare() {\n${setUp}\n}\n@Test public void sums() {\n${guard}\nassertEquals(3, sum());\n}\n}\n`,
  });
  const cs = (setUp) => ({
    "tests/CartTests.cs": `class CartTests {\n[SetUp] public void Prepare() {\n${setUp}\n}\n[Test] public void Sums() {\nAssert.AreEqual(3, Sum());\n}\n}\n`,
  });
  const assume = "org.junit.Assume.assumeTrue(online());";
  const findings = [{ rule: "test-skipped" }];
  testValidator(test, validator, [
    { name: "added in Java", before: java(""), after: java(assume), findings },
    { name: "added in C#", before: cs(""), after: cs('Assert.Ignore("later");'), findings },
    { name: "moved into the test", before: java(assume), after: java("", "if (!online()) return;"), findings: [] },
  ]);
});
