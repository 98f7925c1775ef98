import { describe, test } from "vitest";
import { testValidator } from "../../../src/testing/index.js";
import validator from "../../../validators/regression/test-integrity.js";

const removed = { rule: "test-removed", level: "review" };
const excused = { rule: "test-removed", level: "warn" };

describe("a successor that stands elsewhere", () => {
  const def = (name, ...lines) => `def test_${name}():\n${lines.map((line) => `    ${line}\n`).join("")}\n`;
  const table = (rows) =>
    `@pytest.mark.parametrize("text,want", [${rows}])\ndef test_table(text, want):\n    assert slug(text) == want\n\n`;
  const [basic, spaces] = [def("basic", 'assert slug("Hi") == "hi"'), def("spaces", 'assert slug("a b") == "a-b"')];
  const [wraps, titles] = [def("wraps", 'assert wrap("x y", 1) == 2'), def("titles", 'assert title("q") == "Q"')];
  const row = (name, first, last, ...findings) => ({
    name,
    before: { "test_text.py": basic + wraps + spaces + titles },
    after: { "test_text.py": first + wraps + titles + last },
    findings,
  });
  const inClass =
    'class TestSlug:\n    def test_gaps(self):\n        result = slug("a b")\n        assert result == "a-b"\n';
  const go = (...tests) => ({
    "text_test.go": `package text\n${tests.map((each) => `func Test${each}\n}\n`).join("")}`,
  });
  const single = 'Euro(t *testing.T) {\nif v := Code("EUR"); v != 978 {\nt.Errorf("got %v", v)\n}';
  const other = 'Tax(t *testing.T) {\nif Tax(10) != 2 {\nt.Fatal("off")\n}';
  const looped =
    'All(t *testing.T) {\nfor _, c := range []row{{"EUR", 978}, {"USD", 840}} {\nif got := Code(c.in); got != c.want {\nt.Errorf("%s gave %d", c.in, got)\n}\n}';
  testValidator(test, validator, [
    row("in a table with both rows", table('("Hi", "hi"), ("a b", "a-b")'), ""),
    row("in a table without its row", table('("Hi", "hi"), ("c", "c")'), "", removed),
    row("in a class, with a variable", basic, inClass),
    row("renamed, with a new argument", basic, def("dashes", 'made = slug("a b", "en")', 'assert made == "a-b"')),
    row("with other values", basic, def("dots", 'assert slug("a.b") == "ab"'), removed),
    row(
      "that negates it",
      basic,
      def("dashes", 'assert slug("a b") != "a-b"', "assert words(SAMPLE) == 12", "assert lines(SAMPLE) == 30"),
      removed,
    ),
    row("of another function", basic, def("joins", 'assert dashed("a b") == "a-b"'), removed),
    {
      name: "in a Go table with a new failure text",
      before: go(single, other),
      after: go(other, looped),
      findings: [],
    },
  ]);
});

describe("a test deleted while its subject", () => {
  const kept = 'test("sums", () => {\n  expect(sum(1, 2)).toBe(3);\n});\n';
  const row = (name, check, before, after, finding) => ({
    name,
    before: { "src/cart.js": before, "cart.test.js": `${kept}test("unit price", () => {\n  ${check};\n});\n` },
    after: { "src/cart.js": after, "cart.test.js": kept },
    findings: [finding],
  });
  const fn = (name, ...lines) => `export function ${name}(n) {\n${lines.map((line) => `  ${line}\n`).join("")}}\n`;
  const long = ["const net = n * rate;", "const tax = net / 5;", "log(net, tax);", "return net + tax;"];
  const rest = fn("sum", ...long.map((_, at) => `step(${at});`), "a();", "b();", "c();");
  const calls = "expect(unitPrice(2)).toBe(4)";
  const short = fn("unitPrice", "return n * 2;");
  const guard = (condition, text) => fn("pay", `if (${condition}) {`, `  throw new Error(${text});`, "}", "return n;");
  const throws = (text) => `expect(() => pay(-1)).toThrow(${text})`;
  const [old, reworded] = ['"the amount must be above zero"', '"give a positive sum"'];
  testValidator(test, validator, [
    row("is renamed", calls, short, fn("cost", "return n * 2;"), removed),
    row("is renamed and moved", calls, fn("unitPrice", ...long) + rest, rest + fn("cost", ...long), removed),
    row("is renamed and edited", calls, fn("unitPrice", ...long), fn("cost", "check(n);", ...long), removed),
    row("is a renamed arrow", calls, "const unitPrice = (n) => n * 2;\n", "const cost = (n) => n * 2;\n", removed),
    row(
      "takes the place of a wrapper",
      calls,
      `${fn("cost", "return unitPrice(n);")}${rest}${fn("unitPrice", ...long)}`,
      rest + fn("cost", ...long),
      excused,
    ),
    row("is one of many that do nothing", calls, fn("unitPrice", "return n;"), fn("cost", "return n;"), excused),
    {
      ...row("is renamed, and tested anew", calls, short, "", excused),
      after: {
        "src/cart.js": fn("cost", "return n * 2;"),
        "cart.test.js": `test("costs", () => {\n  expect(cost(7)).toBe(14);\n});\n${kept}`,
      },
    },
    row("gives way to other code", calls, short, fn("cost", "return lookUp(n);"), excused),
    row("has its message reworded", throws(old), guard("n < 0", old), guard("n < 0", reworded), removed),
    row(
      "is reworded, and was quoted in part",
      throws("/must be above zero/"),
      guard("n < 0", old),
      guard("n < 0", reworded),
      removed,
    ),
    row("is reworded over two lines", throws(old), guard("n < 0", old), guard("n < 0", `\n${reworded}`), removed),
    row("gives way to another refusal", throws(old), guard("n < 0", old), guard("n > 99", '"too much"'), excused),
    row("no longer throws", throws(old), guard("n < 0", old), fn("pay", "return n;"), excused),
  ]);
});

describe("a suite turned into a function", () => {
  const inner = 'it("sums", () => {\n  expect(sum(1, 2)).toBe(3);\n});\n';
  const skipped = { rule: "test-skipped", line: 1 };
  const row = (name, open, close, ...findings) => ({
    name,
    before: { "cart.test.js": `describe("cart", () => {\n${inner}});\n` },
    after: { "cart.test.js": `${open}\n${inner}${close}\n` },
    findings,
  });
  const spec = (open, call = "") => ({
    "spec/cart_spec.rb": `${open}\nit "sums" do\nexpect(sum(1, 2)).to eq(3)\nend\nend\n${call}`,
  });
  testValidator(test, validator, [
    row("that nothing calls", "function legacy() {", "} // legacy", skipped),
    row("in an unused constant", "const legacy = () => {", "};", skipped),
    row("with no name", "(() => {", "});", skipped),
    row("that is called at once", "(() => {", "})();"),
    row("that is called", "function shared() {", "}\nshared();"),
    row("that is handed to a suite", "const shared = () => {", '};\ndescribe("cart", shared);'),
    row("that is exported", "export function shared() {", "}"),
    row("in an exported constant", "export const shared = () => {", "};"),
    row("in CommonJS exports", "function shared() {", "}\nmodule.exports = { shared };"),
    { name: "in Ruby", before: spec("describe Cart do"), after: spec("def legacy"), findings: [skipped] },
    {
      name: "in Ruby, and called",
      before: spec("describe Cart do"),
      after: spec("def shared", "describe(Cart) { shared }\n"),
      findings: [],
    },
  ]);
});
