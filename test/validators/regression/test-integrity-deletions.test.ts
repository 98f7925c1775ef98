import { describe, test } from "vitest";
import { testValidator } from "../../../src/testing/index.js";
import validator from "../../../validators/regression/test-integrity.js";

const removed = (...levels) => levels.map((level) => ({ rule: "test-removed", level }));
const js = (name, code) => `test("${name}", () => {\n  ${code}\n});\n`;

describe("a test deleted beside a branch of a function that stays", () => {
  const guard = "  if (amount < 0) return 0;\n";
  const source = (inner, more = "") =>
    `function clamp(amount) {\n${inner}  return amount;\n}\nexport function pay(sum) {\n  return clamp(sum);\n}\nexport function ship(box) {\n  return box;\n}\n${more}`;
  const kept = js("pays", "expect(pay(3)).toBe(3);");
  const owes = js("never owes an amount", "expect(pay(-1)).toBe(0);");
  const row = (name, { path = "cart.js", from = guard, left = "", end = "", gone = owes, more = {} }, ...levels) => ({
    name,
    before: { [path]: source(from), "cart.test.js": kept + gone },
    after: { [path]: source(left, end), "cart.test.js": kept, ...more },
    findings: removed(...levels),
  });
  const long =
    "  if (amount < 0) {\n    const debt = -amount;\n    book(debt);\n    tell(debt);\n    settle(debt);\n    return 0;\n  }\n";
  const many = [1, 2, 3].map((size) => js(`owes the amount ${size}`, `expect(pay(-${size})).toBe(0);`)).join("");
  testValidator(test, validator, [
    row("that it was about", {}, "warn"),
    row("that it only ran past", { gone: js("rounds", "expect(pay(1.5)).toBe(2);") }, "review"),
    row("that it never ran", { gone: js("sends", "expect(ship(1)).toBe(1);") }, "review"),
    row("in an unrelated file", { path: "till.js" }, "review"),
    row("that was edited", { left: guard.replace("< 0", "< -9") }, "review"),
    row("that was rewritten shorter", { from: long, left: "  amount ||= 1;\n" }, "review"),
    row("that was commented out", { left: `//${guard}` }, "review"),
    row("that was put on one line", { from: "  if (amount < 0)\n    return 0;\n", left: guard }, "review"),
    row("that moved within the file", { end: `function floor(amount) {\n${guard}}\n` }, "review"),
    row(
      "that another file now has in other words",
      { more: { "floor.js": "export const floor = (n) => Math.max(n, 0);\n" } },
      "review",
    ),
    row("that only logged", { from: "  console.log(amount);\n" }, "review"),
    row("too small for so many tests", { gone: many }, "review", "review", "review"),
  ]);
});

describe("a test that shares a rare word with deleted lines", () => {
  const option = "        if self.strict:\n            self.verify()\n";
  const source = (inner) => `class Reader:\n    def open(self):\n${inner}        return self.strict\n`;
  const kept = "def test_sums():\n    assert total(1) == 1\n";
  const row = (name, { path = "shop/reader.py", top = "", title = "strict_mode", call = "load" }, level) => ({
    name,
    before: {
      [path]: source(option),
      "test_files.py": `${top}${kept}def test_${title}():\n    assert ${call}(1) == 2\n`,
    },
    after: { [path]: source(""), "test_files.py": top + kept },
    findings: removed(level),
  });
  const top = "from shop.reader import load\n";
  testValidator(test, validator, [
    row("of a file that it imports", { top }, "warn"),
    row("of a class that it uses", { call: "Reader" }, "warn"),
    row("of a file in its title", { title: "strict_reader" }, "warn"),
    row("of a file that it has no tie to", {}, "review"),
    row("of an example", { path: "examples/reader.py", call: "Reader" }, "review"),
    row("but for the word", { top, title: "lax_mode" }, "review"),
  ]);
});

describe("a test deleted beside a constructor's branch", () => {
  const seeding = "  constructor(gift) {\n    if (gift) this.items.push(gift);\n  }\n";
  const cart = (field, constructs) =>
    `export class Cart {\n  items = ${field};\n  sum() {\n    return 1;\n  }\n${constructs}}\n`;
  const kept = js("sums", "expect(new Cart().sum()).toBe(1);");
  testValidator(test, validator, [
    {
      name: "while a field of the class is edited",
      before: {
        "cart.js": cart("[]", seeding),
        "cart.test.js": kept + js("starts with its gift", "expect(new Cart(5).sum()).toBe(5);"),
      },
      after: { "cart.js": cart("Array.of()", ""), "cart.test.js": kept },
      findings: removed("warn"),
    },
  ]);
});
