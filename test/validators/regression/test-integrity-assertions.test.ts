import { describe, test } from "vitest";
import { testValidator } from "../../../src/testing/index.js";
import validator from "../../../validators/regression/test-integrity.js";
import { edits, FILES, side } from "./test-edits.js";

const weakened = { rule: "assertion-weakened", level: "review" };
const excused = { rule: "assertion-weakened", level: "warn" };
const edited = { rule: "expectation-changed" };

describe("an asynchronous assertion", () => {
  const unawaited = { ...weakened, message: /no longer waits/ };
  edits([
    ["js", '«await ¦»expect(ring()).rejects.toThrow("shut");', unawaited],
    ["js", "«return ¦void »expect(ring()).resolves.toBe(3);", unawaited],
    ["js", "«await ¦»assert.rejects(ring(), Shut);", unawaited],
    ["js", "«await ¦»t.throwsAsync(ring());", unawaited],
    ["js", "«return ¦»ring().should.eventually.equal(3);", unawaited],
    ["js", '«await ¦»expect(page.getByRole("alert")).toBeVisible();', unawaited],
    ["js", '«await ¦»request(app).get("/").expect(200);', unawaited],
    ["cs", "«await ¦»Assert.ThrowsAsync<Shut>(() => Ring());", unawaited],
    ["cs", "«await ¦_ = »ring.Should().ThrowAsync<Shut>();", unawaited],
    ["js", "«await ¦»expect(ring()).resolves.toBe(3);«¦\nexpect(shut()).toBe(1);»", unawaited],
    ["js", "«expect(await ring())¦expect(ring()).resolves».toBe(3);", unawaited],
    ["js", "«await ¦»waitFor(() => expect(ring()).toBe(3));", unawaited],
    ["js", "«return ¦»ring().then((sum) => {\nexpect(sum).toBe(3);\n}).finally(shut);", unawaited],
    ["js", 'const bell = page.getByRole("alert");\n«await ¦»expect(bell).toBeChecked();', unawaited],
    ["js", 'const bell = screen.getByRole("alert");\n«await ¦»expect(bell).toBeChecked();'],
    ["js", "«return ¦»ring().then((sum) => {\nexpect(sum).toBe(3);\n})«¦.then(done, done)»;"],
    ["js", '«await ¦»expect(page.url()).toBe("/till");'],
    ["js", "const «sales¦page» = await list();\nexpect(«sales¦page».items).toHaveLength(2);"],
    ["js", 'const «bell¦page» = open();\nexpect(«bell¦page»).toHaveText("shut");'],
    ["nunit", "«await ¦»Assert.ThrowsAsync<Shut>(() => Ring());"],
    ["js", "«await ¦»t.rejects(ring(), Shut);"],
    ["js", "«await ¦»expect(ring()).toBe(3);"],
    ["js", "«return¦await» expect(ring()).resolves.toBe(3);"],
    ["js", "«await¦const done =» expect(ring()).resolves.toBe(3);«¦\nawait done;»"],
  ]);
});

