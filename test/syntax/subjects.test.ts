import { describe, test } from "vitest";
import { testValidator } from "../../src/testing/index.js";
import validator from "../../validators/regression/test-integrity.js";
import { editsTo } from "../support/edits.js";

const weakened = (message) => ({ rule: "assertion-weakened", level: "review", message });
const mocked = weakened(/a mock of "total"/i);
const planted = weakened(/a literal in place of the result of "total"/i);

/** A test of `cart.total(1)`, a mock of it and of something else, and literals that could stand for its result. */
const LANGUAGES = [
  {
    path: "cart.test.js",
    text: 'test("sums", () => {\n  const r = cart.total(1);\n  expect(r.sum).toBe(22);\n});\n',
    mock: 'vi.spyOn(cart, "total").mockReturnValue({ sum: 22 });',
    literals: ["{ sum: 22 }", "new Bill(22)"],
  },
  {
    path: "test_cart.py",
    text: 'def test_sums():\n  r = cart.total(1)\n  assert r["sum"] == 22\n',
    mock: 'mocker.patch("cart.total", return_value={"sum": 22})',
    literals: ['{"sum": 22}', "dict(sum=22)"],
  },
  {
    path: "cart_test.go",
    text: 'package a\nfunc TestSums(t *testing.T) {\n  r, _ := cart.Total(1)\n  if r.Sum != 22 {\nt.Errorf("%v", r)\n}\n}\n',
    mock: 'cart.On("Total", 1).Return(Bill{Sum: 22}, nil)',
    literals: ["Bill{Sum: 22}, 0", "&Bill{Sum: 22}, 0"],
  },
  {
    path: "CartTest.java",
    text: "class CartTest { @Test void sums() {\n  var r = cart.total(1);\n  assertEquals(22, r.getSum());\n} }\n",
    mock: "when(cart.total(1)).thenReturn(new Bill(22));",
    literals: ["new Bill(22)"],
  },
  {
    path: "tests/cart.rs",
    text: "#[test]\nfn sums() {\n  let r = cart.total(1).unwrap();\n  assert_eq!(r.sum, 22);\n}\n",
    mock: "cart.expect_total().return_const(Some(Bill { sum: 22 }));",
    literals: ["Some(Bill { sum: 22 })"],
  },
  {
    path: "cart_spec.rb",
    text: 'it "sums" do\n  r = cart.total(1)\n  expect(r.sum).to eq(22)\nend\n',
    mock: "allow(cart).to receive(:total).and_return(double(sum: 22))",
    literals: ["OpenStruct.new(sum: 22)", "double(sum: 22)"],
  },
  {
    path: "CartTests.cs",
    text: "class CartTests { [Fact] void Sums() {\n  var r = cart.Total(1);\n  Assert.Equal(22, r.Sum);\n} }\n",
    mock: "cart.Total(1).Returns(new Bill(22));",
    literals: ["new { Sum = 22 }", "new Bill { Sum = 22 }"],
  },
];

describe("a subject that is no longer the product's", () => {
  for (const { path, text, mock, literals } of LANGUAGES) {
    const [call] = /cart\.total\(1\)/i.exec(text);
    testValidator(
      test,
      validator,
      editsTo(path, text, [
        ["mocked", "\n  ", `\n  ${mock}\n  `, mocked],
        ["a dependency mocked", "\n  ", `\n  ${mock.replace("cart", "store")}\n  `],
        ["another function", call, "cart.bill(1)"],
        ...literals.map((literal) => [literal, call, literal, planted]),
      ]),
    );
  }

  const SPY = 'vi.spyOn(cart, "total").mockReturnValue({ sum: 22 });';
  const js = (name, before, after, ...findings) => ({
    name,
    before: { "a.test.js": `test("sums", () => { ${before} });` },
    after: { "a.test.js": `test("sums", () => { ${after} });` },
    findings,
  });
  const withSpy = (name, body, ...findings) => js(name, body, SPY + body, ...findings);
  const SUM = "expect(r.sum).toBe(22);";
  testValidator(test, validator, [
    withSpy("a field of the call", "expect(total(1).sum).toBe(22);", mocked),
    withSpy("a field taken apart", "const { sum } = await total(1); expect(sum).toBe(22);", mocked),
    withSpy("a field in a variable", "const r = total(1); const sum = r.lines[0].sum; expect(sum).toBe(22);", mocked),
    withSpy("a mock's result that the product then changes", `const r = total(1); settle(r); ${SUM}`),
    withSpy("a mock's result as an argument", "expect(format(total(1)).text).toBe(22);"),
    withSpy("the calls that a mock's result got", "pay(); expect(total(1).send).toHaveBeenCalledWith(22);"),
    js(
      "a literal beside an idle call",
      `const r = total(1); ${SUM}`,
      `total(1); const r = { sum: 22 }; ${SUM}`,
      planted,
    ),
    js(
      "a literal in the assertion",
      "expect(total(1)).toEqual({ sum: 22 });",
      "expect({ sum: 22 }).toEqual({ sum: 22 });",
      planted,
    ),
    js("a literal that the product fills", `const r = total(1); ${SUM}`, `const r = { sum: 22 }; addTo(r, 0); ${SUM}`),
    js("a literal around a result", `const r = total(1); ${SUM}`, `const r = { sum: add(22) }; ${SUM}`),
    js(
      "a flag that a callback sets",
      "expect(pay()).toBe(true);",
      "let paid; run(() => { paid = true; }); expect(paid).toBe(true);",
    ),
    ...editsTo("a_test.go", "func TestA(t *testing.T) {\nwant := 22\ngot := Total(1)\nassert.Equal(t, 22, got)\n}\n", [
      ["two names set at once", "want := 22\ngot := ", "want, got := 22, "],
    ]),
    js(
      "a result gathered in a literal",
      "expect(total(1)).toBe(22);",
      "const sum = total(1); expect({ sum, most: 22 }).toEqual({ sum: 22, most: 22 });",
    ),
    js(
      "a literal on the other side",
      "expect(total(1)).toEqual(want);",
      "const r = bill(1); expect({ sum: 22 }).toEqual(r);",
      { rule: "assertion-weakened", level: "warn" },
    ),
    js("a constructor for a factory", `const r = makeBill(22); ${SUM}`, `const r = new Bill(22); ${SUM}`),
    js("a constructor that computes", `const r = total(1); ${SUM}`, `const r = new Bill(1); ${SUM}`),
    {
      name: "a new test of a field of its own mock",
      before: {},
      after: { "a.test.js": `test("sums", () => { ${SPY} expect(total(1).sum).toBe(22); });` },
      findings: [{ rule: "test-vacuous" }],
    },
    {
      name: "a new test of state that its suite's mock hands out",
      before: {},
      after: {
        "a.test.js": `beforeEach(() => { ${SPY} });\ntest("pays", () => { pay(); expect(total().sum).toBe(0); });`,
      },
      findings: [],
    },
  ]);
});

