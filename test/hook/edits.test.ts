import { expect, test } from "vitest";
import { patchEdits } from "../../src/hook/tools/patch.js";
import { TestRepo } from "../support/repo.js";
import { agentIn, POLICY } from "./agent.js";

const ADDS = 'test("adds", () => {\n  expect(add(1, 2)).toBe(3);\n});\n';
const NEGATES = 'test("negates", () => {\n  expect(negate(1)).toBe(-1);\n});\n';
const repo = TestRepo.create({
  [POLICY]: `validators:
  boundary:imports:
    options: { rules: [{ from: src/ui, deny: src/db }], banned: [lodash] }
  custom:lint: { command: "node lint.cjs {files}", paths: ["src/**"] }
`,
  "lint.cjs": `for (const file of process.argv.slice(2)) {
  if (require("fs").readFileSync(file, "utf8").includes("var ")) console.log(file + " uses var"), (process.exitCode = 1);
}`,
  "src/db/query.ts": "export const query = 1;\n",
  "src/ui/view.ts": 'import { old } from "lodash";\nexport const view = 1;\n',
  "src/math.ts": "export function add(a, b) {\n  return a + b;\n}\nexport function negate(a) {\n  return -a;\n}\n",
  "test/math.test.ts": (ADDS + NEGATES).replaceAll("\n", "\r\n"),
  "test/moved.test.ts": 'test("doubles", () => {\n  expect(add(2, 2)).toBe(4);\n});\n',
});
const agent = agentIn(repo);

test.each([
  [
    "Edit",
    { file_path: "test/math.test.ts", old_string: 'test("adds", () => {\n', new_string: 'test.skip("adds", () => {\n' },
  ],
  [
    "apply_patch",
    {
      command:
        '*** Begin Patch\n*** Update File: test/math.test.ts\n@@\n-test("adds", () => {\n+test.skip("adds", () => {\n*** End Patch',
    },
  ],
  ["Bash", { command: `cat > test/math.test.ts <<'EOF'\n${ADDS.replace("test(", "test.skip(")}${NEGATES}EOF` }],
  ["Bash", { command: `tee -a test/math.test.ts <<'EOF'\ntest.only("one", () => expect(add(0, 1)).toBe(1));\nEOF` }],
])("%s may not skip a test, however often it tries", async (name, input) => {
  await agent.tool(name, input);
  expect((await agent.tool(name, input)).deny).toMatch(/\(test-integrity\)[\s\S]*test\/math\.test\.ts/);
});

test.each([
  ["Write", { file_path: "test/math.test.ts", content: ADDS }],
  ["Edit", { file_path: "test/math.test.ts", old_string: "toBe(3)", new_string: "toBeDefined()" }],
  ["Bash", { command: "rm test/math.test.ts" }],
])("%s is stopped once from removing or weakening a test, which may be what the task asks", async (name, input) => {
  expect((await agent.tool(name, input)).deny).toContain("for review");
  expect((await agent.tool(name, input)).json).toEqual({});
});

test("a test may be added, and its file renamed", async () => {
  const added = `${ADDS + NEGATES}test("zero", () => {\n  expect(add(0, 1)).toBe(1);\n});\n`;
  expect((await agent.write("test/math.test.ts", added)).json).toEqual({});
  const appended = added.slice((ADDS + NEGATES).length);
  expect((await agent.bash(`cat >> test/math.test.ts <<'EOF'\n${appended}EOF`)).json).toEqual({});
  expect((await agent.bash("git mv test/math.test.ts test/sums.test.ts")).json).toEqual({});
});

test("the agent may drop its own draft, and a test that it has copied elsewhere", async () => {
  const draft = 'test("draft", () => {\n  expect(add(5, 5)).toBe(10);\n});\n';
  const moved = 'test("doubles", () => {\n  expect(add(2, 2)).toBe(4);\n});\n';
  repo.write({ "test/new.test.ts": draft + moved });
  expect((await agent.edit("test/new.test.ts", draft, "")).json).toEqual({});
  expect((await agent.bash("rm test/moved.test.ts")).json).toEqual({});
});

test("a forbidden import is denied, and one that was there is not", async () => {
  const adding = (line: string) => agent.edit("src/ui/view.ts", "export const", `${line}\nexport const`);
  expect((await adding('import { query } from "../db/query.js";')).deny).toMatch(/\(import\)[\s\S]*src\/db\/query\.ts/);
  expect((await agent.write("src/new.ts", 'import get from "lodash/get";\n')).deny).toContain("banned");
  expect((await adding('import { add } from "../math.js";')).json).toEqual({});
});

test("the policy's linter runs on the edited file alone", async () => {
  repo.write({ "src/bad.ts": "var a;\n", "src/worse.ts": "var b;\n", "src/good.ts": "let c;\n" });
  const { context } = await agent.wrote("src/bad.ts");
  expect(context).toContain("src/bad.ts uses var");
  expect(context).not.toContain("worse");
  expect((await agent.wrote("src/good.ts")).json).toEqual({});
});

test.each([
  ["@@ two\n x\n-y\n+z", "one\nx\ny\ntwo\nx\nz\n"],
  ["@@\n+end", "one\nx\ny\ntwo\nx\ny\nend\n"],
  ["@@\n-one\n@@\n-two\n+2", "x\ny\n2\nx\ny\n"],
  ["@@\n-absent", undefined],
])("a patch's hunks %j are applied", (hunks, expected) => {
  const [edit] = patchEdits(`*** Begin Patch\n*** Update File: a\n${hunks}\n*** End Patch\n`);
  expect(edit.apply?.("one\nx\ny\ntwo\nx\ny\n")).toBe(expected);
});