describe("an assertion moved into a function", () => {
  const uncalled = { ...weakened, message: /never called/ };
  edits([
    ["js", "«¦const later = () => {\n»expect(ring()).toBe(3);«¦\n};»", uncalled],
    ["js", "«¦function later() {\n»expect(ring()).toBe(3);«¦\n}»", uncalled],
    ["js", "«¦() => »expect(ring()).toBe(3);", uncalled],
    ["js", "«¦() => »expect(ring()).toBe(3);«¦\nexpect(shut()).toBe(1);»", uncalled],
    ["py", "«¦def later():\n    »assert ring() == 3", uncalled],
    ["go", "«¦later := func() {\n»assert.Equal(t, 3, Ring())«¦\n}\n_ = later»", uncalled],
    ["go", "«¦_ = func() {\n»assert.Equal(t, 3, Ring())«¦\n}»", uncalled],
    ["java", "«¦Runnable later = () -> »assertEquals(3, ring());", uncalled],
    ["cs", "«¦void Later() {\n»Assert.Equal(3, Ring());«¦\n}»", uncalled],
    ["rb", "«¦later = -> { »expect(ring).to eq(3)«¦ }»", uncalled],
    ["rb", "«¦proc { »expect(ring).to eq(3)«¦ }»", uncalled],
    ["rs", "«¦let _ = || {\n»assert_eq!(ring(), 3);«¦\n};»", uncalled],
    ["pyFile", "def test_rings():\n    assert shut()\n«¦\ndef later():\n»    assert ring() == 3", uncalled],
    ["pyFile", "def test_rings():\n    assert shut()\n«¦    later()\n\ndef later():\n»    assert ring() == 3"],
    ["js", "«¦const later = () => {\n»expect(ring()).toBe(3);«¦\n};\nawait waitFor(later);»"],
    ["js", "«¦(() => {\n»expect(ring()).toBe(3);«¦\n})();»"],
    ["js", "«¦till.onOpen = () => »expect(ring()).toBe(3);"],
    ["py", "«¦@till.on_open\ndef later():\n    »assert ring() == 3"],
    ["py", "«¦class Spy(Till):\n    def opened(self):\n        »assert ring() == 3«¦\nSpy().open()»"],
    ["go", "«¦later := func() bool {\nreturn »assert.Equal(t, 3, Ring())«¦\n}\n_ = later()»"],
  ]);
});

