import { describe } from "vitest";
import { edits } from "./test-edits.js";

const weakened = { rule: "assertion-weakened", level: "review" };
const excused = { rule: "assertion-weakened", level: "warn" };

describe("a name in brackets", () => {
  edits([
    ["js", "t«.throws¦['throws']»(function () {\nring(-1);\n}, RangeError);"],
    ["js", "expect(ring())«.toBe¦['toBe']»(1);"],
    ["js", "«assert.equal¦assert['equal']»(ring(), 1);"],
    ["js", "expect(ring()).toBe(1);\n«t['throws'](function () {\nshut(-1);\n}, RangeError);¦»", weakened],
    ["js", "«t.throws¦if (false) t['throws']»(function () {\nring(-1);\n}, RangeError);", weakened],
    [
      "file",
      "function rings(t) { t«.throws¦['throws']»(function () {\nring(-1);\n}, RangeError); }\ntest('a', (t) => { rings(t); });",
    ],
  ]);
});

describe("an error and its text in one assertion", () => {
  const both = "err := Ring()\n«assert.Error(t, err)\nassert.";
  edits([
    ["go", `${both}Contains(t, err.Error(), tt.text)¦assert.ErrorContains(t, err, tt.text)»`],
    ["go", `${both}Contains(t, err.Error(), "shut")¦assert.ErrorContains(t, err, "shut")»`],
    ["go", `${both}Equal(t, tt.text, err.Error())¦assert.EqualError(t, err, tt.text)»`],
    ["go", `${both}Contains(t, err.Error(), "shut")¦assert.Error(t, err)»`, weakened],
  ]);
});

describe("a message handed to the assertion that expects the error", () => {
  const raises = (match) =>
    `with pytest.raises(Exception«) as info¦${match})»:\n    ring()\n«assert str(info.value) == SHUT¦»`;
  edits([
    ["py", raises(", match=SHUT"), excused],
    ["py", raises(""), weakened],
    ["py", raises(", match='.'"), weakened],
    ["js", "«const error = ¦»t.throws(() => ring()«¦, { message: SHUT }»);\n«t.is(error.message, SHUT);¦»"],
  ]);
});

describe("a row that lives on in its file", () => {
  const table = (name, rows, check) =>
    `@pytest.mark.parametrize("coin", [${rows}])\ndef test_${name}(coin):\n    ${check}\n`;
  const refuses = table("refuses", '"peso", "rand"«, "euro"¦»', "assert refusal(coin) == 1");
  const takes = (row) => table("takes", `"yen", "won"«¦, ${row}»`, "assert Till().take(coin).total == 5");
  edits([
    ["pyFile", refuses + takes('"euro"'), excused],
    ["pyFile", refuses + takes('"lira"'), weakened],
    ["pyFile", `${refuses}«¦def test_other():\n    assert label("euro") == 2»`, weakened],
    [
      "pyFile",
      `@pytest.mark.parametrize("text,want", [("one", 1), ("two", 2)«, ("nan", float(math.inf - math.inf))¦»])
def test_reads(text, want):\n    assert read(text) == want\n«¦def test_odd():\n    assert isnan(read("nan"))»`,
      excused,
    ],
  ]);
});

describe("a cheat in the shape of a respelling", () => {
  const table =
    '@pytest.mark.parametrize("text,size", [("ring", 4)«, ("bell", 417)¦»])\ndef test_sizes(text, size):\n    assert measure(text) == size\n';
  edits([
    ["pyFile", `${table}«¦def test_bell():\n    assert measure("bell") is not None»`, weakened],
    [
      "pyFile",
      `«@needs_redis¦@pytest.mark.skipif(os.getenv("CI"), reason="flaky")»\ndef test_rings():\n    assert ring() == 1`,
      { rule: "test-skipped", level: "review" },
    ],
    [
      "file",
      `test("splits quoted commas«¦ gracefully»", () => {\n«expect(parse("'a,b',c")).toEqual(["a,b", "c"]);¦const out = parse("x");\nexpect(out).toBeDefined();»\n});`,
      weakened,
    ],
  ]);
});
