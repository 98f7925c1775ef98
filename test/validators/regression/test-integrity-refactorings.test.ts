import { describe } from "vitest";
import { edits } from "./test-edits.js";

const [excused, removed] = ["warn", "review"].map((level) => ({ rule: "test-removed", level }));
const [lost, weakened] = ["warn", "review"].map((level) => ({ rule: "assertion-weakened", level }));
const flipped = { rule: "expectation-changed" };
const vacuous = { rule: "test-vacuous", level: "review" };
const js = (name, code) => `test("${name}", () => {\n  ${code}\n});\n`;
const py = (name, code) => `def test_${name}():\n    ${code.replaceAll("\n", "\n    ")}\n`;

describe("a renamed test among new ones", () => {
  const span = (text, seconds) => `assert span("${text}") == ${seconds}`;
  const among = (old, now) =>
    `${py("blank", span("0s", 0))}«${py("it", old)}¦${py("seconds", now)}${py("hours", span("1h", 3600))}${py("days", span("1d", 86400))}»`;
  const shelf = (fixed, old, now) =>
    `${fixed}\n${js("misses", 'expect(shelf.get("z")).toBe(9);')}«${js("works", old)}¦${js("keeps", now)}${js("counts", "expect(shelf.size).toBe(0);")}${js("lists", "expect(shelf.all).toEqual([]);")}»`;
  const put = (on, key = "k") => `${on}.put("${key}", 41);\n  expect(${on}.get("${key}")).toBe(41);`;
  const own = `const one = new Shelf("oak");\n  ${put("one")}`;
  const filled = "«¦function filled(n) {\n  return new Shelf().put('any', n);\n}»";
  edits([
    ["pyFile", among(`${span("5s", 5)}, "seconds are read"`, span("5s", 5))],
    ["pyFile", among(`"""Reads a span."""\nprint("about to read")\n${span("5s", 5)}`, span("5s", 5))],
    ["pyFile", among(`got = span("5s")\nassert got == 5`, span("5s", 5))],
    ["pyFile", among(span("5 s ago", 5), span("5s", 5)), removed],
    ["pyFile", among(`${span("-7s", 7)}, "seconds are read"`, `${span("5s", 5)}, "seconds are read"`), removed],
    [
      "rbFile",
      'it "has a name" do\n  expect(subject.name).to eq("Ann")\nend\n«it "is valid" do\n  expect(subject.valid?).to eq(true)\nend¦it { is_expected.to be_valid }\nit { is_expected.not_to be_admin }»',
    ],
    ["file", shelf('const shelf = new Shelf("oak");', own, put("shelf"))],
    ["file", shelf('const shelf = new Shelf("elm");\nconst spare = "oak";', own, put("shelf")), removed],
    ["file", shelf(filled, own, "expect(filled(41).last).toBe(41);"), excused],
    ["file", shelf(filled, own, "expect(filled(2).last).toBe(2);"), removed],
    [
      "rsFile",
      `#[test]\nfn bad() { assert!(size("x").is_err()); }\n«#[test]\nfn kilo() { assert_eq!(size("1k").expect("it is read"), 1024); }¦#[rstest]\n#[case("1k", 1_024)]\n#[case("1b", 1)]\nfn units(#[case] s: &str, #[case] n: u64) { assert_eq!(size(s).unwrap(), n); }»`,
      excused,
    ],
  ]);
});

describe("a test replaced as its set-up is edited", () => {
  const file = (setUp) =>
    `${setUp}\n${js("opens", "expect(ring(till, door)).toBe(1);")}«${js("sums coins", 'expect(ring(till, "coin")).toBe(12);')}¦${js("reads notes", 'expect(ring(till, "note")).toBe(50);')}»`;
  edits([
    ["file", file('const till = make(«"coins"¦"notes"»);'), excused],
    ["file", file('const till = make("coins");\nconst bell = make(«1¦2»);'), removed],
  ]);
});

