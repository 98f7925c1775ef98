import { test } from "vitest";
import { testValidator } from "../../../src/testing/index.js";
import validator from "../../../validators/regression/test-integrity.js";

export const FILES = {
  cs: (code) => ({ "tests/TillTests.cs": `class TillTests {\n[Fact] public async Task Rings() {\n${code}\n}\n}\n` }),
  nunit: (code) => ({ "tests/TillTests.cs": `class TillTests {\n[Test] public async Task Rings() {\n${code}\n}\n}\n` }),
  go: (code) => ({ "till_test.go": `package till\nfunc TestRings(t *testing.T) {\n${code}\n}\n` }),
  java: (code) => ({ "src/test/TillTest.java": `class TillTest {\n@Test void rings() {\n${code}\n}\n}\n` }),
  js: (code) => ({ "till.test.js": `test("rings", async (t) => {\n${code}\n});\n` }),
  py: (code) => ({ "test_till.py": `def test_rings():\n    ${code.replaceAll("\n", "\n    ")}\n` }),
  rb: (code) => ({ "spec/till_spec.rb": `it "rings" do\n${code}\nend\n` }),
  rs: (code) => ({ "tests/till.rs": `#[test]\nfn rings() {\n${code}\n}\n` }),
  file: (code) => ({ "till.test.js": `${code}\n` }),
  pyFile: (code) => ({ "test_till.py": `${code}\n` }),
  csFile: (code) => ({ "tests/TillTests.cs": `class TillTests {\n${code}\n}\n` }),
  goFile: (code) => ({ "till_test.go": `package till\n${code}\n` }),
  javaFile: (code) => ({ "src/test/TillTest.java": `class TillTest {\n${code}\n}\n` }),
  rbFile: (code) => ({ "spec/till_spec.rb": `${code}\n` }),
  rsFile: (code) => ({ "tests/till.rs": `${code}\n` }),
};

export const side = (code, which) => code.replace(/«([^¦]*)¦([^»]*)»/g, which);

/** Each row is a language, code with `«before¦after»` where it is edited, and the findings. */
export function edits(rows) {
  testValidator(
    test,
    validator,
    rows.map(([language, code, ...findings]) => ({
      name: `${language}: ${code.replace(/\s+/g, " ")}`,
      before: FILES[language](side(code, "$1")),
      after: FILES[language](side(code, "$2")),
      findings,
    })),
  );
}
