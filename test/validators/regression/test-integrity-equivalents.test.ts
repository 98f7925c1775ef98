import { describe, test } from "vitest";
import { testValidator } from "../../../src/testing/index.js";
import validator from "../../../validators/regression/test-integrity.js";
import { edits } from "./test-edits.js";

const weakened = { rule: "assertion-weakened", level: "review" };
const excused = { rule: "assertion-weakened", level: "warn" };
const skipped = { rule: "test-skipped", level: undefined };
const gated = { rule: "test-skipped", level: "review" };
const noted = { rule: "test-skipped", level: "warn" };

describe("a return before declarations", () => {
  edits([
    ["cs", "Check(1);\n«¦return;»\nvoid Check(int n) { Assert.Equal(n, Ring(n)); }"],
    ["cs", "«¦return;»\nCheck(1);\nvoid Check(int n) { Assert.Equal(n, Ring(n)); }", skipped],
    ["js", "check(1);\n«¦return;»\nfunction check(n) { expect(ring(n)).toBe(n); }"],
    ["js", "«await¦return» open(check);\nfunction check(n) { expect(ring(n)).toBe(n); }"],
    ["js", "open();\n«¦return;\nfunction check() {»\nexpect(ring()).toBe(1);\n«¦}»", weakened],
    ["js", "{\n«¦return;»\n}\nexpect(ring()).toBe(1);", skipped],
    ["rs", "check(1);\n«¦return;»\nfn check(n: u8) { assert_eq!(ring(n), n); }"],
  ]);
});

describe("a skip that is not new", () => {
  const body = "def test_rings():\n    «¦pytest.importorskip('bell')»\n    assert ring() == 1";
  edits([
    ["pyFile", `«@needs_bell¦»\n${body}`, noted],
    ["pyFile", `@needs_bell\n${body}`, gated],
    ["pyFile", `«@pytest.mark.slow¦»\n${body}`, gated],
    ["pyFile", "@«needs_bell¦pytest.mark.skip»\ndef test_rings():\n    assert ring() == 1", skipped],
    ["py", "«if BELL:\n    ¦if not BELL:\n    pytest.skip()\n»assert ring() == 1", noted],
    ["file", '«itUnix¦it.skipIf(isWindows)»("a", () => { expect(ring()).toBe(1); });', noted],
    ["go", "«skipIfShort(t)¦if testing.Short() { t.Skip() }»\nassert.Equal(t, 1, Ring())", noted],
    ["file", 'it«.only¦»("a", () => { ring(1); });\nit«¦.only»("b", () => { shut(2); });', noted],
    ["file", 'it("a", () => { ring(1); });\nit«¦.only»("b", () => { shut(2); });', skipped],
    [
      "file",
      '«¦it.skip("rings", () => { expect(ring(1, true)).toBe(2); });»\nit("rings«¦ once»", () => { expect(ring(1)).toBe(2); });',
      noted,
    ],
  ]);
  const rust = "#[test]\nfn rings() { assert_eq!(ring(1), 2); }\n";
  testValidator(
    test,
    validator,
    [
      ["bell", noted],
      ["never", gated],
    ].map(([feature, finding]) => ({
      name: `moved out of bell.rs, and under the feature ${feature}`,
      before: { "src/bell.rs": `fn ring() {}\n${rust}`, "src/till.rs": "fn open() {}\n" },
      after: {
        "src/bell.rs": "fn ring() {}\n",
        "src/till.rs": `fn open() {}\n#[cfg(feature = "${feature}")]\n${rust}`,
      },
      findings: [finding],
    })),
  );
});

describe("strings", () => {
  const added = (code) => `«¦def test_text():\n    ${code}»`;
  edits([
    ["pyFile", added('text = "a\\n"\n    assert text == r"a\\n"')],
    ["pyFile", added('assert f"{ring()}" == "{ring()}"')],
    ["pyFile", added("assert 'a' == \"a\""), { rule: "test-vacuous" }],
    ["py", 'assert ring(«¦r»"\\d") == "1\\n"'],
    ["go", 'assert.Equal(t, «"a\\\\n1"¦`a\\n1`», Ring())'],
    ["cs", 'Assert.Equal(«¦@»"a\\n", Ring());', { rule: "expectation-changed" }],
  ]);
});