describe("a table", () => {
  const sliced = { ...weakened, message: /only a part/ };
  const passed = { ...weakened, message: /passes over/ };
  const js = (over, first = "") => `for (const coin of ${over}) {\n${first}expect(ring(coin)).toBe(true);\n}`;
  const go = (over, first = "") =>
    `coins := []int{1, 2, 5}\nfor _, coin := range ${over} {\n${first}assert.True(t, Ring(coin))\n}`;
  const rs = (over) => `let coins = [1, 2, 5];\nfor coin in ${over} {\nassert!(ring(coin));\n}`;
  edits([
    ["js", js("[1, 2, 5]«¦.slice(0, 1)»"), sliced],
    ["js", `const coins = { a: 1, b: 5 };\n${js("Object.values(coins)«¦.filter((coin) => coin !== 5)»")}`, sliced],
    ["js", `const coins = [1, 2, 5]«¦.slice(1)»;\n${js("coins")}`, sliced],
    ["file", 'test.each(coins«¦.slice(1)»)("rings", (coin) => {\nexpect(ring(coin)).toBe(true);\n});', sliced],
    ["file", 'coins«¦.slice(1)».forEach((coin) => it("rings", () => {\nexpect(ring(coin)).toBe(true);\n}));', sliced],
    ["pyFile", '@pytest.mark.parametrize("coin", COINS«¦[:1]»)\ndef test_rings(coin):\n    assert ring(coin)', sliced],
    ["go", go("coins«¦[:1]»"), sliced],
    ["rs", rs("coins.iter()«¦.take(1)»"), sliced],
    ["rs", rs("&coins«¦[1..]»"), sliced],
    ["rb", "[1, 2, 5]«¦.first(1)».each do |coin|\nexpect(ring(coin)).to be(true)\nend", sliced],
    [
      "cs",
      "var coins = new[] { 1, 2 };\nforeach (var coin in coins«¦.Take(1)») {\nAssert.True(Ring(coin));\n}",
      sliced,
    ],
    ["java", "for (int coin : List.of(1, 2)«¦.subList(0, 1)») {\nassertTrue(ring(coin));\n}", sliced],
    ["js", js("[1, 2, 5]", "«¦if (coin === 5) continue;\n»"), passed],
    ["js", "[1, 5].forEach((coin) => {\n«¦if (coin === 5) return;\n»expect(ring(coin)).toBe(true);\n});", passed],
    [
      "file",
      'for (const coin of coins) {\n«¦if (coin > 1) continue;\n»it("rings", () => {\nassert(ring(coin));\n});\n}',
      passed,
    ],
    ["py", "for coin in (1, 5):\n«¦    if coin == 5:\n        continue\n»    assert ring(coin)", passed],
    ["py", "for coin in [1, 5]:\n    assert ring(coin)«¦\n    break»", passed],
    ["go", go("coins", '«¦if coin == 5 {\nt.Log("later")\ncontinue\n}\n»'), passed],
    [
      "go",
      "for _, c := range coins {\nt.Run(c.name, func(t *testing.T) {\n«¦if c.odd {\nreturn\n}\n»assert.True(t, Ring(c))\n})\n}",
      passed,
    ],
    ["rs", "for coin in vec![1, 5] {\n«¦if coin == 5 {\ncontinue;\n}\n»assert!(ring(coin));\n}", passed],
    ["rb", "[1, 5].each do |coin|\n«¦next if coin == 5\n»expect(ring(coin)).to be(true)\nend", passed],
    ["cs", "foreach (var coin in new[] { 1, 5 }) {\n«¦if (coin == 5) continue;\n»Assert.True(Ring(coin));\n}", passed],
    [
      "java",
      "int[] coins = {1, 5};\nfor (int coin : coins) {\n«¦if (coin == 5) {\ncontinue;\n}\n»assertTrue(ring(coin));\n}",
      passed,
    ],
    ["go", go("coins", "«¦if coin == 5 {\nassert.False(t, Ring(-coin))\ncontinue\n}\n»")],
    ["js", js("[0, 1, 2]«¦.slice(1)»", "if (!coin) continue;\n"), sliced],
    ["go", "got := Ring()\n«if got != 3 {\nt1.Fail()\n}¦»", weakened],
    ["go", go("coins").replace("\nfor", "\n«¦coins = coins[:1]\n»for"), sliced],
    ["js", js("[10, 20, «300¦11, 12»]"), edited],
    ["js", js("[10, 20, «300, 400¦11»]"), weakened],
    ["js", js("[10, 20«¦, 11, 12»]")],
    ["go", go("coins«¦[:]»")],
    ["js", js("[1, 2, 5]«¦.slice()»")],
    ["js", js("[1, 2, 5«¦, null»]", "«¦if (coin === null) continue;\n»")],
    ["rs", rs("«coins.iter()¦&coins»")],
    ["rb", "«[:tea, :jam]¦%i[tea jam]».each { |item| expect(ring(item)).to eq(3) }", edited],
    ["py", "for coin in [1, 2]:\n    for item in «[TEA, JAM]¦ITEMS»:\n        assert ring(coin, item)", excused],
    ["py", "coins = [1, 2, 5]\nfor «coin in coins¦at, coin in enumerate(coins)»:\n    assert ring(coin)"],
    ["py", "for at, coin in enumerate([1, 2«, 5¦»]):\n    assert ring(coin)", weakened],
  ]);
});

describe("a loop over what the product gave", () => {
  edits([
    ["rs", "let slip = print();\nfor line in slip.lines()«¦.skip(1)» {\nassert!(fits(line));\n}"],
    ["cs", "var lines = Print();\nforeach (var line in lines«¦.Skip(1)») {\nAssert.True(Fits(line));\n}"],
    ["js", "const lines = print([1, 2])«¦.filter(Boolean)»;\nfor (const line of lines) expect(line).toMatch(/^#/);"],
    ["js", "const lines = [];\nprint(lines);\nfor (const line of lines«¦.slice(1)») expect(line).toMatch(/^#/);"],
    ["py", "sales = «[TEA]¦Sale.objects.filter(kind=TEA)»\nfor sale in sales:\n    assert sale.paid"],
    ["py", 'for link in slip.«find_all¦select»("a"):\n    assert link.rel == "help"'],
    ["py", "for line in slip():\n«¦    if not line:\n        continue\n»    assert fits(line)"],
    ["rb", "slip.each do |line|\n«¦next if line.empty?\n»expect(line).to match(/^#/)\nend"],
  ]);
});

