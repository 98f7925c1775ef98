import { describe, test } from "vitest";
import { testValidator } from "../../../src/testing/index.js";
import validator from "../../../validators/regression/test-integrity.js";
import { edits, FILES, side } from "./test-edits.js";

const weakened = { rule: "assertion-weakened", level: "review" };
const excused = { rule: "assertion-weakened", level: "warn" };

describe("an edit that only looks like a weakening", () => {
  const repeated = (between) => `«till.Name.ShouldBe("a");\n¦»${between}.ShouldBe(2);\ntill.Name.ShouldBe("a");`;
  const rows = (word) =>
    `«¦public static TheoryData<int, string> Rows => new() { { 1, "coin" }, { 2, "${word}" } };\n»«[Fact]¦[Theory]\n[MemberData(nameof(Rows))]»
public void Names(«¦int n, string want») {\nAdd(«1¦n»);\nShut();\nAssert.Equal(«"coin"¦want», Name());\n«Add(1);\nAssert.Equal("coins", Name());\n¦»\n}`;
  edits([
    ["cs", repeated("till.Size"), excused],
    ["cs", repeated("till.Rename()"), weakened],
    ["csFile", rows("coins"), excused],
    ["csFile", rows("notes"), weakened],
    ["java", "«assertThat(e).isNotInstanceOf(Jam.class)¦assertIsNotPaperJamWhereSupported(e)»;"],
    ["java", "«assertEquals(1, e)¦assertNotZero(e)»;", weakened],
    ["rb", 'expect { ring }.to «raise_error(KeyError, "no such coin")¦raise_unknown_coin_error»'],
    ["java", "«¦when(store.get(1)).thenReturn(2);\n»assertEquals(2, new Cache(store).get(1));"],
    ["java", "«¦when(store.get(1)).thenReturn(2);\n»assertEquals(2, store.get(1));", weakened],
  ]);

  const gated = (condition) => `//go:build ${condition}\n\n${FILES.go("assert.Equal(t, 1, Ring())")["till_test.go"]}`;
  const split = (name, own, other, findings) => ({
    name,
    before: FILES.go("assert.Equal(t, 1, Ring())"),
    after: { "till_test.go": gated(own), "till_old_test.go": gated(other) },
    findings,
  });
  const kinds = "package till\n\nconst (\n\tkindCoin Kind = iota\n«\tkindToken // unused\n¦»\tkindNote\n)\n";
  const loop = "for _, k := range []Kind{kindCoin, «kindToken, ¦»kindNote} {\nassert.NotEmpty(t, k.String())\n}";
  testValidator(test, validator, [
    split("a Go file split by opposite constraints", "!linux", "linux", []),
    split("a Go file split by version", "!go1.21", "go1.21", []),
    split("a Go file split by unrelated constraints", "!linux", "plan9", [{ rule: "test-skipped", level: "review" }]),
    {
      name: "a row that goes with its constant",
      before: { "kind.go": side(kinds, "$1"), ...FILES.go(side(loop, "$1")) },
      after: { "kind.go": side(kinds, "$2"), ...FILES.go(side(loop, "$2")) },
      findings: [excused],
    },
  ]);
});
