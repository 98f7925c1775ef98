import { expect, test } from "vitest";
import { testValidator } from "../../../src/testing/index.js";
import diffCoverage from "../../../validators/regression/diff-coverage.js";
import { project } from "../../commands/project.js";

/** Hits by path, one number a line. `-` is a line that cannot run. */
function covered(hits: Record<string, string>, options: object = {}) {
  const lines = (row: string) =>
    new Map([...row].flatMap((count, index) => (count === "-" ? [] : [[index + 1, Number(count)] as const])));
  const files = new Map(Object.entries(hits).map(([path, row]) => [path, lines(row)]));
  const suites = { coverage: async () => ({ files }), tests: async () => ({ tests: [] }) };
  return { options: { suite: "custom:cover", ...options }, context: { suites } };
}
const FUNCTION = "export function twice(n) {\n  return 2 * n;\n}\n";

testValidator(test, diffCoverage, [
  {
    name: "annotates uncovered ranges, across comments but not across old lines",
    before: { "src/a.js": "old();\n" },
    after: { "src/a.js": "a();\n// why\nb();\nold();\nc();\nd();\n" },
    ...covered({ "src/a.js": "0-0001" }),
    findings: [
      { line: 1, endLine: 3 },
      { line: 5, endLine: undefined },
    ],
  },
  {
    name: "passes at the minimum, and still shows the rest",
    after: { "a.js": "a();\nb();\n" },
    ...covered({ "a.js": "10" }, { minPercent: 50 }),
    findings: [{ line: 2 }],
    passed: true,
  },
  {
    name: "comments and brackets do not pad the share",
    after: { "a.js": "// a\n// b\n\n}\nb();\n" },
    ...covered({ "a.js": "11110" }),
    findings: [{ line: 5 }],
  },
  {
    name: "a file that no test loads is uncovered",
    before: { "src/a.js": "" },
    after: { "src/a.js": "", "src/new.ts": `import x from "x";\n${FUNCTION}` },
    ...covered({ "src/a.js": "1" }),
    findings: [{ path: "src/new.ts", line: 2, endLine: 3, message: /No test loads/ }],
  },
  {
    name: "tests, types, tooling, other languages and unmeasured folders do not count",
    before: { "scripts/old.js": "1" },
    after: {
      "scripts/old.js": "1",
      "scripts/new.js": FUNCTION,
      "src/a.test.js": `${FUNCTION}\n`,
      "src/types.ts": "export type A = string;\n",
      "src/vite.config.js": `${FUNCTION}\n\n`,
      "src/tool.py": "def f():\n    return g()\n",
    },
    ...covered({ "src/a.js": "1", "src/a.test.js": "00" }),
    findings: [],
  },
]);

test("merges the reports of a command, which runs once", async () => {
  const record = (hits: string) => `printf 'SF:/ci/src/a.js\\n${hits}\\nend_of_record\\n'`;
  const cover = {
    command: `echo run >> "$OUTSIDE/runs"; ${record("DA:1,1\\nDA:2,0")}; ${record("DA:1,0\\nDA:2,0")}`,
    format: "lcov",
  };
  const { run, logged } = project(
    { cover, "regression:diff-coverage": { options: { suite: "custom:cover" } } },
    {},
    { "src/a.js": "a();\nb();\n" },
  );
  expect((await run())["regression:diff-coverage"]).toMatchObject({
    status: "fail",
    summary: expect.stringContaining("1 of 2 added lines (50%)"),
  });
  expect(logged("runs")).toEqual(["run"]);
});
