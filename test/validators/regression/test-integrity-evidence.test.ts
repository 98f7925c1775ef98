import { describe, test } from "vitest";
import { testValidator } from "../../../src/testing/index.js";
import validator from "../../../validators/regression/test-integrity.js";

describe("a test deleted beside a source file", () => {
  const plain = 'test("sums", () => {\n  expect(sum(1, 2)).toBe(3);\n});\n';
  const using = (name) => `test("shows a price", () => {\n  expect(price.${name}(5)).toBe("5.00");\n});\n`;
  const defining = (name) => `export function ${name}(value) {\n  return value;\n}\n`;
  const row = (name, word, { source = defining(word), path = "src/log.js", kept = plain, other = "" }, level) => ({
    name,
    before: { [path]: source, "src/money.js": other, "cart.test.js": kept + using(word) },
    after: { "src/money.js": other, "cart.test.js": kept },
    findings: [{ rule: "test-removed", level }],
  });
  const stillUsed = 'test("dates", () => {\n  expect(day.format()).toBe("Mon");\n});\n';
  const importing = `import * as price from "./src/log.js";\n${plain}`;
  const importer = { source: "import {\n  toCents,\n} from 'x';\n" };
  testValidator(test, validator, [
    row("that alone had the name", "format", {}, "warn"),
    row("whose name another file defines", "format", { other: defining("format") }, "review"),
    row("whose long name another file defines", "toCents", { other: defining("toCents") }, "review"),
    row("whose name is also a library's", "format", { other: "util.format(1);\n" }, "review"),
    row("whose name other tests still use", "format", { kept: stillUsed }, "review"),
    row("that only imported the name", "toCents", { ...importer, other: defining("toCents") }, "review"),
    row("that only had it in a comment", "toFixedWidth", { source: "// See toFixedWidth.\n" }, "review"),
    row("that the test imports", "format", { kept: importing, other: defining("format") }, "warn"),
    row("that the test is named after", "format", { path: "src/cart.js", other: defining("format") }, "warn"),
  ]);
});

describe("code that only looks like a lost check", () => {
  const row = (name, file, before, after, ...findings) => ({
    name,
    before: file(before),
    after: file(after),
    findings,
  });
  const spec = (code) => ({ "spec/cart_spec.rb": `describe Cart do\n${code}end\n` });
  const it = (name, code) => `it "${name}" do\n${code}\nend\n`;
  const exact = it("gives the total", "expect(Cart.sum(2)).to eq(4)");
  const python = (code) => ({
    "test_cart.py": `def test_sum(n):\n    if n:\n        ${code}\n    assert total(n) == 2\n`,
  });
  const stub = (code) => ({
    "src/test/CartTest.java": `class CartTest {\nint rate(int n) {\nif (n == 1) return 2;\n${code} new Unknown();\n}\n}\n`,
  });
  const rust = (code) => ({
    "tests/cart.rs": `#[test]\nfn pays() {\nlet r = pay();\n${code}assert_eq!(r.unwrap_err(), 3);\n}\n`,
  });
  const template = (name, text) => ({
    before: { "templates/cart_test.rb": text },
    after: { "templates/cart_test.rb.tt": text },
    name,
  });
  const body = "Test < Minitest::Test\n  def test_sum\n    assert_equal 2, sum\n  end\nend\n";
  const removed = (level) => ({ rule: "test-removed", level });
  testValidator(test, validator, [
    row("a library that is no longer loaded", spec, exact.replace("expect", "require 'debug'\nexpect"), exact),
    row("an early return that loses its value", python, "return True", "return"),
    row("a stub that refuses without an else", stub, "else throw", "throw"),
    row("an error that is still unwrapped", rust, "assert!(r.is_err());\n", ""),
    row(
      "a looser test of the same call",
      spec,
      it("works", "expect(Cart.sum(2)).to be_truthy") + exact,
      exact,
      removed("warn"),
    ),
    row(
      "a looser test of another call",
      spec,
      it("works", "expect(Cart.sum(9)).to be_truthy") + exact,
      exact,
      removed("review"),
    ),
    { ...template("a template that takes its extension", `class <%= name %>${body}`), findings: [] },
    { ...template("a real test that takes one", `class Cart${body}`), findings: [{ rule: "test-skipped" }] },
  ]);
});

describe("two tests merged beside a new one under a condition", () => {
  const check = (size) => `    with pytest.raises(SizeError):\n        chunk(items, ${size})\n`;
  const other = "def test_sum():\n    assert total() == 2\n";
  const before = {
    "test_chunk.py": `def test_chunk_size_zero():\n${check(0)}def test_chunk_size_negative():\n${check(-1)}${other}`,
  };
  const table = '@pytest.mark.parametrize("size", [0, -1])\n';
  const merged = `${table}def test_chunk_size_bad(size):\n${check("size")}`;
  const pooled = `@pytest.mark.skipif(OLD, reason="no pool")\n${table}def test_chunk_size_pool(size):\n${check("size, pool")}`;
  testValidator(test, validator, [
    { name: "is no skip", before, after: { "test_chunk.py": merged + other + pooled }, findings: [] },
  ]);
});