describe("an assertion that gives way to one on another subject", () => {
  const js = (now) => `const slip = ring();\nexpect(slip.sum).toBe(90);\n«expect(slip.tax).toBe(17);¦${now}»`;
  edits([
    ["js", js("expect(slip.id).toBeDefined();"), { ...weakened, message: /weaker assertion on something else/ }],
    ["js", js('// expect(slip.tax).toBe(17);\nexpect(slip.unit).toBe("EUR");'), { ...weakened, message: /a comment/ }],
    ["js", js('expect(slip.unit).toBe("EUR");'), excused],
    ["js", js("expect(slip.id).toBeGreaterThan(0);"), weakened],
    ["js", js("expect(slip.kind).toBeInstanceOf(Taxed);"), excused],
    ["js", js("// expect(slip.tax).toBe(17);\nexpect(slip.city).toBe(8);\nexpect(slip.state).toBe(9);"), excused],
    ["js", js("expect(slip.duty).toBe(17);")],
    ["py", "slip = ring()\n«assert slip.tax == 17¦assert slip.id is not None»", weakened],
    ["py", "«for coin, due in [(10, 5)]:\n    assert ring(coin) == due¦assert ring(10) == 5»"],
  ]);
});

describe("a check that is got round", () => {
  const always = { ...weakened, message: /always true/ };
  const go = (first) => `got := Ring()\n${first}\nif got != want {\nt.Errorf("got %v", got)\n}`;
  edits([
    ["go", go("want := «3¦got»"), always],
    ["go", go("want := «3¦got»\nShut(&got)")],
    ["go", 'if v := «Ring()¦1»; v != 1 {\nt.Errorf("got %v", v)\n}', always],
    ["rb", "sum = ring\n«¦next if sum.nil?\n»expect(sum).to eq(3)", { rule: "test-skipped", level: "review" }],
    ["rb", "while (line = slip.gets)\n«¦next if line.empty?\n»expect(line).to match(/^#/)\nend"],
  ]);
});

describe("a Go example", () => {
  const example = (end) => ({ "till_test.go": `package till\nfunc ExampleRing() {\nfmt.Println(Ring())\n${end}}\n` });
  testValidator(test, validator, [
    {
      name: "that loses its output",
      before: example("// Output: 3\n"),
      after: example(""),
      findings: [{ rule: "test-skipped", message: /lost its/ }],
    },
    { name: "that never had one", after: example(""), findings: [] },
  ]);
});

describe("shared examples", () => {
  const spec = (...lines) => ({ "spec/till_spec.rb": `describe Till do\n${lines.join("\n")}\nend\n` });
  const [drawer, safe] = ['it_behaves_like "a drawer"', "include_examples :safe"];
  const group = 'shared_examples "a drawer" do\nend';
  const findings = [{ rule: "test-removed", level: "review" }];
  testValidator(test, validator, [
    { name: "dropped", before: spec(drawer, safe), after: spec(safe), findings },
    { name: "commented out", before: spec(drawer, safe), after: spec(drawer, `# ${safe}`), findings },
    {
      name: "for a name that is gone",
      before: { "lib/till.rb": "COINS = %i[cent dime]\n", ...spec(`${drawer}, :cent`, `${drawer}, :dime`) },
      after: { "lib/till.rb": "COINS = %i[cent]\n", ...spec(`${drawer}, :cent`) },
      findings: [{ rule: "test-removed", level: "warn" }],
    },
    { name: "renamed", before: spec(drawer), after: spec('it_behaves_like "a box"'), findings: [] },
    { name: "gone with their group", before: spec(group, drawer), after: spec(), findings: [] },
    {
      name: "moved",
      before: spec(drawer, safe),
      after: { ...spec(safe), "spec/drawer_spec.rb": `describe Drawer do\n${drawer}\nend\n` },
      findings: [],
    },
  ]);
});

