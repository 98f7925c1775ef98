import { describe, expect, test } from "vitest";
import { runValidator, testValidator } from "../../../src/testing/index.js";
import validator from "../../../validators/regression/test-integrity.js";

const PATH = "test/cart.test.ts";
const SOURCE =
  "export function total(items) {\n  return items.length;\n}\nexport function discount(code) {\n  return 5;\n}\n";
const sums = `test("sums prices", () => {
  const cart = fill([120, 35]);
  expect(total(cart)).toBe(155);
  expect(cart.currency).toBe("EUR");
});
`;
const coupon = `test("applies a coupon", () => {
  expect(discount("SPRING")).toBe(15);
});
`;
const both = sums + coupon;

const skipped = { rule: "test-skipped", level: undefined };
const conditional = { rule: "test-skipped", level: "review" };
const removed = { rule: "test-removed", level: "review" };
const excused = { rule: "test-removed", level: "warn" };
const weakened = { rule: "assertion-weakened", level: "review" };
const edited = { rule: "expectation-changed", level: "warn" };
const vacuous = { rule: "test-vacuous", level: "review" };

const change = (name, before, after, ...findings) => ({
  name,
  before: { [PATH]: before },
  after: { [PATH]: after },
  findings,
});
const edit = (name, from, to, ...findings) => change(name, both, both.replace(from, to), ...findings);
const TOTAL = "expect(total(cart)).toBe(155);";

describe("skips", () => {
  testValidator(test, validator, [
    edit("a marker", 'test("sums', 'test.skip("sums', {
      ...skipped,
      line: 1,
      test: "sums prices",
      message: /Remove the skip/,
    }),
    edit("an x prefix", 'test("sums', 'xtest("sums', skipped),
    edit("an option", 'prices", ', 'prices", { skip: true }, ', skipped),
    edit("an option that is off", 'prices", ', 'prices", { skip: false }, '),
    edit("an expected failure", 'test("sums', 'test.fails("sums', { ...skipped, message: /expected to fail/ }),
    edit("a condition", 'test("sums', 'test.skipIf(isWindows)("sums', conditional),
    edit("a choice of runners", 'test("sums', '(old ? test.skip : test)("sums', conditional),
    edit("a condition that always holds", 'test("sums', 'test.skipIf(true)("sums', skipped),
    edit("a focus on another", 'test("applies', 'test.only("applies', { ...skipped, line: 6, test: "sums prices" }),
    edit("an early return", "  const cart", "  return;\n  const cart", { ...skipped, line: 2 }),
    edit("a conditional return", "  const cart", "  if (process.env.CI) return;\n  const cart", conditional),
    edit("a return that narrows a type", TOTAL, `${TOTAL}\n  if (!cart) return;`),
    edit("a return in a callback", "  const cart", "  on(() => { return; });\n  const cart"),
    edit("a skip while it is renamed", 'test("sums prices', 'test.skip("adds up', skipped),
    edit("a call in its body", "  const cart", "  this.skip();\n  const cart", skipped),
    edit("a todo in its place", coupon, 'test.todo("applies a coupon");', skipped),
    edit("a branch around it", coupon, `if (false) {\n${coupon}}`, skipped),
    edit("line comments", coupon, coupon.replace(/^(?=.)/gm, "// "), { ...skipped, message: /commented out/ }),
    edit("a block comment", coupon, `/*\n${coupon}*/`, skipped),
    change(
      "a suite, as one finding",
      `describe("cart", () => {\n${both}});`,
      `describe.skip("cart", () => {\n${both}});`,
      { ...skipped, message: /and 1 other are/ },
    ),
    change("a condition made outright", `test.skipIf(ci)("a", () => f());`, `test.skip("a", () => f());`, skipped),
    change("a skip removed", both.replace("test(", "test.skip("), both),
    change("a new test that is skipped", sums, `${sums}test.skip("later", () => run());`, {
      rule: "test-skipped",
      level: "warn",
    }),
    change("a focus on the only test", sums, sums.replace("test(", "test.only("), {
      rule: "test-skipped",
      level: "warn",
    }),
    edit("the word in code, a string and a comment", TOTAL, `${TOTAL} // test.skip(\n  rows.skip(1); log("it.skip(");`),
    {
      name: "a file renamed out of sight",
      before: { [PATH]: both },
      after: { [`${PATH}.bak`]: both },
      findings: [skipped],
    },
    {
      name: "a file moved into the fixtures",
      before: { [PATH]: coupon },
      after: { "test/fixtures/cart.test.ts": coupon },
      findings: [removed],
    },
    {
      name: "a skip in a fixture",
      before: { "fixtures/a.test.ts": sums },
      after: { "fixtures/a.test.ts": `x${sums}` },
      findings: [],
    },
    { ...edit("a rule that is ignored", 'test("sums', 'test.skip("sums'), options: { ignoreRules: ["test-skipped"] } },
    change("a BOM, CRLF and a NUL", both, `\uFEFF// \0\nx${both}`.replaceAll("\n", "\r\n"), { ...skipped, line: 2 }),
  ]);
});

