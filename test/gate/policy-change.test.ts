import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { tempFolder } from "../support/environment.js";
import { POLICY, runGate } from "../support/gate.js";
import { TestRepo, writeFiles } from "../support/repo.js";

const strict = "preset: none\nvalidators:\n  boundary:size: { options: { maxFileBytes: 200 } }\n";
const large = { "big.txt": "x".repeat(201) };

test("a change is judged by the base's policy, not by its own", async () => {
  const { statuses } = await runGate(TestRepo.create({ [POLICY]: strict }, { [POLICY]: "preset: none\n", ...large }));
  expect(statuses).toEqual({ "boundary:size": "fail", "contract:policy": "pass" });
});

test("the policy is the base's tip, however old the merge base", async () => {
  const repo = TestRepo.create({ [POLICY]: "preset: none\n" }, large);
  repo.git("checkout", "-q", "main");
  repo.commit({ [POLICY]: strict });
  expect((await runGate(repo, { head: "work" })).statuses).toEqual({ "boundary:size": "fail" });
});

test.each([
  ["an unknown key", "preset: none\nvalidator: {}\n", 2],
  ["an unknown id", "preset: none\nvalidators:\n  boundary:sise: on\n", 3],
  ["a bad option", "preset: none\nvalidators:\n  boundary:size: { options: { maxFiles: many } }\n", 3],
  ["an unknown form", "preset: none\nvalidators:\n  custom:a: { command: ls, expect: empty }\n", 3],
  ["no such suite", "preset: none\nvalidators:\n  regression:diff-coverage: { options: { suite: custom:a } }\n", 3],
])("with %s, a new policy fails at its line, and repairing it gets review", async (_, broken, line) => {
  const breaks = await runGate(TestRepo.create({ [POLICY]: strict }, { [POLICY]: broken }));
  expect(breaks.report.verdict).toBe("fail");
  expect(breaks.result("contract:policy").findings).toMatchObject([{ path: POLICY, line }]);

  const repo = TestRepo.create({ [POLICY]: broken }, { [POLICY]: strict });
  const repairs = await runGate(repo);
  expect([repairs.report.verdict, repairs.report.errors]).toEqual(["review", []]);
  expect((await runGate(repo, { task: { approvedBy: "maintainer" } })).report.verdict).not.toMatch(/error|review/);

  repo.write({ "src/a.ts": "more\n" });
  expect((await runGate(repo)).report.verdict).toBe("error");
  repo.write({ src: null, [POLICY]: `${broken}# still broken\n` });
  expect((await runGate(repo)).report.verdict).toBe("error");
});

test("a fault that the policy already had blocks only the change that wakes it", async () => {
  const dormant = "preset: none\nvalidators:\n  boundary:size: { when: requested, options: { maxFiles: many } }\n";
  const repo = TestRepo.create({ [POLICY]: dormant }, { [POLICY]: `# Note\n${dormant}` });
  expect((await runGate(repo)).statuses).toMatchObject({ "contract:policy": "warn" });
  repo.write({ [POLICY]: dormant.replace("requested", "always") });
  expect((await runGate(repo)).statuses).toMatchObject({ "contract:policy": "fail" });
});

test("a misspelt id is repaired even when a label asks for the one that it resembles", async () => {
  const repo = TestRepo.create({ [POLICY]: strict.replace("size", "sise") }, { [POLICY]: strict });
  expect((await runGate(repo, { task: { validators: ["boundary:size"] } })).report.verdict).toBe("review");
  expect((await runGate(repo, { task: { validators: ["boundary:sise"] } })).report.verdict).toBe("error");
});

test("a binary is not repaired by an edit of a file whose name ends alike", async () => {
  const base = { [POLICY]: "preset: none\nvalidatorDirs: [ci/checks, checks]\n", "ci/checks/boundary/size": "exit 0" };
  const policy = `${base[POLICY]}validators: { custom:a: { command: ls, needs: [boundary:size] } }`;
  const repo = TestRepo.create({ ...base, [POLICY]: policy }, { "checks/boundary/size": "#!/bin/sh" });
  expect((await runGate(repo)).report.errors).toMatchObject([{ executable: "ci/checks/boundary/size" }]);
});