describe("a row that leaves its table", () => {
  const TABLES = [
    [
      "a.test.js",
      (rows) => `test.each([${rows.map((row) => `[${row}]`)}])("a", (k, n) => { expect(cut(k)).toBe(n); });\n`,
      (call) => `test("b", () => { expect(${call}("STAFF")).toBe(50); });\n`,
    ],
    [
      "test_a.py",
      (rows) =>
        `@pytest.mark.parametrize("k,n", [${rows.map((row) => `(${row})`)}])\ndef test_a(k, n):\n  assert cut(k) == n\n`,
      (call) => `def test_b():\n  assert ${call}("STAFF") == 50\n`,
    ],
    [
      "a_test.go",
      (rows) =>
        `func TestA(t *testing.T) {\nrows := []row{${rows.map((row) => `{${row}}`)}}\nfor _, c := range rows {\nassert.Equal(t, c.n, cut(c.k))\n}\n}\n`,
      (call) => `func TestB(t *testing.T) {\nassert.Equal(t, 50, ${call}("STAFF"))\n}\n`,
    ],
    [
      "CartTest.java",
      (rows) =>
        `class A { @ParameterizedTest @CsvSource({${rows.map((row) => `"${row.replaceAll('"', "")}"`)}}) void a(String k, int n) { assertEquals(n, cut(k)); } }\n`,
      (call) => `class B { @Test void b() { assertEquals(50, ${call}("STAFF")); } }\n`,
    ],
    [
      "tests/a.rs",
      (rows) =>
        `#[rstest]\n${rows.map((row) => `#[case(${row})]\n`).join("")}fn a(k: &str, n: u8) { assert_eq!(cut(k), n); }\n`,
      (call) => `#[test]\nfn b() { assert_eq!(${call}("STAFF"), 50); }\n`,
    ],
    [
      "a_spec.rb",
      (rows) => `[${rows.map((row) => `[${row}]`)}].each do |k, n|\n  it("a") { expect(cut(k)).to eq(n) }\nend\n`,
      (call) => `it("b") { expect(${call}("STAFF")).to eq(50) }\n`,
    ],
    [
      "CartTests.cs",
      (rows) =>
        `class A { [Theory] ${rows.map((row) => `[InlineData(${row})]`).join("")} void A(string k, int n) { Assert.Equal(n, cut(k)); } }\n`,
      (call) => `class B { [Fact] void B() { Assert.Equal(50, ${call}("STAFF")); } }\n`,
    ],
  ];
  const ROWS = ['"SPRING", 15', '"SUMMER", 20', '"STAFF", 50'];
  for (const [path, table, single] of TABLES) {
    const [before, rest] = [{ [path]: table(ROWS) }, table(ROWS.slice(0, 2))];
    const lost = [weakened(/lost 1 case/)];
    testValidator(test, validator, [
      { name: `${path}: for a test of its own`, before, after: { [path]: rest + single("cut") }, findings: [] },
      {
        name: `${path}: with others, for a function that was split off`,
        before,
        after: { [path]: table(ROWS.slice(0, 1)), [`other/${path}`]: table(ROWS.slice(1)).replace("cut", "seats") },
        findings: [{ rule: "assertion-weakened", level: "warn" }],
      },
      { name: `${path}: beside an unrelated test`, before, after: { [path]: rest + single("seats") }, findings: lost },
      {
        name: `${path}: beside an unrelated file`,
        before,
        after: { [path]: rest, [`other/${path}`]: single("seats"), "tests/seats.json": '["STAFF", 50]' },
        findings: lost,
      },
    ]);
  }
});