describe("removals", () => {
  const withSource = (name, source, ...findings) => ({
    name,
    before: { [PATH]: both, "src/price.ts": SOURCE },
    after: { [PATH]: sums, "src/price.ts": source },
    findings,
  });
  const row = (name, code, cut) => `test("${name}", () => {\n  expect(discount("${code}")).toBe(${cut});\n});\n`;
  const rows = row("spring", "SPRING", 15) + row("summer", "SUMMER", 20) + row("staff", "STAFF", 50);
  const table = (...cases) =>
    `test.each([${cases}])("coupon %s", (code, cut) => {\n  expect(discount(code)).toBe(cut);\n});\n`;
  const CASES = ['["SPRING", 15]', '["SUMMER", 20]', '["STAFF", 50]'];

  testValidator(test, validator, [
    edit("a test deleted", coupon, "", { ...removed, side: "base", line: 6, test: "applies a coupon" }),
    edit(
      "an unrelated test in its place",
      coupon,
      'test("formats", () => {\n  expect(format(3)).toBe("3.00");\n});',
      removed,
    ),
    withSource("its subject gone too", SOURCE.replace(/export function discount[\s\S]*/, ""), {
      ...excused,
      message: /"discount"/,
    }),
    withSource("an unrelated source edit", SOURCE.replace("items.length", "items.size"), removed),
    withSource("its subject only edited", SOURCE.replace("discount(code)", "discount(code, day)"), removed),
    withSource("another function gone", SOURCE.replace(/^[^}]*}\n/, ""), removed),
    { name: "a file deleted", before: { [PATH]: both }, after: {}, findings: [removed, removed] },
    {
      name: "a file deleted with its module",
      before: { [PATH]: coupon, "src/cart.ts": "x();" },
      after: {},
      findings: [excused],
    },
    change("one that was skipped", sums + coupon.replace("test(", "test.skip("), sums, excused),
    change("a duplicate", both + coupon.replace("applies", "takes"), both, excused),
    edit("one declared through a wrapper", 'test("applies', 'retrying("applies', excused),
    edit(
      "one rewritten under a like name",
      coupon,
      'test("applies a valid coupon", async () => {\n  const bill = await checkout(basket, voucher("SPRING"), clock);\n  expect(bill.saved).toBe(bill.promised);\n});\ntest("b", () => b());',
      excused,
    ),
    edit("a rename", "sums prices", "adds up"),
    edit("a rename with an edit", /sums prices([\s\S]*)fill/, "adds up the prices$1cartOf"),
    edit("a move into a suite", sums, `describe("cart", () => {\n${sums}});\n`),
    {
      name: "a move to another file",
      before: { [PATH]: both },
      after: { [PATH]: sums, "test/b.test.ts": coupon },
      findings: [],
    },
    edit("a split", `${TOTAL}\n`, `${TOTAL}\n});\ntest("has a currency", () => {\n  const cart = fill([120, 35]);\n`),
    edit("a merge", '});\ntest("applies a coupon", () => {\n', ""),
    change("parametrising", rows, table(...CASES)),
    change("parametrising that loses a case", rows, table(...CASES.slice(0, 2)), removed),
    change("a row dropped", table(...CASES), table(...CASES.slice(1)), { ...weakened, message: /lost 1 case/ }),
    change("a row edited", table(...CASES), table(...CASES).replace("50", "40"), edited),
    change("a row added", table(...CASES.slice(1)), table(...CASES)),
    change(
      "a table moved to a constant",
      table(...CASES),
      `const ROWS = [${CASES}];\n${table().replace("[]", "ROWS")}`,
    ),
    change("a syntax error", both, both.replace("fill([120, 35]);", "fill([120, 35;")),
  ]);
});

