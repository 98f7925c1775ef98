import { readFileSync } from "node:fs";
import { afterEach, describe, expect, test, vi } from "vitest";
import { parse } from "yaml";
import { trustedInputs } from "../../src/action/edited-workflow.js";
import { listOf, readInputs, readTokens, ruleInputs } from "../../src/action/inputs.js";
import { readReports } from "../../src/action/shard-reports.js";
import { workflowFiles } from "../../src/action/workflow-files.js";
import { errorReport } from "../../src/model/report.js";
import { tempFolder } from "../support/environment.js";
import { writeFiles } from "../support/repo.js";

afterEach(() => void vi.unstubAllEnvs());

function read(inputs: Record<string, string>) {
  for (const [name, value] of Object.entries({ token: "t", ...inputs }))
    vi.stubEnv(`INPUT_${name.toUpperCase()}`, value);
  return readInputs(readTokens());
}

test("every input of action.yml is read", () => {
  const names = Object.keys(parse(readFileSync("action.yml", "utf8")).inputs);
  const given = { ...Object.fromEntries(names.map((name) => [name, `<${name}>`])), mode: "judge", shard: "" };
  const seen = JSON.stringify([read(given), readTokens()]);
  expect(names.filter((name) => !seen.includes(`<${name}>`))).toEqual(["mode", "shard"]);
  expect(read({ mode: " Execute ", shard: "2 / 4", "steer-token": "", "shard-reports": "" })).toMatchObject({
    mode: "execute",
    shard: { index: 2, count: 4 },
  });
});

test.each([
  [{ mode: "jugde" }, "Did you mean judge?"],
  [{ shard: "1/2" }, "`mode` is all"],
  [{ "shard-reports": "a.json" }, "`mode` is all"],
  [{ mode: "execute", "steer-token": "secret" }, "could read it"],
  ...["0/2", "3/2", "1", "1/", "1/999", "-1/2", "1.5/2"].map((shard) => [{ mode: "execute", shard }, `"${shard}"`]),
])("%j is refused", (inputs, message) => {
  expect(() => read(inputs)).toThrow(message);
});

test.each([
  ["a:b, c:d", ["a:b", "c:d"]],
  ["a:b\r\n\r\nc:d,\r\n", ["a:b", "c:d"]],
  ["src/*.{ts,tsx},docs", ["src/*.{ts,tsx}", "docs"]],
  ['# Web\n- "apps/web/**" # the site\n- c#/**', ["apps/web/**", "c#/**"]],
  ["my docs/**", ["my docs/**"]],
])("the list %j", (text, items) => {
  expect(listOf(text)).toEqual(items);
});

test("shard reports are found by path, folder and glob, and a damaged one becomes an error", () => {
  const report = JSON.stringify({ ...errorReport([]), shard: { index: 1, count: 1 } });
  const folder = writeFiles(tempFolder(), {
    "[a]/r.json": `\uFEFF${report}\r\n`,
    "b/c/r.json": report,
    "d/r.json": "{",
  });
  const reports = readReports(["[a]/r.json", "b", "{b,d}/**/*.json", "missing.json"], folder);
  expect(reports.map(({ shard, errors }) => shard?.index ?? errors[0].code)).toEqual([1, 1, "bad-shard-report"]);
});

test("a workflow's files include the repository's own actions and workflows that it uses", async () => {
  const files = {
    "w.yml": "jobs:\n  a:\n    uses: './x/called.yml'\n",
    "x/called.yml": "steps:\n  - uses: ./gate/\n  - uses: ./missing\n  - uses: ./w.yml\n",
    "gate/action.yaml": "runs: {}\n",
  };
  const source = { read: async (path: string) => files[path] && Buffer.from(files[path]) };
  expect(Object.fromEntries(await workflowFiles(source, ["w.yml"]))).toEqual(files);
});