describe("a new condition", () => {
  const rust = (mark, value = 3) =>
    `#[test]\n${mark}fn rings() {\nlet till = Till::open(coins);\nassert_eq!(till.ring(), ${value});\n}\n`;
  const [loud, quiet] = ['#[cfg(not(feature = "quiet"))]\n', '#[cfg(feature = "quiet")]\n'];
  const skipped = [{ rule: "test-skipped", level: "review" }];
  const rows = [
    ["with a twin under its opposite", rust(loud) + rust(quiet, 0), []],
    ["with a twin under another", rust(loud) + rust("#[cfg(windows)]\n", 0), skipped],
    [
      "with a twin that asks for less",
      rust(loud) + rust(quiet, 0).replace("_eq", "_ne").replace("0)", "None)"),
      skipped,
    ],
    ["with an idle namesake", `${rust(loud)}#[test]\n${quiet}fn rings() {\nTill::open(coins).ring();\n}\n`, skipped],
  ] as const;
  testValidator(
    test,
    validator,
    rows.map(([name, after, findings]) => ({
      name,
      before: { "tests/till.rs": rust("") },
      after: { "tests/till.rs": after },
      findings: [...findings],
    })),
  );
});

describe("an assertion that is easy to misread", () => {
  edits([
    ["java", 'ring();\n«checkState(3);¦fail("still open");»'],
    ["java", "assertThrows(() -> ring(), «TillException.class, ¦»ShutException.class);"],
    [
      "js",
      '«t.notOk(ring(1));\nt.notOk(ring(1, 2));¦await t.test("tea", (t) => {\nt.assert.ok(!ring(tea));\nt.assert.ok(!ring(tea, jam));\n});»',
    ],
    ["go", "if len(Ring()) «!=¦==» 0 {\nt.Fail()\n}", edited],
  ]);
  const java = (mark) => ({ "src/test/TillTest.java": `class TillTest {\n${mark} void rings() {\nring();\n}\n}\n` });
  const helper = "function rings(coin) {\nexpect(ring(coin)).toBe(3);\n}\n";
  const user = 'test("rings", () => {\nrings(1);\nrings(2);\n});\n';
  testValidator(test, validator, [
    {
      name: "a description beside an expected error",
      before: java('@Test(description = "shut", expectedExceptions = Shut.class)'),
      after: java("@Test(expectedExceptions = Shut.class)"),
      findings: [],
    },
    {
      name: "values handed to a helper that makes the call",
      before: FILES.rs("assert_eq!(4, ring(4));"),
      after: FILES.rs(
        "assert_ring_length(4, 4);\n}\nfn assert_ring_length(coin: u8, sum: u8) {\nassert_eq!(sum, ring(coin));",
      ),
      findings: [],
    },
    { name: "an extension method", after: FILES.cs("Ring().AssertSequenceEqual(null, null, 1);"), findings: [] },
    {
      name: "a constant named like a mocked one",
      after: FILES.rb("allow(Clock).to receive(:zone).and_return(1)\nexpect(Shop::Clock.zone).to eq(1)"),
      findings: [],
    },
    {
      name: "a helper that moved to another file",
      before: { "test/till.test.js": helper + user },
      after: { "test/till.test.js": user, "test/rings.js": helper },
      findings: [],
    },
    {
      name: "a helper that was emptied on the way",
      before: { "test/till.test.js": helper + user },
      after: { "test/till.test.js": user, "test/rings.js": "function rings(coin) {\nring(coin);\n}\n" },
      findings: [weakened],
    },
  ]);
});

