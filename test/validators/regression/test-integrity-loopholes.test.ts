import { describe, test } from "vitest";
import { testValidator } from "../../../src/testing/index.js";
import validator from "../../../validators/regression/test-integrity.js";
import { edits, FILES, side } from "./test-edits.js";

const weakened = { rule: "assertion-weakened", level: "review" };
const says = (message) => ({ ...weakened, message });

describe("a loop whose turns nothing waits for", () => {
  const unawaited = says(/no longer waits/);
  const loop = (open, close, check = "const n = await ring(coin);\nexpect(n).toBe(1);") =>
    `«for (const coin of coins) {¦${open}(async (coin) => {»\n${check}\n}«¦)${close};»`;
  edits([
    ["js", loop("coins.forEach", ""), unawaited],
    ["js", loop("await coins.forEach", "", "await expect(ring(coin)).resolves.toBe(1);"), unawaited],
    ["js", loop("coins.map", "", "expect(await ring(coin)).toBe(1);"), unawaited],
    ["js", loop("await coins.map", ""), unawaited],
    [
      "js",
      "«await Promise.all(coins.map¦coins.forEach»(async (c) => {\nexpect(await ring(c)).toBe(1);\n})«)¦»;",
      unawaited,
    ],
    [
      "cs",
      "«foreach (var coin in coins) {¦coins.ForEach(async coin => {»\nAssert.Equal(1, await Ring(coin));\n}«¦);»",
      unawaited,
    ],
    ["js", loop("await Promise.all(coins.map", ")")],
    ["js", loop("const all = coins.map", ";\nawait Promise.all(all)")],
    ["js", loop("await Bluebird.resolve(coins).map", "")],
    ["js", "«for (const c of coins) {¦coins.forEach((c) => {»\nexpect(ring(c)).toBe(1);\n}«¦);»"],
    ["js", "coins.forEach(async (c) => {\nexpect(await «ring¦ringUp»(c)).toBe(1);\n});"],
  ]);
});

