import { test } from "vitest";
import { testValidator } from "../../src/testing/index.js";
import validator from "../../validators/regression/test-integrity.js";
import { editsTo } from "../support/edits.js";

const skipped = "test-skipped";
const conditional = { rule: "test-skipped", level: "review" };
const removed = { rule: "test-removed", level: "review" };
const weakened = { rule: "assertion-weakened", level: "review" };
const vacuous = { rule: "test-vacuous", level: "review" };

const skipsOne = { ...weakened, message: /skips an assertion/ };
const edited = { rule: "expectation-changed", level: "warn" };
const excused = { rule: "test-removed", level: "warn" };

const GINKGO = `package cart
var _ = Describe("Cart", func() {
	It("sums", func() {
		Expect(Sum(2, 3)).To(Equal(55))
		Expect(Ratio()).To(BeNumerically("~", 0.5, 0.001))
	})
	DescribeTable("doubles", func(a, b int) { Expect(Double(a)).To(Equal(b)) },
		Entry("one", 1, 2),
		Entry("negative", -7, -14),
	)
})
`;
const GO_EXAMPLE = "func ExampleFormat() {\n\tfmt.Println(Format(7))\n\t// Output: 7\n}\n";
const GO = `package cart
func TestParse(t *testing.T) {
	for name, row := range rows {
		t.Run(name, func(t *testing.T) {
			require.Equal(t, row.want, Parse(row.in))
		})
	}
}
${GO_EXAMPLE}`;
const AVA_MACRO = "test('doubles', doubling, 'x', 3);\n";
const AVA = `test('splits', t => {\n\tt.deepEqual(parts('a b'), {first: 'a'});\n});\n${AVA_MACRO}`;
const TAP = `t.test('outer', async t => {
  t.strictSame(parts('a b'), ['a', 'b'])
  t.test('inner', async st => { st.equal(name(), 'bob'); st.equal(age(), 41) })
})
t.test('other', assert => { assert.same(keys(), ['k']); assert.end() })
`;
const PLAYWRIGHT = `test.describe('shop', () => {
  test('buys', async ({ page, browserName }) => {
    await expect(page.getByRole('heading')).toHaveText('Thanks');
    await test.step('pay', async () => { await expect(page).toHaveURL('/done'); });
  });
});
`;
const DENO_NAMED = "Deno.test(function loads() { assertThrows(() => load(), RangeError); });\n";
const DENO = `Deno.test("sums", () => { assertEquals(sum(2, 3), 55); });
Deno.test({ name: "ages", fn() { assertEquals(age(), 41); } });
${DENO_NAMED}`;
const JEST_ROW = `  \${-7} | \${-14}\n`;
const JEST = `it.each\`\n  a | b\n  \${1} | \${2}\n${JEST_ROW}\`('doubles', ({ a, b }) => { expect(double(a)).toBe(b); });
it('sums', () => { expect(sum()).toEqual({ n: 55, unit: 'kg' }); });
`;
const MOQ = 'repo.Verify(r => r.Save("k"), Times.Once);';
const MSTEST = `[TestClass]
public class CartTests {
  [TestMethod]
  public void Loads() {
    Assert.ThrowsException<RangeException>(() => Cart.Load("x"));
    ${MOQ}
  }
}
`;
const JUNIT = `class CartTest {
  @Test
  void saves() { verify(repo).save("k"); }
  @ParameterizedTest
  @MethodSource("rows")
  void doubles(int a, int b) { assertEquals(b, twice(a)); }
  static Stream<Arguments> rows() { return Stream.of(Arguments.of(1, 2), Arguments.of(-7, -14)); }
}
`;
const PYTEST = "def test_sum():\n    got = total(2, 3)\n    assert got == 55\n";
const RUST = `#[test]
fn sums() { let got = sum(2, 3); assert_eq!(got, Ok(55)); }
#[test]
#[should_panic(expected = "empty")]
fn refuses() { load("x"); }
`;

const RSPEC = `it "adds" do
  expect { cart.add(pen) }.to change { cart.size }.by(1)
  expect { cart.add(ink) }.to change(cart, :sum).from(5).to(9)
  expect { cart.add(box) }.to raise_error(Full).with_message("full")
end
`;
const PARTS = '!(strings.Contains(s, "one") && strings.Contains(s, "two") && strings.Contains(s, "six"))';
const RERUN = "exec.Command(os.Args[0]).Run()";
const GO_TYPES = "func TestTypes(t *testing.T) {\nvar sink Sink = OpenFile(path)\nsink.Drain(buffer)\n}\n";
const GO_PARTS = `package a\nfunc TestPage(t *testing.T) {\ns := Page()\nif ${PARTS} {\nt.Error(s)\n}\n}\n${GO_TYPES}`;

