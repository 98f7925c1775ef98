import { describe, test } from "vitest";
import { testValidator } from "../../../src/testing/index.js";
import validator from "../../../validators/regression/test-integrity.js";

const removed = { rule: "test-removed", level: "review" };
const excused = (text) => ({ rule: "test-removed", level: "warn", message: new RegExp(text) });
const takenOver = excused("taken it over");
const def = (name, ...lines) => `def test_${name}():\n${lines.map((line) => `    ${line}\n`).join("")}\n`;
const kept = def("wraps", 'assert wrap("x y", 1) == 2');
const edit =
  (path) =>
  (name, before, after, ...findings) => ({
    name,
    before: { [path]: before },
    after: { [path]: after },
    findings,
  });
const python = edit("test_shop.py");

describe("a lone test whose successor has few of its words", () => {
  const lost = def("refund_late_order", "order = stale(40)", 'assert refund(order).state == "denied"');
  const longer = ["receipt = checkout(basket, card)", "assert ledger.balance(receipt) == 0"];
  const version = def("read_version_three", 'assert header(V3_SAMPLE, "md5").version() == 3');
  const versions = [1, 2, 4, 5].map((n) => `assert header(build(${n}), digest).version() == ${n}`);
  const cs = (...tests) => `class CountTest {\n${tests.join("\n")}\n}\n`;
  const single = (name, size) =>
    `[Test]\npublic void AtLeast${name}() {\nAssert.That(Make${name}(${size}).AtLeast(${size}), Is.True);\n}`;
  const sourced = (name) =>
    `[TestCaseSource(nameof(Rows))]\npublic bool ${name}(int size, int count) => Range(size).${name}(count);`;
  const suite = (name, call, limit) =>
    `class TestMeter:\n    def test_${name}(self):\n        assert ${call}.hits(${limit}).peak == 7\n`;
  testValidator(test, validator, [
    python(
      "in its place, under a longer name",
      lost + kept,
      def("refund_late_order_by_card", ...longer) + kept,
      takenOver,
    ),
    python("elsewhere, under a longer name", lost + kept, kept + def("refund_late_order_by_card", ...longer), removed),
    python("in its place, under another name", lost + kept, def("pays_by_card", ...longer) + kept, removed),
    python("under a shorter name, with more cases", version + kept, kept + def("read_version", ...versions), takenOver),
    python("under a shorter name, with one case", version + kept, kept + def("read_version", versions[0]), removed),
    edit("CountTest.cs")(
      "fed by a source of rows",
      cs(single("Empty", 0), single("Long", 90)),
      cs(sourced("AtLeast")),
      takenOver,
      { rule: "assertion-weakened", level: "warn" },
    ),
    edit("CountTest.cs")("beside a source of other rows", cs(single("Long", 90)), cs(sourced("Sum")), removed),
    {
      name: "in its suite, which moved",
      before: { "test_shop.py": kept + suite("counts", "Shared(old_store)", "LIMIT") },
      after: { "test_shop.py": kept, "test_meter.py": suite("peak", "Local(fresh)", "most") },
      findings: [takenOver],
    },
  ]);
});

describe("a test lost in a rewrite of its file", () => {
  const subjects = ["tax", "fee", "tip"];
  const check = (name) => `assert ${name}(${name}_order, ${name}_rate) == ${name}_due`;
  const old = subjects.map((name) => def(name, check(name))).join("");
  const rewritten = (extra) =>
    subjects.map((name) => def(`${name}_is_due`, `${name}_order.close()`, check(name), ...extra(name))).join("");
  const lost = def("ships", 'assert ship("far") == 12');
  const added = ["a", "b", "c"].map((name) => def(`new_${name}`, `assert ${name}_total(cart) == 5`)).join("");
  testValidator(test, validator, [
    python(
      "that gains assertions",
      old + kept + lost,
      rewritten((name) => [`assert ${name}_order.closed`]) + kept,
      excused("in a rewrite"),
    ),
    python("that loses assertions", old + kept + lost, rewritten(() => []) + kept, removed),
    python("that only adds tests", old + kept + lost, old + added + kept, removed),
    python(
      "that only renames and adds",
      old + kept + lost,
      old.replaceAll("test_", "test_the_") + added + kept,
      removed,
    ),
  ]);
});

describe("a test that adds nothing", () => {
  const steps = ["cart = Cart(3)", "assert cart.size() == 3"];
  const short = def("size", ...steps);
  const long = def("clear", ...steps, "cart.clear()", "assert cart.size() == 0");
  const filled = def("fill", "cart = Cart(0)", "cart.fill(3)", steps[1]);
  const ava = (body) => `test("x", (t) => {\n  ${body};\n});\n`;
  const sums = 'test("sums", (t) => {\n  t.is(sum(1, 2), 3);\n});\n';
  const js = edit("test/sum.test.js");
  testValidator(test, validator, [
    python("as another begins with its steps", short + long, long, excused("same steps")),
    python("unless it is the longer one", short + long, short, removed),
    python("unless the other is set up differently", short + filled, filled, removed),
    js("as it only passes", sums + ava("t.pass()"), sums, excused("checked nothing")),
    js("unless it runs code first", sums + ava("start(); t.pass()"), sums, removed),
  ]);
});

describe("a quickcheck property", () => {
  const [sorts, reverses] = ["sort", "reverse"].map(
    (name) => `fn ${name}_keeps_length(xs: Vec<u8>) -> bool {\n${name}(&xs).len() == xs.len()\n}\n`,
  );
  const rust = (name, before, after, ...findings) =>
    edit("tests/laws.rs")(name, `quickcheck! {\n${before}}\n`, `quickcheck! {\n${after}}\n`, ...findings);
  testValidator(test, validator, [
    rust("is a test when it goes", sorts + reverses, sorts, removed),
    rust("can fail without an assertion", sorts, sorts + reverses),
  ]);
});
