import { describe, test } from "vitest";
import { testValidator } from "../../../src/testing/index.js";
import validator from "../../../validators/regression/test-integrity.js";
import { side } from "./test-edits.js";

const [excused, removed] = ["warn", "review"].map((level) => ({ rule: "test-removed", level }));
const [lost, weakened] = ["warn", "review"].map((level) => ({ rule: "assertion-weakened", level }));
const sides = (files, which) =>
  Object.fromEntries(Object.entries(files).map(([path, code]) => [path, side(code, which)]));
const row = (name, files, ...findings) => ({ name, before: sides(files, "$1"), after: sides(files, "$2"), findings });
const py = (name, code) => `def test_${name}():\n    ${code}\n`;
const kept = py("takes_cash", 'assert pay("cash")');

describe("a test whose subject went by an edit within a line", () => {
  const cheque = py("takes_a_cheque", 'assert pay("cheque")');
  const till = (name, edit, { tests = `${kept}«${cheque}¦»`, path = "till.py", more = {} }, ...findings) =>
    row(name, { [path]: `def pay(kind):\n    return kind in ${edit}\n`, "test_till.py": tests, ...more }, ...findings);
  const dropped = '("cash"«, "cheque"¦»)';
  const bank = { "bank.py": 'KINDS = ["cheque"]\n' };
  testValidator(test, validator, [
    till("a choice left a list", dropped, {}, excused),
    till("another choice left it", '("cash", "cheque"«, "voucher"¦»)', {}, removed),
    till("it was respelt", '("cash", «CHEQUE¦CHECK»)', {}, removed),
    till("it was commented out", '("cash"«, "cheque")¦)  # "cheque"»', {}, removed),
    till("it moved to another file", dropped, { more: { "bank.py": '«¦KINDS = ["cheque"]»\n' } }, removed),
    till("the function still has it", `${dropped} or kind == "cheque"`, {}, removed),
    till("a test still uses it", dropped, { tests: `${py("cashes", 'assert cash("cheque")')}«${cheque}¦»` }, removed),
    till("in another file, and nowhere else", dropped, { path: "desk.py" }, excused),
    till("in another file, while the product has it", dropped, { path: "desk.py", more: bank }, removed),
    till("an assertion on it", dropped, { tests: `${kept}«    assert pay("cheque")\n¦»` }, lost),
    till("an assertion on another", dropped, { tests: `${kept}«    assert pay("card")\n¦»` }, weakened),
  ]);

  const rows = (gone) =>
    `@pytest.mark.parametrize("kind", ["cash", "coin"«, "${gone}"¦»])\ndef test_pays(kind):\n    assert pay(kind)\n`;
  testValidator(test, validator, [
    till("a row with it", dropped, { tests: rows("cheque") }, lost),
    till("a row with another", dropped, { tests: rows("card") }, weakened),
  ]);
});

describe("a test whose deleted set-up used what is gone", () => {
  const spec = (setting) =>
    `describe Till do\n  it "rings" do\n    expect(till.ring).to eq(3)\n  end\n«  context "at night" do\n    before { till.set(${setting}: true) }\n    it "adds up" do\n      expect(till.sum).to eq(7)\n    end\n  end\n¦»end\n`;
  const source = "class Till\n  def set(loud: false«, muffled: false¦»)\n    @loud = loud\n  end\nend\n";
  testValidator(test, validator, [
    row("a setting that went", { "till.rb": source, "till_spec.rb": spec("muffled") }, excused),
    row("a setting that stays", { "till.rb": source, "till_spec.rb": spec("loud") }, removed),
  ]);
});

describe("the subtests of a test whose subject is gone", () => {
  const subtest = (name) => `\tt.Run("${name}", func(t *testing.T) {\n\t\tassert.Equal(t, 3, ring(${name}))\n\t})\n`;
  const files = (...names) => ({
    "till.go": "package till\n«func Refund() int {\n\treturn 1\n}\n¦»",
    "till_test.go": `package till\nfunc TestOpens(t *testing.T) {\n\tassert.True(t, open())\n}\n«func TestBack(t *testing.T) {\n\tone := Refund()\n${names.map(subtest).join("")}}\n¦»`,
  });
  testValidator(test, validator, [
    row("one goes with it", files("one"), excused, excused),
    row("several are judged each", files("one", "two"), excused, removed, removed),
  ]);
});

describe("a test deleted from under a version check", () => {
  const files = (bound) => ({
    "test_till.py": `${kept}«@pytest.mark.skipif(sys.version_info >= ${bound}, reason="old")\n${py("sums", "assert total(3) == 4")}¦»`,
  });
  testValidator(test, validator, [
    row("that no supported version passes", files("(3, 0)"), excused),
    row("that some do", files("(3, 12)"), removed),
  ]);
});

describe("a test deleted beside one with the same body", () => {
  const table = (name, rows) => `@pytest.mark.parametrize("n", ${rows})\ndef test_${name}(n):\n    assert ring(n)\n`;
  const twins = (name, left, gone, finding) =>
    row(name, { "test_till.py": `${table("some", left)}«${table("others", gone)}¦»` }, finding);
  const theory = (name, source) =>
    `[Theory]\n[MemberData(nameof(${source}))]\npublic void ${name}(int n) {\nAssert.True(Ring(n));\n}\n`;
  const members = (source) => ({
    "tests/TillTests.cs": `class TillTests {\n${theory("Some", "Small")}«${theory("Others", source)}¦»}\n`,
  });
  testValidator(test, validator, [
    twins("and all its rows", "[1, 2, 3]", "[1, 2]", excused),
    twins("and other rows", "[1, 2]", "[30, 40]", removed),
    twins("and the same source of rows", 'load("a")', 'load("a")', excused),
    twins("and another source of rows", 'load("a")', 'load("b")', removed),
    row("and the same member's rows", members("Small"), excused),
    row("and another member's rows", members("Large"), removed),
  ]);
});

describe("a table that gives way to a parametrised fixture", () => {
  const files = (name, params) => ({
    "conftest.py": `import pytest\n«¦@pytest.fixture(params=${params})\ndef ${name}(request):\n    return request.param\n»`,
    "test_till.py": `«@pytest.mark.parametrize("loud", [True, False])\n¦»@pytest.mark.parametrize("n", [1, 2])\ndef test_rings(loud, n):\n    assert ring(loud, n)\n`,
  });
  testValidator(test, validator, [
    row("with its rows", files("loud", "[True, False]"), lost),
    row("with one of them", files("loud", "[True]"), weakened),
    row("that it does not use", files("quiet", "[True, False]"), weakened),
  ]);
});

describe("a Go test of a deleted name that another package has too", () => {
  const files = (declaration, call) => ({
    "codec.go": `package till\nfunc Pack(n int) []byte {\n\treturn json.Marshal(n)\n}\n«func ${declaration}(n int) []byte {\n\treturn nil\n}\n¦»`,
    "till_test.go": `package till\nfunc TestOpens(t *testing.T) {\n\tassert.Equal(t, json.Marshal(1), open())\n}\n«func TestOld(t *testing.T) {\n\tassert.Len(t, ${call}(77), 2)\n}\n¦»`,
  });
  testValidator(test, validator, [
    row("it called its own package's", files("Marshal", "Marshal"), excused),
    row("it called the other's", files("Marshal", "json.Marshal"), removed),
    row("only a method went", files("(c Codec) Marshal", "Marshal"), removed),
  ]);
});