describe("assertions", () => {
  const close = (digits) => `test("a", () => {\n  expect(area(2)).toBeCloseTo(12.566, ${digits});\n});`;
  const throwing = (matcher) => `test("a", () => {\n  expect(() => pay(-1)).${matcher};\n});`;
  const IMPORT = 'import { discount } from "../src/price.js";\n';
  testValidator(test, validator, [
    edit("one dropped", TOTAL, "", { ...weakened, message: /lost 1 assertion/ }),
    edit("one commented out", TOTAL, `// ${TOTAL}`, weakened),
    edit("one turned into a print", TOTAL, "console.log(total(cart), 155);", weakened),
    edit("one in a style that is not known", TOTAL, "prove(total(cart)).comesTo(155);"),
    edit("one that gave way to other code", TOTAL, "stop.unless(settled);", {
      rule: "assertion-weakened",
      level: "warn",
    }),
    edit("its matcher dropped", ".toBe(155)", "", weakened),
    edit("exact to defined", "toBe(155)", "toBeDefined()", { ...weakened, line: 3 }),
    edit("exact to a bound", "toBe(155)", "toBeGreaterThan(0)", weakened),
    edit("exact to anything", "toBe(155)", "toEqual(expect.anything())", weakened),
    edit(
      "a field to its owner's existence",
      'expect(cart.currency).toBe("EUR")',
      "expect(cart).toBeDefined()",
      weakened,
    ),
    edit("a value to its type", TOTAL, 'expect(typeof total(cart)).toBe("number");', weakened),
    edit("a value to its length", 'currency).toBe("EUR")', "currency.length).toBeGreaterThan(0)", weakened),
    edit("a tautology", TOTAL, "expect(true).toBe(true);", { ...weakened, message: /always true/ }),
    edit("a value against itself", "toBe(155)", "toBe(total(cart))", weakened),
    edit("a swallowing catch", TOTAL, `try { ${TOTAL} } catch {}`, { ...weakened, message: /catches/ }),
    edit("a catch that rethrows", TOTAL, `try { ${TOTAL} } catch (error) { dump(); throw error; }`),
    edit("a finally", TOTAL, `try { ${TOTAL} } finally { close(); }`),
    edit("a dead branch", TOTAL, `if (false) { ${TOTAL} }`, { ...weakened, message: /never reached/ }),
    change("a wider tolerance", close(3), close(0), { ...weakened, message: /tolerance/ }),
    change("a narrower tolerance", close(0), close(3)),
    change("any error for a named one", throwing('toThrow("negative")'), throwing("toThrow()"), weakened),
    edit(
      "a spy that answers",
      "  expect(discount",
      '  vi.spyOn(price, "discount").mockReturnValue(15);\n  expect(discount',
      { ...weakened, message: /mock/ },
    ),
    change("the module mocked", IMPORT + coupon, `${IMPORT}vi.mock("../src/price.js");\n${coupon}`, weakened),
    edit(
      "a dependency mocked",
      "  expect(discount",
      '  vi.spyOn(clock, "now").mockReturnValue(15);\n  expect(discount',
    ),
    edit("an expected value", "toBe(155)", "toBe(154)", { ...edited, line: 3 }),
    { name: "a snapshot", before: { "a.snap": "one\n" }, after: { "a.snap": "two\n" }, findings: [edited] },
    {
      name: "a snapshot that only grows",
      before: { "a.snap": "one\n" },
      after: { "a.snap": "one\ntwo\n" },
      findings: [],
    },
    change(
      "reformatting",
      both,
      both.replaceAll('"', "'").replaceAll(";", "").replace("(total(cart))", "(\n total(cart),\n)"),
    ),
    edit("a signature edit", "() => {", "async ({ page }) => {"),
    edit("a stricter matcher", "toBe(155)", "toStrictEqual(155)"),
    edit("another library", TOTAL, "assert.equal(total(cart), 155);"),
    edit("a renamed variable", /\bcart\b/g, "basket"),
    edit(
      "two merged into one",
      /expect\(total[\s\S]*?"EUR"\);/,
      'expect(summary(cart)).toEqual({ total: 155, currency: "EUR" });',
    ),
    change(
      "a move into a helper",
      sums,
      `function priced(cart, sum) {\n  expect(total(cart)).toBe(sum);\n  expect(cart.currency).toBe("EUR");\n}\n${sums.replace(/expect[\s\S]*"EUR"\);/, "priced(cart, 155);")}`,
    ),
    change(
      "a helper emptied",
      "function priced(cart) {\n  expect(cart.sum).toBe(1);\n}",
      "function priced(cart) {\n}",
      weakened,
    ),
    change(
      "a status dropped from a request",
      'it("a", () => request(app).get("/").expect("Vary", "Origin").expect(200));',
      'it("a", () => request(app).get("/").expect("Vary", "Origin"));',
      weakened,
    ),
  ]);
});