test("a repair of an `extends` that cannot be read gets review, and nothing else gets through", async () => {
  const repo = TestRepo.create({ [POLICY]: `extends: ${pathToFileURL(tempFolder())}/gone.git` }, { [POLICY]: strict });
  expect((await runGate(repo)).report.verdict).toBe("review");
  expect((await runGate(repo.write({ "a.txt": "a" }))).report.verdict).toBe("error");
});

test("a new policy fails for an id that it only mentions, and for a plugin that cannot load", async () => {
  const mentions = `${strict}  custom:a: { command: x, needs: [custom:b] }\nagents:\n  claude: { validators: [custom:c] }`;
  const repo = TestRepo.create({ [POLICY]: strict }, { [POLICY]: mentions });
  const faults = async () => (await runGate(repo)).result("contract:policy").findings;
  expect(await faults()).toMatchObject([
    { line: 4, rule: "unknown-id" },
    { line: 6, rule: "unknown-id" },
  ]);
  const plugin = ".steergate/plugins/a.js";
  repo.write({ [plugin]: 'throw new Error("It was run");\nimport "./uncommitted.js";' });
  expect(await faults()).toMatchObject([{ path: plugin, line: 2, level: "fail" }]);
  repo.write({ ".steergate/plugins/uncommitted.js": "" });
  expect(await faults()).toEqual([]);
});

test("only a change that could mend a plugin's fault counts as its repair", async () => {
  const plugin = ".steergate/plugins/a.mjs";
  const code = 'export default { name: "a", validators: [{ id: "custom:a", run() { throw new Error("No"); } }] };';
  const policy = "preset: none\nvalidators:\n  custom:a: on\n";
  const repo = TestRepo.create({ [POLICY]: policy, [plugin]: code }, { [POLICY]: `# Note\n${policy}` });
  const verdict = async (edits = {}) => (await runGate(repo.write(edits))).report.verdict;
  expect(await verdict({ ".steergate/plugins/README.md": "Notes\n" })).toBe("error");
  expect(await verdict({ [POLICY]: `${policy.replace(": on", ": warn")}  boundary:size: on\n` })).toBe("error");
  expect(await verdict({ [POLICY]: policy.replace(": on", ": off") })).toBe("review");
  expect(await verdict({ [POLICY]: policy, [plugin]: code.replace("No", "Yes") })).toBe("review");
});

test.each([
  ["a plugin that cannot load", "preset: none\n", ".steergate/plugins/a.mjs"],
  ["a binary that is not executable", "preset: none\nvalidators: { custom:a: on }\n", ".steergate/validators/custom/a"],
])("a comment does not repair %s, and an edit of it may", async (_, policy, path) => {
  const repo = TestRepo.create({ [POLICY]: policy, [path]: "throw 1;\n" }, { [POLICY]: `# Note\n${policy}` });
  expect((await runGate(repo)).report.verdict).toBe("error");
  expect((await runGate(repo.write({ [path]: "#!/usr/bin/env node\n" }))).report.verdict).toBe("review");
});

test.each([
  ["cannot load", "throw 1;"],
  ["throws", 'export default { name: "a", validators: [{ id: "custom:a", run() { throw 1; } }] };'],
  ["hangs", 'export default { name: "a", validators: [{ id: "custom:a", run: () => new Promise(() => {}) }] };'],
])("a plugin that %s is repaired by its own files, and not by another plugin's", async (kind, code) => {
  const at = (name: string) => `.steergate/plugins/${name}`;
  const repo = TestRepo.create({
    [POLICY]: `preset: none\nvalidators: { custom:a: { timeout: ${kind === "hangs" ? "50ms" : "1m"} } }\n`,
    [at("a.mjs")]: `import "./_a.mjs";\nnew URL("./data/", import.meta.url);\n${code}`,
    [at("b.mjs")]: 'export default { name: "b" };',
    [at("_a.mjs")]: "",
  });
  const verdict = async (edits = {}) => (await runGate(repo.write(edits))).report.verdict;
  const others = { [at("b.mjs")]: 'export default { name: "bee" };', [at("c.mjs")]: 'export default { name: "c" };' };
  expect(await verdict(others)).toBe("error");
  expect(await verdict({ [at("_a.mjs")]: "// Mended\n" })).toBe("review");
  expect(await verdict({ [at("_a.mjs")]: "", [at("data/words.txt")]: "a" })).toBe("review");
});

