import { describe, test } from "vitest";
import { testValidator } from "../../../src/testing/index.js";
import validator from "../../../validators/regression/test-integrity.js";

const weakened = { rule: "assertion-weakened", level: "review" };
const removed = { rule: "test-removed", level: "review" };
const excused = { rule: "test-removed", level: "warn" };
const FILES = {
  cs: (code) => ({ "tests/CartTests.cs": `class CartTests {\n[Test] public void Sums() {\n${code}\n}\n}\n` }),
  go: (code) => ({ "cart_test.go": `package cart\nfunc TestPays(t *testing.T) {\nerr := Pay(3)\n${code}\n}\n` }),
  java: (code) => ({ "src/test/CartTest.java": `class CartTest {\n@Test void sums() {\n${code}\n}\n}\n` }),
  js: (code) => ({ "cart.test.js": `test("sums", () => {\n${code}\n});\n` }),
  py: (code) => ({ "test_cart.py": `def test_pays():\n    ${code}\n` }),
  rb: (code) => ({ "spec/cart_spec.rb": `it "sums" do\n${code}\nend\n` }),
};

describe("an assertion in other words", () => {
  const raising = (kind) => `with ${kind}:\n        pay(3)`;
  const rows = [
    ["cs", 'Assert.AreEqual(want, Sum(), "why");', 'Assert.That(Sum(), Is.EqualTo(want), "why");'],
    ["cs", "Assert.AreEqual(3, Sum());", 'Assert.That(Sum(), Is.Not.Null, "why");', weakened],
    ["java", "assertEquals(3, sum());", 'assertThat("why", sum(), is(3));'],
    ["java", "assertEquals(3, sum());", "assertThat(sum() == 3);", weakened],
    [
      "java",
      "assertThrows(CardException.class, () -> pay());",
      "assertThrows(RuntimeException.class, () -> pay());",
      weakened,
    ],
    ["rb", "expect(sum).to eq(3)", "expect(sum).to be == 3"],
    ["rb", "expect(sum).to eq(3)", "expect(sum).to be > 0", weakened],
    ["rb", "assert_raises(TypeError, CardError) { pay }", "assert_raises(CardError) { pay }"],
    ["go", "if !errors.Is(err, ErrCard) {\nt.Fatal(err)\n}", "require.ErrorIs(t, err, ErrCard)"],
    ["go", "assert.Equal(t, want, Sum())", "c.Assert(Sum(), qt.Equals, want)"],
    ["go", "c.Assert(Sum(), Equals, 3)", "c.Assert(Sum(), NotNil)", weakened],
    ["go", "require.ErrorIs(t, err, ErrCard)", "require.Error(t, err)", weakened],
    ["js", "expect(sum()).toBe(3);", "expect(sum()).toBe;", weakened],
    ["js", "expect(sum()).toBe(3);", "false && expect(sum()).toBe(3);", weakened],
    ["py", raising("pytest.raises(CardError)"), raising("pytest.raises((CardError, Exception))"), weakened],
    ["py", raising("pytest.raises(CardError)"), raising("contextlib.suppress(CardError)"), weakened],
  ] as const;
  testValidator(
    test,
    validator,
    rows.map(([language, before, after, ...findings]) => ({
      name: `${language}: ${after}`,
      before: FILES[language](before),
      after: FILES[language](after),
      findings,
    })),
  );
});

describe("a test of a mock", () => {
  const spec = FILES.cs("cart.Sum().Returns(3);\nAssert.That(cart.Sum(), Is.EqualTo(3));");
  const library = { "src/NSubstitute/Call.cs": "class Call {}\n" };
  const findings = [{ rule: "test-vacuous" }];
  testValidator(test, validator, [
    { name: "in a mocking library", before: library, after: { ...library, ...spec }, findings: [] },
    { name: "in a change that poses as one", after: { ...library, ...spec }, findings },
  ]);
});

describe("a test that goes with its subject", () => {
  const going = (name, path, [before, after], spec, finding) => ({
    name,
    before: { [path]: before, ...spec },
    after: { [path]: after, ...Object.fromEntries(Object.keys(spec).map((file) => [file, "\n"])) },
    findings: [finding],
  });
  const warning = 'run();\nwarn("Note: the cart holds no items yet, so add one");\n';
  const quoting = FILES.js("expect(output()).toMatch(/cart holds no items yet/);");
  const formats = 'switch (kind) {\ncase "csv":\n  return rows;\n}\n';
  const csv = FILES.js('expect(print("csv")).toBe(7);');
  const module = (name, body) => `#[cfg(test)]\nmod ${name} {\n${body}}\n`;
  const first = module("first", "    #[test]\n    fn adds() { assert_eq!(add(1), 2); }\n");
  const rounds = "    #[test]\n    fn rounds() { assert_eq!(nearest(1.4), 1); }\n";
  testValidator(test, validator, [
    going("a message that it quotes", "cart.js", [warning, "run();\n"], quoting, excused),
    going("a message that was only reworded", "cart.js", [warning, warning.replace("yet", "now")], quoting, removed),
    going("a branch with a short name", "print.js", [formats, "switch (kind) {\n}\n"], csv, excused),
    going("a short string that chose nothing", "print.js", ['log("csv");\n', "\n"], csv, removed),
    going(
      "a function after a test module",
      "src/lib.rs",
      [`${first}fn nearest() {}\n${module("last", rounds)}`, first],
      {},
      excused,
    ),
    going(
      "a constant of a test module",
      "src/lib.rs",
      [first + module("last", `    pub const nearest: F = f;\n${rounds}`), first],
      {},
      removed,
    ),
  ]);
});