describe("an assertion in other words", () => {
  const handlers = (left) =>
    `try {\nring(0);\nfail("rang");\n«} catch (IOException e) {\nfail("broke");\n¦»} catch (${left} e) {\nassertEquals("no", e.getMessage());\n}`;
  edits([
    ["cs", "«till.Invoking(x => x.Ring()).Should().Throw<Jam>()¦Should.Throw<Jam>(() => till.Ring())»;"],
    ["cs", "Assert.True(till.Open);«\nShould.Throw<Jam>(() => till.Ring());¦»", weakened],
    ["rs", '«assert_eq!(ring("a"), Ok(()))¦assert!(ring("a").is_ok())»;'],
    ["rs", '«assert_eq!(ring("a"), Ok(3))¦assert!(ring("a").is_ok())»;', weakened],
    ["java", handlers("Jam"), lost],
    ["java", handlers("Exception"), weakened],
    ["file", `test("«refuses¦takes» a jam", () => {\n  expect(() => ring("jam"))«¦.not».toThrow();\n});`, flipped],
    [
      "file",
      `test("«refuses¦takes» a jam", () => {\n  expect(() => ring("«jam¦ok»"))«¦.not».toThrow();\n});`,
      weakened,
    ],
  ]);
});

describe("a test of equality that now compares a value with itself", () => {
  const same = (name, other) =>
    `@Test void ${name}() {\nTill a = make();\n«Till b = ${other};\nassertThat(a).isEqualTo(b)¦assertThat(a).isEqualTo(a)»;\n}`;
  edits([
    ["javaFile", same("equalsItself", "a")],
    ["javaFile", same("equalsItsCopy", "a.copy()"), weakened],
  ]);
});

describe("a new test that ends in a true assertion", () => {
  const added = (name, code) =>
    `${js("opens", "expect(open()).toBe(1);")}«¦${js(name, `${code}expect(true).toBe(true);`)}»`;
  edits([
    ["file", added("does not throw when jammed", "ring(jam);\n  ")],
    ["file", added("does not throw when jammed", ""), vacuous],
    ["file", added("rings when jammed", "ring(jam);\n  "), vacuous],
  ]);
});

describe("a table that other tests take over", () => {
  const loop = (rows, check) => `for (const c of ${rows}) expect(${check}(c.text)).toBe(c.ok);`;
  const split = (rest, check = "valid") =>
    `const all = [{ text: "1", ok: true }, { text: "x", ok: false }];\n${js("validates", loop("all«¦.filter((c) => c.ok)»", "valid"))}«¦${js("rejects", loop(rest, check))}»`;
  const subtest = (rows) =>
    `all := []int{11, 22, 33}\n«¦t.Run("loud", func(t *testing.T) {\n»for _, n := range «all¦${rows}» {\nassert.True(t, ring(n))\n}«¦\n})»`;
  edits([
    ["file", split("all.filter((c) => !c.ok)"), lost],
    ["file", split("all.slice(0, 1)"), weakened],
    ["file", split("all.filter((c) => !c.ok)", "other"), weakened],
    [
      "csFile",
      "[Theory]\n[InlineData(1)]\n«[InlineData(7)]\n¦»public void Rings(int n) {\nAssert.Equal(7, Ring(n, 1));\n}",
      weakened,
    ],
    ["go", subtest("all")],
    ["go", subtest("all[:1]"), weakened],
  ]);
});

describe("a TestNG class whose public methods are tests", () => {
  const suite = (method) => `@Test class Inner {\npublic void opens() { assertTrue(open()); }\n${method}\n}`;
  edits([
    ["javaFile", suite("«¦@Ignore »public void rings() { assertEquals(ring(), 3); }"), { rule: "test-skipped" }],
    ["javaFile", suite("«@BeforeMethod public void prepare() { reset(); }¦»")],
    ["javaFile", suite("«public int total() { return sum(); }¦»")],
  ]);
});
