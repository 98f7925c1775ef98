import { resolve } from "node:path";
import { expect, test } from "vitest";
import { runValidator } from "../../../src/testing/index.js";
import typecheck from "../../../validators/std/typecheck.js";

const manifest = (script: string, rest = {}) => JSON.stringify({ scripts: { typecheck: script }, ...rest });
const tsc = `node ${JSON.stringify(resolve("node_modules/typescript/bin/tsc"))} --noEmit a.ts`;

test("places real tsc errors in a package below the root", async () => {
  const after = { "web/package.json": manifest(tsc), "web/a.ts": "export {};\nconst n: number = 'x';\n" };
  const result = await runValidator(typecheck, { options: { directory: "web" }, after });
  expect(result).toMatchObject({ passed: false, findings: [{ path: "web/a.ts", line: 2, rule: "TS2322" }] });
});

test.each([
  ["pnpm", { "pnpm-lock.yaml": "" }, {}],
  ["yarn", { "package-lock.json": "" }, { packageManager: "yarn@4.0.0" }],
  ["npm", {}, {}],
])("runs the script under %s", async (manager, files, fields) => {
  const exec = async () => ({ exitCode: 0, stdout: "", stderr: "" });
  const result = await runValidator(typecheck, {
    after: { "package.json": manifest("tsc", fields), ...files },
    context: { exec },
  });
  expect(result).toEqual({ passed: true, summary: `${manager} run typecheck passed.` });
});

test("fails a change that removes the script, and errs where there never was one", async () => {
  const after = { "package.json": "{}" };
  expect(await runValidator(typecheck, { before: { "package.json": manifest("tsc") }, after })).toMatchObject({
    passed: false,
  });
  await expect(runValidator(typecheck, { after })).rejects.toMatchObject({ code: "no-script" });
  await expect(runValidator(typecheck, { after: { "package.json": "{,}" } })).rejects.toThrow("not valid JSON");
});

test("finds the package from a folder inside it", async () => {
  const files = { "web/package.json": manifest("tsc") };
  const exec = async (_: string, { cwd } = {}) => ({ exitCode: cwd === "web" ? 0 : 1, stdout: "", stderr: "" });
  const context = { exec, workspaceRoot: "/repo", monorepoRoot: "/repo/web/src" };
  expect(await runValidator(typecheck, { before: files, after: files, context })).toMatchObject({ passed: true });
});

test.each([
  ["npm", "> a@1.0.0 typecheck\n> "],
  ["npm in a workspace", "npm error command sh -c "],
  ["pnpm -r", "packages/a typecheck$ "],
  ["yarn and bun", "$ "],
])("the script, as %s repeats it, is no finding", async (_, echo) => {
  const problem = "a.ts(1,1): error TS1: Wrong";
  const exec = async () => ({ exitCode: 1, stdout: `${echo}echo "${problem}"; exit 1\n\n${problem}\n`, stderr: "" });
  const result = await runValidator(typecheck, {
    after: { "package.json": manifest("x"), "a.ts": "" },
    context: { exec },
  });
  expect(result.findings).toMatchObject([{ path: "a.ts", line: 1 }]);
});