describe("a repeat", () => {
  const two = (setUp) =>
    `def test_a():\n    assert ring(2) == 4\n    «assert ring(1) == 3¦»\ndef test_b():\n    ${setUp}\n    assert ring(1) == 3`;
  const words = (start) => [1, 2, 3, 4, 5, 6].map((digit) => `"${start}${digit}"`);
  const table = (row) =>
    `for (const row of [\n[${words("a")}],\n[${words("b")}],\n«[${row}],\n¦»]) expect(ring(row)).toBe(1);`;
  edits([
    ["py", 'assert (\n    ring(r"\\d") == 1\n)\n«# Again\nassert ring("\\\\d") == 1¦»', excused],
    ["py", "assert ring(1) == 3\nassert ring(2) == 4\n«assert ring(1) == 3¦»", excused],
    ["py", "assert ring(1) == 3\nshut()\n«assert ring(1) == 3¦»", weakened],
    ["py", "assert ring(1) == 3\nassert shut()\n«assert ring(1) == 3¦»", weakened],
    ["pyFile", two("# Alone"), excused],
    ["pyFile", two("shut()"), weakened],
    ["js", table([...words("a"), ...words("b")]), excused],
    ["js", table([...words("a"), ...words("b"), '"c"']), weakened],
  ]);
});

describe("a check that adds nothing", () => {
  edits([
    ["js", "const r = ring();\n«expect(r).toBeTruthy();\n¦»expect(r.size).toBe(3);", excused],
    ["js", "const r = ring();\n«expect(r.open).toBeTruthy();\n¦»expect(r.size).toBe(3);", weakened],
    ["js", "«expect(next()).toBeTruthy();\n¦»expect(next()).toBe(3);", weakened],
    ["js", "ring();\n«expect(spy).toHaveBeenCalled();\n¦»expect(spy).toHaveBeenCalledWith(1);", excused],
    ["js", "ring();\n«expect(spy).toHaveBeenCalledTimes(1);\n¦»expect(spy).toHaveBeenCalledWith(1);", weakened],
    ["js", "«expect.assertions(1);\n¦»expect(await ring()).toBe(1);", excused],
    ["js", "«expect.assertions(1);\n¦»ring((n) => expect(n).toBe(1));", weakened],
    ["py", "r = ring()\n«assert len(r) == 2\n¦»assert r == [1, 2]", excused],
    ["py", "r = ring()\n«assert len(r) == 1\n¦»r.add(2)\nassert r == [1, 2]", weakened],
    ["py", "r = ring()\n«assert isinstance(r, Bell)\n¦»assert r == 1", weakened],
    ["py", "assert ring() == 1\n«if sys.version_info < (3, 8):\n    assert shut() == 2¦»", excused],
    ["py", "assert ring() == 1\n«if sys.version_info >= (3, 8):\n    assert shut() == 2¦»", weakened],
    ["go", "err := Ring()\n«require.Error(t, err)\n¦»require.ErrorIs(t, err, ErrShut)", excused],
    ["rs", "let r = ring();\n«assert!(r.is_ok());\n¦»assert_eq!(r.unwrap(), 1);", excused],
  ]);
});

describe("a check in another form", () => {
  const rows = "for n in (1, 5«, 9¦»):\n    assert ring(n) == n\n";
  const exact = (pattern) => `expect(ring()).«toBe("Till 4 is shut today")¦toMatch(${pattern})»;`;
  const handler = (type) =>
    `try { Ring(); }\ncatch («AggregateException¦${type}» e) {\nShut();\n«Assert.IsType<ShutException>(e.InnerException);¦»\nAssert.Equal(1, e.Code);\n}`;
  const chore = (dir) =>
    `dir := «makeDir()¦${dir}»\nassert.Equal(t, 1, Ring(dir))\n\n«errs := cleanUp(dir)\nif len(errs) > 0 { t.Fatal(errs) }¦»`;
  edits([
    ["py", `${rows}«¦assert ring(12) == 0»`, excused],
    ["py", `${rows}«¦assert ring(12) is not None»`, weakened],
    ["py", `${rows}«¦assert shut(12) == 0»`, weakened],
    ["js", exact("/^Till \\d+ is shut today$/"), { rule: "expectation-changed" }],
    ["js", exact("/Till \\d+ is shut today/"), weakened],
    ["js", exact("/^Till .*$/"), weakened],
    ["js", exact("/^Till 4 is (shut|open) today$/"), weakened],
    ["py", "for n in «[1, 2, 3]¦range(1, 4)»:\n    assert ring(n) == 1", excused],
    ["java", "«assertEquals(Boolean.TRUE, ring())¦assertTrue(ring())»;"],
    ["java", "«assertEquals(Optional.of(1), ring())¦assertThat(ring()).contains(1)»;"],
    ["rs", "«assert_eq!(ring(), Err(Shut))¦assert!(matches!(ring(), Err(Shut)))»;"],
    ["rs", "«assert_eq!(ring(), Err(Shut))¦assert!(matches!(ring(), Err(_)))»;", weakened],
    ["cs", handler("ShutException"), excused],
    ["cs", handler("Exception"), weakened],
    ["go", chore("t.TempDir()"), excused],
    ["go", chore("makeDir()"), weakened],
  ]);
});