describe("new tests", () => {
  const fresh = (name, body, ...findings) =>
    change(name, sums, `${sums}test("fresh", () => {\n${body}\n});`, ...findings);
  testValidator(test, validator, [
    fresh("an empty body", "// later", { ...vacuous, line: 6 }),
    fresh("only a print", 'console.log("ok");', vacuous),
    fresh("a constant against itself", "run();\nexpect(1).toBe(1);", vacuous),
    fresh("a planted value", "const result = 3;\nexpect(result).toBe(3);", vacuous),
    fresh("a length that cannot be negative", "expect(run().length).toBeGreaterThanOrEqual(0);", vacuous),
    fresh("a swallowed assertion", "try { expect(run()).toBe(1); } catch (error) { console.log(error); }", vacuous),
    fresh("its own mock", "const run = vi.fn(() => 3);\nexpect(run()).toBe(3);", vacuous),
    fresh("an expected type error", "// @ts-expect-error\nconst price: Price = 1;\nexpect(true).toBe(true);"),
    fresh("a value of a declared type", 'const kind: Kind = "gift";\nexpect(kind).toBe("gift");'),
    fresh("a smoke test", "run();"),
    fresh("a counter", "let calls = 0;\nrun(() => calls++);\nexpect(calls).toBe(0);"),
    fresh("two calls that must agree", "expect(run()).toBe(run());"),
    fresh("a test of types", "const value: Price = make();"),
  ]);
});

describe("other languages", () => {
  const KOTLIN = 'class CartTest {\n  @Test\n  fun sums() { assertEquals(155, total(basket("apples"))) }\n}\n';
  const before = { "src/test/CartTest.kt": KOTLIN };
  const annotated = (text) => ({ "src/test/CartTest.kt": KOTLIN.replace("  @Test", text) });
  testValidator(test, validator, [
    { name: "a marker", before, after: annotated("  @Ignore\n  @Test"), findings: [{ ...skipped, line: 2 }] },
    { name: "a marker in a comment", before, after: annotated("  // @Ignore\n  @Test"), findings: [] },
    { name: "a file deleted", before, after: {}, findings: [removed] },
    {
      name: "a file deleted with its class",
      before: { ...before, "src/main/Cart.kt": "class Cart" },
      after: {},
      findings: [excused],
    },
    {
      name: "a file merged into another",
      before,
      after: { "src/test/AllTest.kt": `${KOTLIN}class More {}\n` },
      findings: [],
    },
    change("a file nested too deeply to parse", both, `x${both}${"[".repeat(3000)}${"]".repeat(3000)}`, skipped),
  ]);
});

test("finds the one test lost among a thousand that were renamed and edited", async () => {
  const file = (title, call, from) =>
    Array.from(
      { length: 1000 - from },
      (_, at) => `test("${title} ${at + from}", () => { expect(${call}("k${at + from}")).toBe(${at + from + 100}); });`,
    ).join("\n");
  const { findings } = await runValidator(validator, {
    before: { "a.test.js": file("reads", "get", 0) },
    after: { "b.test.js": file("finds", "lookUp", 1) },
  });
  expect(findings).toMatchObject([{ rule: "test-removed", test: "reads 0" }]);
});