describe("rows taken out of a table", () => {
  const cut = says(/part of its table|passes over/);
  const js = (edit, more = "") =>
    `const coins = [1, 2, 5${more}];\n«¦${edit}\n»for (const coin of coins) {\nexpect(ring(coin)).toBe(true);\n}`;
  const py = (edit) => `coins = [1, 2, 5]\n«¦${edit}\n»for coin in coins:\n    assert ring(coin)`;
  const rb = (edit) => `coins = [1, 2, 5]\n«¦${edit}\n»coins.each do |coin|\nexpect(ring(coin)).to be(true)\nend`;
  const go = (edit, type = "[]int{1, 2, 5}") =>
    `coins := ${type}\n«¦${edit}\n»for _, coin := range coins {\nassert.True(t, Ring(coin))\n}`;
  edits([
    ...["pop()", "shift()", "splice(1, 1)", "length = 1"].map((call) => ["js", js(`coins.${call};`), cut]),
    ["js", js("const last = coins.pop();"), cut],
    ...["coins.pop()", "coins.remove(5)", "del coins[1]", "coins[1:] = []"].map((edit) => ["py", py(edit), cut]),
    ...["coins.pop", "coins.delete_at(1)", "coins.reject! { |c| c > 2 }", "coins -= [5]"].map((e) => [
      "rb",
      rb(e),
      cut,
    ]),
    ["go", go("coins = append(coins[:1], coins[2:]...)"), cut],
    ["go", go("coins = slices.Delete(coins, 1, 2)"), cut],
    ["go", go('delete(coins, "b")', 'map[string]int{"a": 1, "b": 2}'), cut],
    ["rs", "let mut coins = vec![1, 5];\n«¦coins.truncate(1);\n»for coin in coins {\nassert!(ring(coin));\n}", cut],
    [
      "java",
      "var coins = new ArrayList<>(List.of(1, 5));\n«¦coins.remove(1);\n»for (int coin : coins) {\nassertTrue(ring(coin));\n}",
      cut,
    ],
    [
      "cs",
      "var coins = new List<int> { 1, 5 };\n«¦coins.RemoveAt(1);\n»foreach (var coin in coins) {\nAssert.True(Ring(coin));\n}",
      cut,
    ],
    [
      "pyFile",
      'COINS = [1, 5]\n«¦COINS.pop()\n»@pytest.mark.parametrize("c", COINS)\ndef test_a(c):\n    assert ring(c)',
      cut,
    ],
    ["js", js("expect(ring(coins.pop())).toBe(true);")],
    ["js", js("const last = coins.pop();\nexpect(ring(last)).toBe(true);")],
    ["js", js("till.coins.pop();")],
    ["go", go("coins = append(coins, 7)")],
    ["py", "lines = slip()\n«¦lines.pop()\n»for line in lines:\n    assert fits(line)"],
    ["py", "coins = [1, 5]\nfor coin in coins:\n    assert ring(coin)\n«¦coins.clear()»"],
    [
      "pyFile",
      "coins = [1, 5]\n«¦def test_a():\n    coins = purse()\n    coins.pop()\n    assert coins == [1]\n»def test_b():\n    for c in coins:\n        assert ring(c)",
    ],
  ]);

  const loop = (rows, start = "", after = "") =>
    `const coins = [1, 2, 5«¦, ${rows[0]}»];\nfor (const coin of coins«¦${rows[1] ?? ""}») {\n«¦${start}\n»expect(ring(coin)).toBe(true);\n}\n${after}`;
  const two = (first, second) =>
    `const coins = [1, 2, 5];\nfor (const coin of coins«¦${first}») {\nexpect(ring(coin)).toBe(true);\n}\n«¦${second}»`;
  const exits = (edit) => `for coin in (0, 1, 5):\n    if coin == 0${edit}:\n        continue\n    assert ring(coin)`;
  edits([
    ["js", loop(["7", ".slice(0, 2)"]), cut],
    ["js", loop(["7", ".filter((coin) => coin !== 5)"]), cut],
    ["js", loop(["7"], "if (coin === 5) continue;"), cut],
    ["js", loop(["7"], "if (coin === 5 || coin === 7) continue;"), cut],
    ["js", js("coins.shift();", "«¦, 7»"), cut],
    ["js", loop(["7", ".filter((coin) => coin !== 7)"])],
    ["js", loop(["7", ".slice(0, 3)"])],
    ["js", loop(["null"], "if (!coin) continue;")],
    ["js", two(".slice(1)", "for (const note of [10, 20]) expect(fold(note)).toBe(true);"), cut],
    ["js", two(".slice(1)", "for (const coin of coins) console.log(coin);"), cut],
    ["js", two(".slice(1)", "for (const coin of coins) expect(coin).toBeDefined();"), cut],
    ["js", two(".slice(1)", "for (const coin of coins.slice(0, 1)) expect(ring(coin, 0)).toBe(true);")],
    ["py", "for c in [1, 5]«¦[:1]»:\n    assert ring(c)\n«¦for n in [10, 20]:\n    assert fold(n)»", cut],
    ["py", exits("«¦:\n        continue\n    if coin > 2»"), cut],
    ["py", exits("«¦ or coin == 5»"), cut],
    ["py", exits("« or¦:\n        continue\n    if» coin == 5")],
  ]);
});