test("a clash of two plugins is repaired by an edit of either", async () => {
  const [a, b] = [".steergate/plugins/a.mjs", ".steergate/plugins/b.mjs"];
  const named = (name: string) => `export default { name: "${name}" };`;
  const repo = TestRepo.create({ [POLICY]: "preset: none\n", [a]: named("x"), [b]: named("x") }, { [a]: named("a") });
  expect((await runGate(repo)).report.verdict).toBe("review");
});

const defining = (name: string, body = 'return { passed: true, summary: "" };') =>
  `export default { name: "${name}", validators: [{ id: "custom:${name}", run() { ${body} } }] };`;
const [A, B] = [".steergate/plugins/a.mjs", ".steergate/plugins/b.mjs"];
const USES_A = "preset: none\nvalidators: { custom:a: on }\n";

test("what a plugin imports or reads is part of the gate, wherever it lies", async () => {
  const repo = TestRepo.create({
    [POLICY]: "preset: none\nplugins: [../checks/a.mjs]\nvalidators: { boundary:protected-paths: review }\n",
    "checks/a.mjs": `import "./helper.mjs";\nnew URL("./words.txt", import.meta.url);\nimport.meta.url;\n${defining("a")}`,
    "checks/helper.mjs": "",
    "checks/words.txt": "",
  });
  const verdict = async (edits) => (await runGate(repo.write(edits))).report.verdict;
  expect(await verdict({ "checks/other.mjs": "" })).toBe("pass");
  expect(await verdict({ "checks/words.txt": "a" })).toBe("review");
  expect(await verdict({ "checks/words.txt": "", "checks/helper.mjs": "// Edited\n" })).toBe("review");
  expect(await verdict({ "checks/helper.mjs": null })).toBe("fail");
});

test.each(["throw 1;", "const x: = 1;"])(
  "a helper outside the plugins' folder with `%s` can be repaired",
  async (code) => {
    const base = { [POLICY]: USES_A, [A]: `import "../../lib/helper.ts";\n${defining("a")}`, "lib/helper.ts": code };
    expect((await runGate(TestRepo.create(base, { "lib/helper.ts": "" }))).report.verdict).toBe("review");
  },
);

test.each([
  ["a syntax error", { [A]: `const x = ;\n${defining("a")}` }, { path: A, line: 1 }],
  ["a new plugin's syntax error", { ".steergate/plugins/c.cjs": "\nmodule.exports = ;" }, { line: 2 }],
  [
    "imported JSON that lacks a comma",
    { [A]: 'import "./a.json";', ".steergate/plugins/a.json": "[1\n2]" },
    { line: 2 },
  ],
  ["the plugin behind an entry deleted", { [A]: null }, { path: POLICY, rule: "unknown-id" }],
  ["every plugin deleted", { [A]: null, [B]: null }, { path: POLICY, rule: "unknown-id" }],
])("a change fails for %s", async (_, edits, finding) => {
  const repo = TestRepo.create({ [POLICY]: USES_A, [A]: defining("a"), [B]: defining("b") }, edits);
  expect((await runGate(repo)).result("contract:policy").findings).toMatchObject([{ ...finding, level: "fail" }]);
});

test.each([
  ["a result in the wrong shape", { [A]: defining("a", "return { ok: true };") }, { [A]: defining("a") }],
  [
    "a stray module",
    { [A]: defining("a"), [B]: "export const b = 1;" },
    { [A]: `import "./b.mjs";\n${defining("a")}` },
  ],
])("%s can be repaired", async (_, base, edits) => {
  expect((await runGate(TestRepo.create({ [POLICY]: USES_A, ...base }, edits))).report.verdict).toBe("review");
});

test("an org's plugin is not repaired by an edit of its namesake", async () => {
  const org = writeFiles(tempFolder("org"), { "policy.yml": "preset: none\n", "plugins/a.mjs": "throw 1;" });
  const base = { [POLICY]: `extends: ${org}\nplugins: [../plugins/a.mjs]\n`, "plugins/a.mjs": defining("a") };
  const { report } = await runGate(TestRepo.create(base, { "plugins/a.mjs": `// Note\n${defining("a")}` }));
  expect(report.errors).toMatchObject([{ code: "plugin-failed" }]);
});