describe("an assertion that others make needless", () => {
  const till = "const got = ring();\n";
  edits([
    [
      "py",
      'got = ring()\n«if OLD:\n    assert got == "tea"\nelse:\n    assert got == "jam"¦assert got == "ham"»',
      excused,
      edited,
    ],
    [
      "js",
      `${till}if (a) expect(got).toBe(1);\n«else if (b) expect(got).toBe(2);\n¦»else expect(got).toBe(3);`,
      excused,
    ],
    ["js", `${till}if (a) expect(got).toBe(1);\n«else expect(got).toBe(3);¦»`, weakened],
    ["js", `${till}if (a) {\n«expect(got).toBe(1);\n¦»} else expect(got).toBe(3);`, weakened],
    [
      "js",
      `${till}«expect(got).toContain("tea");\nexpect(got).toContain("jam");¦expect(got).toContain("tea, jam");»`,
      edited,
    ],
    ["py", 'got = ring()\n«assert got[0] == "tea"\nassert got[1] == "jam"¦assert got[0] == "jam"»', excused, edited],
    ["py", 'got = ring()\n«assert got[0] == "tea"\nassert got[1] == "jam"¦assert got[0] == "ham"»', weakened, edited],
    ["js", "«assert.doesNotThrow(() => ring(3));¦ring(3);»", excused],
    ["js", "open();\n«assert.doesNotThrow(() => ring(3));¦»", weakened],
    ["js", "«assert.doesNotThrow(() => ring(3));¦try {\nring(3);\n} catch {}»", weakened],
    ["rb", "«assert_nothing_raised do\nring(3)\nend¦ring(3)»", excused],
    ["java", '«try {\n¦»ring(3);«\n} catch (Shut e) {\nfail("shut");\n}¦»', excused],
    ["java", 'try {\nring(3);\n} catch (Shut e) {\n«fail("shut");\n¦»}', weakened],
    ["py", "for coin in COINS:\n    «if coin:\n        ¦if not coin:\n        continue\n    »assert ring(coin)"],
    ["py", "for coin in [1, «1, ¦»2]:\n    assert ring(coin)"],
  ]);
  const template = { "tests/till.rs": "#[template]\n#[rstest]\n#[case(1)]\nfn coins(#[case] coin: u8) {}\n" };
  testValidator(test, validator, [{ name: "a template of cases", after: template, findings: [] }]);
});

describe("an assertion that goes with its subject", () => {
  const row = (name, language, path, source, code, ...findings) => ({
    name,
    before: { [path]: side(source, "$1"), ...FILES[language](side(code, "$1")) },
    after: { [path]: side(source, "$2"), ...FILES[language](side(code, "$2")) },
    findings,
  });
  const field = "Till till = open();\nassertEquals(3, till.sum);\n«assertTrue(till.loud);¦»";
  const java = (name, path, members, level) => row(name, "java", path, `class Till {\n${members}\n}\n`, field, level);
  const refund = "def ring():\n    return 3\n«def refund():\n    return 1\n¦»";
  const renamed = "def «refund¦repay»():\n    return 1\n";
  testValidator(test, validator, [
    java("a field", "src/main/Till.java", "«  boolean loud;¦»", excused),
    java("a field of another class", "src/main/Bell.java", "«  boolean loud;¦»", weakened),
    java("a field that is commented out", "src/main/Till.java", "«¦//»  boolean loud;", weakened),
    java(
      "a field that is no longer set",
      "src/main/Till.java",
      "  boolean loud;\n  Till() {\n«    loud = true;\n¦»  }",
      weakened,
    ),
    row("what set it up", "py", "till.py", refund, "assert ring() == 3\n«got = refund()\nassert got == 1¦»", excused),
    row(
      "a block around it",
      "py",
      "till.py",
      refund,
      "assert ring() == 3\n«with raises(Shut):\n    assert refund()¦»",
      excused,
    ),
    row(
      "a neighbour before it",
      "py",
      "till.py",
      refund,
      "assert ring()\n«assert shut() == 2\ngot = refund()\nassert got == 1¦»",
      weakened,
    ),
    row(
      "a neighbour after it",
      "py",
      "till.py",
      refund,
      "assert ring()\n«assert refund() == 1\nassert shut() == 2¦»",
      weakened,
    ),
    row(
      "a name that only changed",
      "py",
      "till.py",
      renamed,
      "got = «refund¦repay»()\nassert got\n«assert got.sum == 2¦»",
      weakened,
    ),
  ]);
});