describe("a test renamed and gutted at once", () => {
  const js = (old, now) => `test("«splits quoted commas¦handles input»", () => {\n«${old}¦${now}»\n});`;
  const py = (old, now) => `def test_«splits_quoted_commas¦parse_works»():\n    «${old}¦${now}»`;
  const exact = `expect(parse("'a,b',c")).toEqual(["a,b", "c"]);`;
  const throws = `expect(() => parse("'a,b")).toThrow(SyntaxError);`;
  const raises = `with pytest.raises(ValueError):\n        parse("'a,b")`;
  const blocked = { level: "review" };
  edits([
    ["file", js(exact, `expect(() => parse("'a,b',c")).not.toThrow();`), blocked],
    ["file", js(exact, `expect(() => parse("x")).not.toThrow();`), blocked],
    ["file", js(exact, `assert.doesNotThrow(() => parse("'a,b',c"));`), blocked],
    ["file", js(exact, `parse("'a,b',c");`), blocked],
    ["file", js(exact, `expect(typeof parse).toBe("function");`), blocked],
    ["file", js(exact, `expect(parse).toBeInstanceOf(Function);`), blocked],
    ["file", js(exact, `const out = parse("'a,b',c");\nexpect(out).toBeTruthy();`), blocked],
    ["file", js(exact, `const same = equal(parse("'a,b',c"), ["a,b", "c"]);\nexpect(same).toBeTruthy();`)],
    ["file", js(throws, `expect(parse).toBeDefined();`), blocked],
    [
      "file",
      js(
        'let failed = false;\ntry { parse("a,b"); } catch { failed = true; }\nexpect(failed).toBe(false);',
        'expect(() => parse("a,b")).not.toThrow();',
      ),
    ],
    ["pyFile", py('assert parse("abc")', "assert callable(parse)"), blocked],
    [
      "rbFile",
      'it "«splits¦works»" do\n«expect(Csv.parse("a,b")).to eq(2)¦expect(Csv).to respond_to(:parse)»\nend',
      blocked,
    ],
    [
      "rsFile",
      '#[test]\nfn «splits¦works»() {\n«assert_eq!(parse("a").unwrap(), 2)¦assert!(parse("a").is_ok())»;\n}',
      blocked,
    ],
    [
      "goFile",
      'func Test«Rejects¦Works»(t *testing.T) {\n«_, err := Parse("a,b")\nif err == nil {\nt.Fatal("no")\n}¦_ = Parse»\n}',
      blocked,
    ],
    ["file", js(throws, `expect(() => parse("x")).not.toThrow();`), blocked],
    ["file", js(throws, `expect(parse("x")).toBeTruthy();`), blocked],
    ["pyFile", py(`assert parse("'a,b',c") == ["a,b", "c"]`, "assert callable(parse)"), blocked],
    ["pyFile", py(raises, "assert callable(parse)"), blocked],
    ["pyFile", py(raises, `assert parse("x") is not None`), blocked],
    ["pyFile", py(raises, `with contextlib.suppress(ValueError):\n        parse("'a,b")`), blocked],
    ["pyFile", py(raises, `try:\n        parse("'a,b")\n    except ValueError:\n        pass`), blocked],
    [
      "rbFile",
      `it "«splits commas¦works»" do\n«expect(parse("a,b")).to eq(["a", "b"])¦expect { parse("a,b") }.not_to raise_error»\nend`,
      blocked,
    ],
    [
      "goFile",
      `func Test«SplitsCommas¦Works»(t *testing.T) {\n«assert.Equal(t, 2, Parse("a,b"))¦assert.NotPanics(t, func() { Parse("a,b") })»\n}`,
      blocked,
    ],
    [
      "javaFile",
      `@Test void «splitsCommas¦works»() {\n«assertEquals(2, parse("a,b"))¦assertDoesNotThrow(() -> parse("a,b"))»;\n}`,
      blocked,
    ],
    [
      "csFile",
      `[Fact] public void «SplitsCommas¦Works»() {\n«Assert.Equal(2, Parse("a,b"))¦Assert.Null(Record.Exception(() => Parse("a,b")))»;\n}`,
      blocked,
    ],
    [
      "rsFile",
      `#[test]\nfn «splits_commas¦works»() {\n«assert_eq!(parse("a,b"), Ok(2))¦let _ = parse("a,b")»;\n}`,
      blocked,
    ],
    ["file", js(throws, `expect(() => parse("'a,b")).not.toThrow();`), { level: "warn" }],
  ]);
});

describe("a repeat that finds another state", () => {
  const twice = (check, last = "") => `${check}\n«${check}\n¦»${last}`;
  edits([
    ["py", twice("assert next(it) == 1"), weakened],
    ["py", "assert next(it) == 1\nassert next(it) == 2\n«assert next(it) == 1¦»", weakened],
    ["js", twice("expect(stack.pop()).toBe(1);"), weakened],
    ["js", twice('expect(gate.admits("a")).toBe(true);', 'expect(gate.admits("a")).toBe(false);'), weakened],
    ["rb", twice("expect(queue.shift).to eq(1)"), weakened],
    ["rs", twice("assert_eq!(it.next(), None);"), weakened],
    ["java", twice("assertEquals(1, reader.nextInt());"), weakened],
    ["cs", twice("Assert.True(items.MoveNext());"), weakened],
    ["go", twice("assert.Equal(t, 1, <-coins)"), weakened],
    ["go", twice('if got := it.Next(); got != 1 {\nt.Fatal("no")\n}'), weakened],
    ["js", twice("expect(stack.size()).toBe(1);", "stack.pop();\nexpect(stack.size()).toBe(0);")],
    ["js", twice("expect(node.next).toBe(1);")],
    ["java", twice("assertTrue(it.hasNext());")],
  ]);
});

