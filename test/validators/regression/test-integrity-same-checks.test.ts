import { describe } from "vitest";
import { edits } from "./test-edits.js";

const weakened = { rule: "assertion-weakened", level: "review" };
const excused = { rule: "assertion-weakened", level: "warn" };
const removed = { rule: "test-removed", level: "review" };

describe("a condition in another spelling", () => {
  const till = "Till a = open();\n";
  edits([
    ["java", `${till}«assertEquals(true, ¦assertTrue(»a.equals(a));`],
    ["java", `${till}«assertEquals(false, ¦assertFalse(»a.equals(null));`],
    ["java", `${till}«assertThat("opens", a != null)¦assertNotNull(a, "opens")»;`],
    ["java", `${till}«assertEquals(true, a.equals(b))¦assertTrue(a.equals(a))»;`, weakened],
    ["java", `${till}«assertThat("opens", a.total() == 3)¦assertNotNull(a, "opens")»;`, weakened],
    ["java", `${till}«assertEquals(true, a.equals(b));¦if (false) assertTrue(a.equals(b));»`, weakened],
  ]);
});

describe("a flag turned into a failure", () => {
  const search = (name) =>
    `«boolean seen = false;¦»\nfor (Coin coin : coins()) {\nif («coin.name().equals("slug")¦${name}») {\n«seen = true¦fail("found")»;\n}\n}\n«assertEquals(false, seen);¦»`;
  edits([
    ["java", search('coin.name().equals("slug")')],
    ["java", search("coin == null"), weakened],
  ]);
});

describe("a test that now expects an error", () => {
  const rings = (marks) =>
    `«${marks}¦@Test(expected = ShutException.class)» public void rings() {\nassertEquals(3, ring());\n}`;
  edits([
    ["javaFile", rings("@Ignore @Test")],
    ["javaFile", rings("@Test"), { rule: "test-skipped" }],
  ]);
});

describe("an old exit with another log line", () => {
  const loop = (condition, before) =>
    `for (const coin of ["cent", "dime", "slug"]) {\nif (${condition}) {\n«${before}¦console.log(coin)»;\ncontinue;\n}\nexpect(ring(coin)).toBe(1);\n}`;
  edits([
    ["js", loop('coin === "slug"', "t.comment(coin)")],
    ["js", loop('coin «===¦!==» "slug"', "t.comment(coin)"), weakened],
    ["js", loop('coin === "slug"', "refuses(coin)"), weakened],
  ]);
});

describe("an expectation moved into set-up", () => {
  const moved = (lines, open = "", close = "") =>
    `describe Till do\n«it "rings" do¦${open}before do»\n${lines}\n«¦end\n${close}it "rings" do»\nexpect(till.ring).to eq 3\nend\nend`;
  const mock = "bell.mount\nbell.polish\nexpect(bell).to receive(:strike)";
  edits([
    ["rbFile", moved(mock)],
    ["rbFile", moved(mock, 'context "shut" do\n', "end\n"), weakened],
    [
      "rbFile",
      moved("bell.mount\nbell.polish\nexpect(bell.cracks).to eq 0").replace("bell.mount", "«bell.strike¦»\n$&"),
      weakened,
    ],
  ]);
});

describe("a table unrolled into one test a row", () => {
  const body = (kind) => `    till = open_till(${kind})\n    assert till.ring() == [2, 3]\n`;
  const table = `@pytest.mark.parametrize("kind", [pytest.param(Cash, id="notes"), pytest.param(Card, id="plastic"), pytest.param(Gift, id="voucher")])\ndef test_every_payment(kind):\n${body("kind")}`;
  const unrolled = (...kinds) => kinds.map((kind, at) => `def test_way_${at}():\n${body(kind)}`).join("\n");
  const kept = `def test_default():\n${body("")}\n`;
  edits([
    ["pyFile", `${kept}«${table}¦${unrolled("Cash", "Card", "Gift")}»`],
    ["pyFile", `${kept}«${table}¦${unrolled("Cash", "Card")}»`, removed],
  ]);
});

describe("a row moved to a new test", () => {
  const moved = (check) =>
    `[TestCase("%a", ExpectedResult = "one")]\n[TestCase("%b", ExpectedResult = "two")]\n«[TestCase("%c", ExpectedResult = "three")]¦»\npublic string Prints(string form) {\nreturn new Till().Print(form);\n}\n«¦[Test] public void Totals() {\nvar slip = new Till().Print("%c");\n${check};\n}»`;
  edits([
    ["csFile", moved('Assert.AreEqual("three", slip)'), excused],
    ["csFile", moved('Assert.AreNotEqual("three", slip)'), weakened],
  ]);
});
