import { join } from "node:path";
import { expect, test } from "vitest";
import { check } from "../support/cli.js";
import { placesOf, project } from "./project.js";

const bin = (name: string) => JSON.stringify(join(import.meta.dirname, "../../node_modules/.bin", name));

test("tsc: an error that the change causes on an untouched line is new, and an old one is not", async () => {
  const base = {
    "tsconfig.json": '{ "compilerOptions": { "noEmit": true, "lib": ["es5"], "types": [], "skipLibCheck": true } }',
    "src/size.ts": "export const size = 1;\n",
    "src/use.ts": 'import { size } from "./size";\nexport const old: string = 1;\nexport const twice: number = size;\n',
  };
  const { tsc } = await project({ tsc: { command: bin("tsc"), format: "text", findings: "new" } }, base, {
    "src/size.ts": 'export const size = "1";\n',
  }).run();
  expect(tsc).toMatchObject({ status: "fail", findings: [{ path: "src/use.ts", line: 3, rule: "TS2322" }] });
});

test("ESLint, through the built CLI: a fix on an added line becomes a suggestion", async () => {
  const base = {
    "web/eslint.config.mjs": 'export default [{ rules: { "prefer-const": "error" } }];',
    "web/a.js": "let old = 1;\n",
  };
  const entry = {
    command: `${bin("eslint")} -f json-with-metadata {files}`,
    cwd: "web",
    format: "eslint",
    findings: "added-lines",
  };
  const { repo } = project({ lint: entry }, base, { "web/a.js": 'let old = 1;\nlet added = "é";\n' });
  const { code, result } = await check(repo);
  expect(code).toBe(1);
  expect(result("custom:lint").findings).toMatchObject([
    { path: "web/a.js", line: 2, rule: "prefer-const", suggestion: 'const added = "é";' },
  ]);
});

const suite = (imports: string) => `${imports}
import assert from "node:assert";
describe("calc", () => {
  it("passes", () => {});
  it("adds", () => {
    assert.strictEqual(1 + 1, 3);
  });
});
`;

test("Vitest and node --test: a failure has its name, its line and its reason", async () => {
  const change = { "v.spec.mjs": suite(""), "n.test.mjs": suite('import { describe, it } from "node:test";') };
  const results = await project(
    {
      vitest: {
        command: `${bin("vitest")} run v.spec --globals --pool=threads --reporter=junit --outputFile={report}`,
        format: "junit",
        baseFailures: "fail",
      },
      junit: { command: "node --test-reporter=junit n.test.mjs", format: "junit", baseFailures: "fail" },
      tap: { command: "node --test --test-reporter=tap n.test.mjs", format: "tap", baseFailures: "fail" },
    },
    {},
    change,
  ).run();
  expect(Object.values(results).flatMap(placesOf).sort()).toEqual(["n.test.mjs:6", "n.test.mjs:6", "v.spec.mjs:6"]);
  for (const { summary, findings } of Object.values(results)) {
    expect(summary).toContain("1 of 2 tests failed");
    expect(findings).toMatchObject([{ test: "calc > adds", message: expect.stringContaining("2 !== 3") }]);
  }
});