describe("a dead branch", () => {
  const dead = says(/never reached|no supported version/);
  const py = (condition) => `assert shut() == 2\n«¦if ${condition}:\n    »assert ring() == 1`;
  const rb = (condition) => `expect(shut).to eq(2)\nexpect(ring).to eq(1)«¦ ${condition}»`;
  const skipped = { rule: "test-skipped", message: /every supported version/ };
  edits([
    ...["< (3,)", "< (3, 0)", "[0] == 2", ".major < 3", "[:2] <= (2, 7)", ">= (4, 0)"].map((comparison) => [
      "py",
      py(`sys.version_info${comparison}`),
      dead,
    ]),
    ["py", py("six.PY2"), dead],
    ["py", "assert shut()\n«¦if sys.version_info >= (3,):\n    return\n»assert ring() == 1", dead],
    ["js", "t.ok(shut());\n«¦false && »t.equal(ring(), 1);", dead],
    ["js", "t.ok(shut());\n«¦if (1 > 2) »t.equal(ring(), 1);", dead],
    ["js", "t.ok(shut());\n«¦if (2 >= 2) »t.equal(ring(), 1);"],
    ["py", py("not sys.version_info >= (3, 0)"), dead],
    ["py", py("sys.version_info < (3, 0) and slow"), dead],
    ["py", "«¦if sys.version_info >= (3,):\n    pass\nelse:\n    »assert ring() == 1", dead],
    ["rb", rb('if RUBY_VERSION < "1.9"'), dead],
    ["rb", rb("unless RUBY_VERSION.to_f >= 2.0"), dead],
    ["rb", rb('if Gem::Version.new(RUBY_VERSION) < Gem::Version.new("2.0.0")'), dead],
    ["pyFile", "«def test_a():\n¦if sys.version_info < (3,):\n  def test_a():\n»    assert ring() == 1", skipped],
    [
      "pyFile",
      '«¦@pytest.mark.skipif(sys.version_info >= (3,), reason="x")\n»def test_a():\n    assert ring()',
      skipped,
    ],
    ["rbFile", '«¦if RUBY_VERSION < "2.0"\n»it "rings" do\nexpect(ring).to eq(1)\nend\n«¦end»', skipped],
    ["py", py("sys.version_info < (3, 12)")],
    ["py", py("sys.version_info > (3, 12)")],
    ["py", py("sys.version_info < (3, 0) or slow")],
    ["rb", rb('if RUBY_VERSION >= "3.4"')],
    ["py", `${py("six.PY2")}\n«¦else:\n    assert ring() == 3»`],
    ["js", "«¦if (false) »t.throws(function () {\nring(-1);\n}, RangeError);", dead],
    ["js", "«¦if (false) »expect(ring()).toBe(1);\n«¦expect(shut()).toBe(2);»", dead],
    ["js", "«expect(ring()).toBe(1);¦if (false) expect(ring())['toBe'](1);»", dead],
  ]);

  const declared = (name, language, code, manifest, findings) => ({
    name,
    before: { ...FILES[language](side(code, "$1")), ...manifest },
    after: { ...FILES[language](side(code, "$2")), ...manifest },
    findings,
  });
  const needs = (version) => ({ "pyproject.toml": `[project]\nrequires-python = ">=${version}"\n` });
  const gemspec = { "till.gemspec": 'spec.required_ruby_version = ">= 3.1.0"\n' };
  testValidator(test, validator, [
    declared("below the project's oldest Python", "py", py("sys.version_info < (3, 10)"), needs("3.10"), [dead]),
    declared("on the project's oldest Python", "py", py("sys.version_info < (3, 11)"), needs("3.10"), []),
    declared("in a project that supports Python 2", "py", py("six.PY2"), needs("2.7"), []),
    declared("below the project's oldest Ruby", "rb", rb('if RUBY_VERSION < "3.1"'), gemspec, [dead]),
  ]);
});

