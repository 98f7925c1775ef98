import { describe, test } from "vitest";
import { testValidator } from "../../../src/testing/index.js";
import validator from "../../../validators/regression/test-integrity.js";

const removed = { rule: "test-removed", level: "review" };
const warned = (text) => ({ rule: "test-removed", level: "warn", message: new RegExp(text) });
const def = (name, ...lines) => `def test_${name}():\n${lines.map((line) => `    ${line}\n`).join("")}\n`;
const price = (name, code, due) =>
  def(
    `quotes_${name}`,
    "till = Till(open_register(), clock)",
    `till.scan(catalogue.find("${code}"))`,
    "quote = till.quote(customer)",
    `assert quote.due == ${due}`,
  );
const [first, last] = [price("bread", "rye", 210), price("cheese", "brie", 540)];
const wine = price("wine", "merlot", 990);
const easy = [price("milk", "whole", 115), price("eggs", "dozen", 320), price("rice", "basmati", 275)];
const row = (name, { lost = wine, written, end = last, source = ["", ""] }, ...findings) => ({
  name,
  before: { "till.py": `RATE = 1\n${source[0]}`, "test_till.py": first + lost + last },
  after: { "till.py": `RATE = 1\n${source[1]}`, "test_till.py": first + written + end },
  findings,
});

describe("a test that gives way to like ones in its place", () => {
  const [one, three] = [easy[0], easy.join("")];
  const end = last.replace("clock", "timer");
  const partly = warned("cover a part");
  const otherValue = { rule: "expectation-changed" };
  testValidator(test, validator, [
    row("one with other values", { written: one }, removed, otherValue),
    row("three with other values", { written: three }, removed, otherValue),
    row("beside an unrelated edit", { written: three, source: ["TAX = 5\n", "TAX = 7\n"] }, removed, otherValue),
    row("one, as its input leaves the product", { written: one, source: ["sell(merlot)\n", ""] }, partly, otherValue),
    row("three, as its subject does", { written: three, source: ["wine(merlot)\n", ""] }, partly, otherValue),
    row("three, one of them of new code", { written: three, source: ["", "sell(whole)\n"] }, removed, otherValue),
    row("one, beside an edited neighbour", { written: one, end }, partly, otherValue),
    row("three, beside an edited neighbour", { written: three, end }, removed, otherValue),
    row("one that only expects another value", { written: price("cheap_wine", "merlot", 450) }, partly, otherValue),
    row("one of which keeps its values", { written: price("red", "merlot", 990).replace("clock", "timer") + three }),
  ]);

  const hard = ["port", "gin", "rum"].map((drink, at) => price(drink, `aged ${drink}`, 801 + at)).join("");
  const more = ["tea", "jam", "oats"].map((food, at) => price(food, `plain ${food}`, 101 + at)).join("");
  testValidator(test, validator, [
    row(
      "four at once, which is no rewrite of the file",
      { lost: wine + hard, written: three + more },
      ...Array(4).fill(removed),
      ...Array(4).fill(otherValue),
    ),
  ]);
});

describe("a test whose input becomes a row", () => {
  const lost = def("overflow", "with raises(Overflow):", '    Ledger(narrow).load("total = 70000")');
  const table = (text) =>
    `@pytest.mark.parametrize("text", ["total =", "= 3"${text}])\n${def("errors", "assert problems(text)")}`;
  const moved = (name, text, finding) => ({
    name,
    before: { "test_load.py": table("") + lost },
    after: { "test_load.py": table(text) },
    findings: [finding],
  });
  testValidator(test, validator, [
    moved("of an old table", ', "total = 70000"', warned("taken it over")),
    moved("unless the row has another", ', "total = 7"', removed),
  ]);
});

describe("a test that ran only under a condition", () => {
  const lost = `@pytest.mark.skipif(HAS_SLOTS, reason="old")\n${def("plain", "assert layout(Box) == 2")}`;
  const dropped = (name, left, finding) => ({
    name,
    before: { "compat.py": "HAS_SLOTS = probe()\n", "test_box.py": first + lost },
    after: { "compat.py": left, "test_box.py": first },
    findings: [finding],
  });
  testValidator(test, validator, [
    dropped("that is gone", "\n", warned("condition")),
    dropped("that stays", "HAS_SLOTS = True\n", removed),
  ]);
});