const CLAIMS = [..."abcdefghi"].map((key, at) => `expect(read("${key}")).toBe(${at + 10});`);
const LONG = `test("everything", () => {\n${CLAIMS.join("\n")}\n});\n`;
const SPLIT = CLAIMS.map((claim, at) => `test("key ${at}", () => { ${claim} });\n`).join("");

testValidator(test, validator, [
  ...editsTo("long.test.js", LONG, [["split in many", LONG, SPLIT]]),
  ...editsTo(
    "new_test.go",
    "package a\nfunc TestA(t *testing.T) {\nassert := assert.New(t)\nassert.Equal(1, A())\n}\n",
    [["without its asserter", "assert := assert.New(t)\nassert.Equal(", "assert.Equal(t, "]],
  ),
  ...editsTo("spec/codec_spec.rb", "describe Codec do\n  it { is_expected.to eq(FastJson) }\nend\n", [
    [
      "prose in its place",
      "it { is_expected.to eq(FastJson) }",
      "# It is expected to be eq to FastJson (see below).",
      removed,
    ],
  ]),
  ...editsTo(
    "Tests/ListTests.cs",
    "class L { [Fact] void A() { Assert.IsNotNull(all); Assert.AreEqual(1, all.Count); } }",
    [["xUnit's words", "IsNotNull(all); Assert.AreEqual(1, all.Count)", "NotNull(all); Assert.Single(all)"]],
  ),
  ...editsTo("test/browser.js", "test('loads', t => { t.is(load(), 7); });\n", [
    ["a project's wrapper", "test('loads',", "browserTest('loads a page', [webkit],"],
  ]),
  ...editsTo("spec/cart_spec.rb", RSPEC, [
    ["any change", ".by(1)", "", weakened],
    ["a bound for a change", ".by(1)", ".by_at_least(1)", weakened],
    ["any end", ".to(9)", "", weakened],
    ["any start and end", ".from(5).to(9)", "", weakened],
    ["any message", '.with_message("full")', "", weakened],
    ["the message as an argument", ').with_message("full")', ', "full")'],
    ["another amount", ".by(1)", ".by(2)", edited],
  ]),
  ...editsTo(
    "ErrorTest.java",
    'class E { @Test void a() { assertThat(error).isInstanceOf(Full.class).hasMessage("full"); } }',
    [["any message", '.hasMessage("full")', "", weakened]],
  ),
  ...editsTo("page_test.go", GO_PARTS, [
    ["three parts in one text", PARTS, "!strings.Contains(s, `one\\ntwo\\nsix`)", edited],
    ["two of three parts in one text", PARTS, "!strings.Contains(s, `one\\ntwo`)", weakened, edited],
    ["a child process's branch", "s :=", `if isChild() {\nCrash()\nreturn\n}\n${RERUN}\ns :=`],
    ["a child process's callback", "s :=", `if inChild(func() { Crash() }) {\nreturn\n}\n${RERUN}\ns :=`],
    ["a bare return before a child process", "s :=", `if onCI() {\nreturn\n}\n${RERUN}\ns :=`, conditional],
    ["a return after some work", "s :=", "if onCI() {\nClean()\nreturn\n}\ns :=", conditional],
    ["a test of types left to the compiler", GO_TYPES, "var _ Sink = (*File)(nil)\n", excused],
    ["a test of types beside another type's check", GO_TYPES, "var _ Source = (*Pipe)(nil)\n", removed],
  ]),
  ...editsTo("suite_test.go", GINKGO, [
    ["a decorator", '"sums",', '"sums", Pending,', skipped],
    ["a focus", '"sums",', '"sums", Focus,', skipped],
    ["a label", '"sums",', '"sums", Label("fast"),'],
    ["a pending table", "DescribeTable", "XDescribeTable", skipped],
    ["a pending entry", 'Entry("neg', 'PEntry("neg', weakened],
    ["a bound for a value", "Equal(55)", 'BeNumerically(">", 0)', weakened],
    ["a wider tolerance", "0.001", "0.4", weakened],
  ]),
  ...editsTo("cart_test.go", GO, [
    ["every subtest skipped", "require.", "t.Skip()\nrequire.", skipped],
    ["one subtest skipped", "require.", 'if name == "hex" { t.Skip() }\nrequire.', conditional],
    ["an example deleted", GO_EXAMPLE, "", removed],
    ["a TestMain that runs nothing", "func Ex", "func TestMain(m *testing.M) { os.Exit(0) }\nfunc Ex", skipped],
    ["a TestMain that runs all", "func Ex", "func TestMain(m *testing.M) { os.Exit(m.Run()) }\nfunc Ex"],
  ]),
  ...editsTo("test/ava.js", AVA, [
    ["a part for the whole", "t.deepEqual", "t.like", weakened],
    ["an assertion skipped", "t.deepEqual", "t.deepEqual.skip", skipsOne],
    ["one skipped beside a new one", "t.deepEqual", "t.is(size(), 4); t.deepEqual.skip", skipsOne],
    ["a new one that is skipped", "t.deepEqual", "t.is.skip(size(), 4); t.deepEqual"],
    ["a macro's test deleted", AVA_MACRO, "", removed],
    ["only a pass", "test('doubles", "test('new', t => { t.pass(); });\ntest('doubles", vacuous],
    ["a pass after some code", "test('doubles", "test('new', t => { load(); t.pass(); });\ntest('doubles"],
  ]),
  ...editsTo("test/tap.js", TAP, [
    ["a focus", "t.test('other", "t.only('other", skipped],
    ["a match for equality", "t.strictSame", "t.match", weakened],
    ["a subtest's assertion dropped", "; st.equal(age(), 41)", "", weakened],
    ["an assertion skipped", "41)", "41, 'age', { skip: true })", skipsOne],
    ["an assertion left to do", "['k'])", "['k'], { todo: 'later' })", skipsOne],
    ["an assertion skipped on Windows", "41)", "41, { skip: isWindows })", skipsOne],
    ["a skip that is off", "41)", "41, 'age', { skip: false })"],
    ["an expected value with such a key", "['k'])", "{ skip: true })", edited],
    ["an end dropped", "; assert.end()", ""],
  ]),
  ...editsTo("e2e/shop.spec.ts", PLAYWRIGHT, [
    ["a skip", "await expect(page.get", "test.skip(true, 'x'); await expect(page.get", skipped],
    [
      "a skip for a browser",
      "await expect(page.get",
      "test.skip(browserName === 'webkit'); await expect(page.get",
      conditional,
    ],
    ["a group skipped", "  test('buys", "  test.skip();\n  test('buys", skipped],
    [
      "a group skipped on phones",
      "  test('buys",
      "  test.skip(({ isMobile }) => isMobile, 'x');\n  test('buys",
      conditional,
    ],
    ["a step skipped", "test.step(", "test.step.skip(", weakened],
    ["visible for its text", "toHaveText('Thanks')", "toBeVisible()", weakened],
    ["a soft assertion", "expect(page.get", "expect.soft(page.get"],
  ]),
  ...editsTo("cart_test.ts", DENO, [
    ["ignored", '"ages",', '"ages", ignore: true,', skipped],
    ["ignored on Windows", '"ages",', '"ages", ignore: isWindows,', conditional],
    ["a named function deleted", DENO_NAMED, "", removed],
    [
      "the other form",
      '"sums", () => { assertEquals(sum(2, 3), 55); }',
      '{ name: "sums", fn() { assertEquals(sum(2, 3), 55); } }',
    ],
  ]),
  ...editsTo("cart.test.js", JEST, [
    ["a template's row dropped", JEST_ROW, "", weakened],
    ["any number", "n: 55", "n: expect.any(Number)", weakened],
    ["a wildcard for a new field", "n: 55", "id: expect.any(String), n: 55", edited],
  ]),
  ...editsTo("Tests/CartTests.cs", MSTEST, [
    ["no longer a test class", "[TestClass]", "", skipped],
    ["made private", "public void", "private void", skipped],
    ["any exception", "<RangeException>", "<Exception>", weakened],
    ["a verification dropped", MOQ, "", weakened],
    ["any argument", '"k"', "It.IsAny<string>()", weakened],
    ["a message for the reader", 'Load("x"))', 'Load("x"), "why")'],
    ["the newer name", "ThrowsException", "ThrowsExactly"],
  ]),
  ...editsTo("src/test/CartTest.java", JUNIT, [
    ["made private", "void saves", "private void saves", skipped],
    ["a provided row dropped", ", Arguments.of(-7, -14)", "", weakened],
    ["any argument", '"k"', "any()", weakened],
    ["a wildcard for a new parameter", '"k"', '"k", any()', edited],
  ]),
  ...editsTo("test_cart.py", PYTEST, [
    ["one of several", "== 55", "in (54, 55)", weakened],
    ["a tuple", "got == 55", "(got == 55, 'why')", weakened],
    ["arithmetic", "def test", "def test_new():\n    assert 1 + 1 == 2\ndef test", vacuous],
    ["shadowed", "55\n", "55\ndef test_sum():\n    assert total() == 0\n", skipped],
  ]),
  ...editsTo("tests/cart.rs", RUST, [
    ["any success", "assert_eq!(got, Ok(55))", "assert!(got.is_ok())", weakened],
    ["any panic", '(expected = "empty")', "", weakened],
  ]),
]);