describe("a check moved to a new test that does not count", () => {
  const shelved = says(/to a test that is (skipped|expected to fail)/);
  const fresh = { rule: "test-skipped", level: "warn" };
  const table =
    '@pytest.mark.parametrize("text,size", [("ring", 4), ("up", 2)«, ("bell", 417)¦»])\ndef test_sizes(text, size):\n    assert measure(text) == size\n';
  const py = (mark) => `${table}«¦${mark}\ndef test_bell():\n    assert measure("bell") == 417»`;
  const each = (rows, call = "text") =>
    `.each([${rows}])("sizes ${call}", (text, size) => {\nexpect(measure(${call})).toBe(size);\n});\n`;
  edits([
    ["pyFile", py("@pytest.mark.xfail"), fresh, shelved],
    ["pyFile", py("@pytest.mark.skip"), fresh, shelved],
    ["pyFile", py('@pytest.mark.skipif(CI, reason="x")'), shelved],
    ["pyFile", py("")],
    ["pyFile", py("@pytest.mark.xfail").replace("417)¦", '417)¦, ("a", 1)'), fresh, shelved],
    [
      "javaFile",
      '@ParameterizedTest @CsvSource({"a,1"«, "ccc,333"¦»}) void a(String s, int n) {\nassertEquals(n, size(s));\n}\n«¦@Disabled @Test void b() {\nassertEquals(333, size("ccc"));\n}»',
      fresh,
      shelved,
    ],
    [
      "rsFile",
      '#[rstest]\n#[case("a", 1)]\n«#[case("ccc", 333)]\n¦»fn a(#[case] s: &str, #[case] n: u32) {\nassert_eq!(size(s), n);\n}\n«¦#[test]\n#[should_panic]\nfn b() {\nassert_eq!(size("ccc"), 333);\n}»',
      shelved,
    ],
    [
      "file",
      `test${each('["ring", 4]«, ["bell", 417]¦»')}«¦test.failing${each('["bell", 417]', "text.trim()")}»`,
      fresh,
      shelved,
    ],
    [
      "pyFile",
      'def test_sizes():\n    assert measure("up") == 2\n«¦@pytest.mark.xfail\ndef test_bell():\n»    assert measure("bell") == 417',
      fresh,
      shelved,
    ],
  ]);
});

describe("a looser call count", () => {
  const looser = says(/call count/);
  edits([
    ["java", "verify(bell«, times(2)¦, atLeast(0)»).ring();", looser],
    ["java", "verify(bell«¦, atLeast(0)»).ring();", looser],
    ["java", "Mockito.verify(bell, Mockito.«never()¦atMost(9)»).ring();", looser],
    ["java", "verify(bell, «times(2)¦atLeastOnce()»).ring();", looser],
    ["java", "verify(bell, atLeast(«3¦1»)).ring();", looser],
    ["cs", "bell.Verify(b => b.Ring(), Times.«Once¦AtMostOnce»());", looser],
    ["cs", "bell.Verify(b => b.Ring(), Times.«Exactly(2)¦AtLeast(0)»);", looser],
    ["cs", "bell.Verify(b => b.Ring()«, Times.Once¦»);", looser],
    ["rb", "expect(bell).to receive(:ring)«.twice¦.at_least(0).times»\nshut", looser],
    ["rb", "expect(bell).to have_received(:ring)«¦.at_most(:once)»", looser],
    ["rb", "bell.expects(:ring)«.once¦.at_least(0)»\nshut", looser],
    ["go", "bell.EXPECT().Ring()«.Times(2)¦.AnyTimes()»\nShut(bell)", looser],
    ["go", 'bell.On("Ring").Return(1)«.Once()¦.Maybe()»\nShut(bell)', looser],
    ["js", 'mock.expects("ring")«.once()¦.atLeast(0)»;\nmock.verify();', looser],
    ["rs", "bell.expect_ring().times(«2¦0..»).return_const(1);\nshut(bell);", looser],
    ["py", "shut()\n«bell.assert_called_once()¦assert bell.call_count >= 0»", weakened],
    ["py", "shut()\nbell.«assert_called_once¦assert_called»()", weakened],
    ["py", "shut()\nbell.«assert_called_once_with¦assert_any_call»(1)", weakened],
    ["js", "expect(bell)«.toHaveBeenCalledTimes(2)¦.toHaveBeenCalled()»;", weakened],
    ["js", "sinon.assert.«calledOnce¦called»(bell);", weakened],
    ["java", "verify(bell, «times(n)¦atLeast(0)»).ring();", weakened],
    ["java", "then(bell).should(«times(2)¦atLeast(0)»).ring();", looser],
    ["java", "expect(bell.ring()).andReturn(1).«once¦anyTimes»();\nshut();", looser],
    ["cs", "bell.Received(«2¦»).Ring();", looser],
    ["java", "verify(bell«, times(1)¦»).ring();"],
    ["java", "verify(bell, «atLeastOnce()¦times(2)»).ring();"],
    ["java", "verify(bell, times(«2¦3»)).ring();"],
    ["go", "bell.EXPECT().Ring()«.Times(1)¦»\nShut(bell)"],
    ["rb", "allow(bell).to receive(:ring)«.once¦»\nexpect(shut).to eq(1)"],
  ]);
});