describe("the trusted inputs of an edited workflow", () => {
  const step = (inputs = "", uses = "acme/steergate@v1") => `{ uses: ${uses}, with: { ${inputs} } }`;
  const workflow = (steps: string, head = "", job = "gate") => `${head}\njobs:\n  ${job}:\n    steps: [${steps}]\n`;
  const trustedOf = (trusted: string | undefined, running: string, live: string, mode = "all") => {
    const files = { running: new Map([["w.yml", running]]), trusted: new Map(trusted ? [["w.yml", trusted]] : []) };
    const rules = ruleInputs((name) => (name === "org-policy" ? live : ""));
    const found = trustedInputs({ mode, rules }, "gate", files);
    return found.unknown.length > 0 ? "unknown" : found.rules["org-policy"];
  };
  const strict = workflow(step("org-policy: acme/strict"));
  const byVariable = workflow(step("org-policy: '${{ vars.POLICY }}'"));
  const byEnv = (value: string) => workflow(step("org-policy: '${{ env.POLICY }}'"), `env: { POLICY: ${value} }`);
  const byStep = workflow(step("org-policy: '${{ steps.pick.outputs.policy }}'"));
  const wrapped = workflow(step("", "acme/ci-policy@main"));
  const lax = workflow(step("org-policy: lax"));

  test.each([
    ["a changed value", strict, lax, "lax", "acme/strict"],
    ["a removed value", strict, workflow(step()), "", "acme/strict"],
    ["an added value", workflow(step()), lax, "lax", ""],
    ["a new workflow", undefined, lax, "lax", ""],
    ["a renamed job", workflow(step("org-policy: acme/strict"), "", "old"), lax, "lax", "acme/strict"],
    [
      "a file with a BOM, CRLF and capitals",
      `\uFEFF${strict.replace("org", "ORG").replaceAll("\n", "\r\n")}`,
      lax,
      "lax",
      "acme/strict",
    ],
    ["a file with CR alone", strict.replaceAll("\n", "\r"), lax, "lax", "acme/strict"],
    ["the same expression", byVariable, `${byVariable}# edited`, "acme/live", "acme/live"],
    ["a replaced expression", byVariable, lax, "lax", "unknown"],
    ["a variable of the same file", byEnv("acme/strict"), byEnv("lax"), "lax", "acme/strict"],
    ["another step's output", byStep, `${byStep}# edited`, "lax", "unknown"],
    ["a wrapper's own input", wrapped, wrapped.replace("main", "v2"), "/wrapper", "/wrapper"],
    ["a new wrapper", workflow(step()), wrapped, "/wrapper", ""],
    ["a value added through `<<`", workflow(step()), workflow(step("<<: { org-policy: lax }")), "lax", ""],
    ["a mended alias", `paths: [*.md]${strict}`, lax, "lax", "acme/strict"],
    ["a mended key", `a: 1\na: 2${strict}`, lax, "lax", "acme/strict"],
    ["a mended file that passed nothing", `a: "${workflow(step())}`, lax, "lax", ""],
  ])("%s", (_, trusted, running, live, expected) => {
    expect(trustedOf(trusted, running, live)).toBe(expected);
  });

  test.each([
    ["w.yml:1 is not valid YAML: a value that starts with *", wrapped, `paths: [*.md]${lax}`],
    ["w.yml cannot be read: it has more than 2000 aliases", wrapped, `a: &a x\nb: [${"*a, ".repeat(2001)}]${lax}`],
    ["`org-policy` that it sets cannot be kept", `a: "${strict}`, lax],
  ])("what may hide an input is refused: %s", (message, trusted, running) => {
    expect(() => trustedOf(trusted, running, "lax")).toThrow(message);
  });

  test("`mode: execute` may replace the whole gate only together with a judge", () => {
    expect(() => trustedOf(strict, workflow(step("mode: execute")), "", "execute")).toThrow("only part of the gate");
    expect(trustedOf(strict, workflow(`${step("mode: execute")}, ${step("mode: judge")}`), "", "execute")).toBe(
      "acme/strict",
    );
  });
});
