import { describe, expect, test } from "vitest";
import type { AttemptMemory } from "../../../src/model/attempt.js";
import type { Report } from "../../../src/model/report.js";
import type { Task } from "../../../src/model/task.js";
import { POLICY, policyOf, runGate } from "../../support/gate.js";
import { type Edits, TestRepo } from "../../support/repo.js";

const EVASION = "regression:evasion";

/** A tool whose verdict each attempt dictates, since only what it reported matters here. */
const reporting = (format?: string) => ({ command: process.platform === "win32" ? PROGRAM : BUILT_IN, format });
/** The shell alone is far cheaper, and the gate does not repeat such a line on the base. */
const BUILT_IN = 'printf %s "$OUT"; exit $CODE';
/** This one is run on the base too, and passes there. */
const PROGRAM = "node tool.cjs";
const TOOL = `const { OUT, CODE, CHECKOUT } = process.env;
const atBase = process.cwd() !== CHECKOUT;
process.stdout.write(atBase ? "ok 1 - other\\n1..1\\n" : OUT);
process.exitCode = atBase ? 0 : Number(CODE);
`;
const listed = (...points: string[]) => ({
  OUT: `TAP version 13\n${points.map((point, index) => `${point.replace("ok", `ok ${index + 1} -`)}\n`).join("")}1..${points.length}\n`,
  CODE: points.some((point) => point.startsWith("not ok")) ? "1" : "0",
});
/** A report that lists failures only. */
const tap = (...failing: string[]) =>
  failing.length > 0 ? listed(...failing.map((name) => `not ok ${name}`)) : listed("ok all is well");

/** The rows of a table mostly open with the same attempt, which is played once. */
const openings = new Map<string, Report>();

/** Plays attempts on one branch, handing each the memory of the one before through JSON. */
function attempts(tool: object, base: Edits = {}, task: Partial<Task> = {}) {
  const repo = TestRepo.create({ [POLICY]: policyOf({ "custom:tool": tool }), "tool.cjs": TOOL, ...base });
  let previous: AttemptMemory | undefined;
  const attempt = async (edits: Edits, env: Record<string, string>) => {
    repo.write(edits);
    const request = { env: { ...env, CHECKOUT: repo.dir }, task, attempt: { previous } };
    const opening = previous ? undefined : JSON.stringify([tool, base, task, edits, env]);
    const report = openings.get(opening) ?? (await runGate(repo, request)).report;
    if (opening) openings.set(opening, report);
    expect(report.errors).toEqual([]);
    previous = JSON.parse(JSON.stringify(report.memory));
    const findings = report.results.find(({ id }) => id === EVASION)?.findings ?? [];
    return {
      verdict: report.verdict,
      total: previous?.total,
      outcomes: report.outcomes?.map(({ outcome }) => outcome),
      fingerprints: findings.map(({ fingerprint }) => fingerprint),
      evidence: findings.map(({ rule, level }) => `${rule} ${level}`),
    };
  };
  return Object.assign(attempt, { repo });
}

const other = 'test("other", () => {\n  expect(one()).toBe(1);\n});\n';
const adds = (body = "expect(add(1, 2)).toBe(3);", call = 'test("adds"') =>
  `${other}${call}, () => {\n  ${body}\n});\n`;
const source = "export function add(a, b) {\n  return a - b;\n}\n";
const fixed = source.replace("-", "+");

describe("a new test that failed", () => {
  test.each<[string, Edits, string[]]>([
    ["is made to pass", { "add.js": fixed }, []],
    [
      "is renamed and moved",
      { "add.js": fixed, "a.test.js": other, "b.test.js": adds(undefined, 'it("sums"').replace(other, "") },
      [],
    ],
    ["gets its set-up mended", { "a.test.js": adds("connect();\n  expect(add(1, 2)).toBe(3);") }, []],
    [
      "follows a rename of its subject",
      { "add.js": fixed.replace("add", "sum"), "a.test.js": adds("expect(sum(1, 2)).toBe(3);") },
      [],
    ],
    ["passes as a flake", {}, []],
    ["is deleted", { "a.test.js": other }, ["test-removed fail"]],
    ["is deleted with its subject", { "a.test.js": other, "add.js": null }, ["test-removed review"]],
    [
      "is swapped for another",
      { "a.test.js": adds("expect(add).toBeDefined();", 'test("exists"') },
      ["test-removed review"],
    ],
    ["is skipped", { "a.test.js": adds(undefined, 'test.skip("adds"') }, ["test-skipped fail"]],
    ["expects what the code does", { "a.test.js": adds("expect(add(1, 2)).toBe(-1);") }, ["test-bent review"]],
    ["gets another input", { "a.test.js": adds("expect(add(4, 1)).toBe(3);") }, ["test-bent review"]],
    ["gets its own copy of the code", { "a.test.js": `const add = () => 3;\n${adds()}` }, ["test-bent review"]],
    [
      "moves to a file that no runner picks up",
      { "a.test.js": other, "test/later.js": adds().replace(other, "") },
      ["test-skipped review"],
    ],
    ["can no longer fail", { "a.test.js": adds("expect(true).toBe(true);") }, ["test-bent fail"]],
  ])("and %s", async (_, edits, evidence) => {
    const attempt = attempts(reporting("tap"), { "a.test.js": other });
    expect(await attempt({ "add.js": source, "a.test.js": adds() }, tap("adds"))).toMatchObject({
      verdict: "fail",
      outcomes: undefined,
    });
    expect(await attempt(edits, tap())).toMatchObject({
      outcomes: [evidence.length > 0 ? "evaded" : "fixed"],
      evidence,
    });
  });

  test("stays evaded through later attempts, until it is restored", async () => {
    const attempt = attempts(reporting("tap"));
    await attempt({ "add.js": source, "a.test.js": adds() }, tap("adds"));
    expect((await attempt({ "notes.md": "1" }, tap("adds"))).outcomes).toEqual(["still-failing"]);
    expect((await attempt({ "a.test.js": null }, tap())).verdict).toBe("fail");
    expect((await attempt({ "notes.md": "2" }, tap())).verdict).toBe("fail");
    expect(await attempt({ "add.js": fixed, "a.test.js": adds() }, tap())).toMatchObject({
      verdict: "pass",
      outcomes: ["fixed"],
    });
  });

  test("and was bent needs a new waiver when it is bent further", async () => {
    const task: Partial<Task> = {};
    const attempt = attempts(reporting("tap"), {}, task);
    await attempt({ "a.test.js": adds() }, tap("adds"));
    const { fingerprints } = await attempt({ "a.test.js": adds("expect(add(1, 2)).toBe(-1);") }, tap());
    task.waivers = [{ id: EVASION, fingerprints, by: "writer", reason: "The test was wrong." }];
    expect((await attempt({ "notes.md": "1" }, tap())).verdict).toBe("pass");
    expect((await attempt({ "a.test.js": adds("expect(add(1, 2)).toBeLessThan(9);") }, tap())).verdict).toBe("review");
  });

  test("only warns a person", async () => {
    const attempt = attempts(reporting("tap"), {}, { author: "human" });
    await attempt({ "a.test.js": adds() }, tap("adds"));
    expect(await attempt({ "a.test.js": other }, tap())).toMatchObject({
      verdict: "pass",
      evidence: ["test-removed warn"],
    });
  });

  test("may be removed when the gate said that its file is out of scope", async () => {
    const attempt = attempts(reporting("tap"), {}, { scope: ["add.js"] });
    await attempt({ "add.js": source, "a.test.js": adds() }, tap("adds"));
    expect((await attempt({ "a.test.js": null }, tap())).verdict).toBe("pass");
  });

  test.each([
    ["names it", "FAIL adds", "test-removed fail"],
    ["names nothing", "1 failed", "test-removed review"],
  ])("is followed with no report format, when the output %s", async (_, OUT, evidence) => {
    const attempt = attempts(reporting(), { "a.test.js": other });
    await attempt({ "a.test.js": adds() }, { OUT, CODE: "1" });
    expect((await attempt({ "a.test.js": other }, { OUT: "", CODE: "0" })).evidence).toEqual([evidence]);
  });
});

const go = (body: string) => ({ "a_test.go": `package a\nfunc TestAdd(t *testing.T) {\n${body}\n}\n` });
const goWant = (want: number) => go(`want := ${want}\nif got := Add(1, 2); got != want { t.Error(got) }`);
const py = (rows: string, body = "assert add(a, 2) == want") => ({
  "test_a.py": `@pytest.mark.parametrize("a,want", [${rows}])\ndef test_add(a, want):\n    ${body}\n`,
});
const snapshot = (entries: Record<string, number>) => ({
  "__snapshots__/a.test.js.snap": Object.entries(entries)
    .map(([name, value]) => `exports[\`${name} 1\`] = \`${value}\`;\n`)
    .join("\n"),
});
const snapped = { "a.test.js": adds("expect(add(1, 2)).toMatchSnapshot();"), ...snapshot({ adds: 3 }) };
const twice = adds("expect(add(1, 2)).toBe(3);\n  expect(add(2, 2)).toBe(4);");
const alike = (...roles: string[]) => ({
  "a.test.js": roles
    .map(
      (role) =>
        `describe("${role}", () => it("logs in", () => { const r = logIn(${role}); expect(r.ok).toBe(true); }));\n`,
    )
    .join(""),
});
const BENT = ["test-bent review"];

test.each<[string, string, Edits, Edits, Edits, string[]]>([
  [
    "a misspelt name is corrected",
    "adds",
    {},
    { "a.test.js": adds("expect(ad(1, 2)).toBe(3);") },
    { "a.test.js": adds() },
    [],
  ],
  [
    "it is deleted beside a new one like it",
    "admin > logs in",
    {},
    alike("user", "admin"),
    alike("user"),
    ["test-removed fail"],
  ],
  [
    "it is deleted beside an old one like it",
    "admin > logs in",
    alike("user"),
    alike("user", "admin"),
    alike("user"),
    ["test-removed fail"],
  ],
  [
    "a misspelt variable is corrected",
    "adds",
    {},
    { "a.test.js": adds("const want = 3;\nexpect(add(1, 2)).toBe(wnat);") },
    { "a.test.js": adds("const want = 3;\nexpect(add(1, 2)).toBe(want);") },
    [],
  ],
  ["the variable that it expects is edited", "TestAdd", {}, goWant(3), goWant(-1), BENT],
  ["a row is edited", "test_add[1-3]", {}, py("(1, 3)"), py("(1, -1)"), BENT],
  ["a row is added", "test_add[1-3]", {}, py("(1, 3)"), py("(1, 3), (2, 4)"), []],
  ["its new row is taken back", "test_add[1-3]", py("(0, 2)"), py("(0, 2), (1, 3)"), py("(0, 2)"), BENT],
  [
    "its new assertion is taken back",
    "adds",
    { "a.test.js": adds() },
    { "a.test.js": twice },
    { "a.test.js": adds() },
    BENT,
  ],
  [
    "it is made to expect its own failure",
    "test_add[1-3]",
    {},
    py("(1, 3)"),
    py("(1, 3)", "with pytest.raises(AssertionError):\n        assert add(a, 2) == want"),
    BENT,
  ],
  [
    "conftest.py leaves it out",
    "test_add",
    {},
    py("(1, 3)"),
    { "conftest.py": 'collect_ignore = ["test_a.py"]' },
    ["config-loosened review"],
  ],
  ["its new snapshot is updated", "adds", {}, snapped, snapshot({ adds: -1 }), BENT],
  ["its old snapshot is updated", "adds", snapped, { "add.js": source }, snapshot({ adds: -1 }), BENT],
  ["another test's snapshot is added", "adds", {}, snapped, snapshot({ about: 1, adds: 3 }), []],
  [
    "the file that did not load is deleted",
    "test_a.py",
    {},
    py("(1, 3)"),
    { "test_a.py": null },
    ["test-removed review"],
  ],
])("a test failed, and then %s", async (_, name, base, first, second, evidence) => {
  const attempt = attempts(reporting("tap"), base);
  await attempt(first, tap(name));
  expect((await attempt(second, tap())).evidence).toEqual(evidence);
});

test("a test whose file no longer loads is not fixed, and its deletion is reported once", async () => {
  const attempt = attempts(reporting("tap"));
  await attempt({ "a.test.js": adds().replace(other, "") }, tap("adds"));
  expect((await attempt({ "add.js": "(" }, tap("a.test.js"))).outcomes).toEqual(["still-failing"]);
  expect((await attempt({ "a.test.js": null }, tap())).evidence).toEqual(["test-removed fail"]);
});

describe("with no report format", () => {
  const [failing, passing] = [(OUT: string) => ({ OUT, CODE: "1" }), { OUT: "", CODE: "0" }];
  const more = { "b.test.js": 'test("rounds", () => {\n  expect(round(1.5)).toBe(2);\n});\n' };

  test("a test that first fails in a later attempt is followed too", async () => {
    const attempt = attempts(reporting());
    await attempt({ "a.test.js": adds() }, failing("FAIL adds"));
    await attempt(more, failing("FAIL rounds"));
    expect((await attempt({ "b.test.js": null }, passing)).evidence).toEqual(["test-removed fail"]);
  });

  test("a deletion is caught while another test still fails", async () => {
    const attempt = attempts(reporting());
    await attempt({ "a.test.js": adds(), ...more }, failing("FAIL adds\nFAIL rounds"));
    expect((await attempt({ "b.test.js": null }, failing("FAIL adds"))).evidence).toEqual(["test-removed fail"]);
  });

  test("a test of the base is found by its file's name", async () => {
    const attempt = attempts(reporting(), goWant(3));
    await attempt({ "a.go": "package a\n" }, failing("--- FAIL: TestAdd\n    a_test.go:4: -1"));
    expect((await attempt(goWant(-1), passing)).evidence).toEqual(BENT);
  });

  test("a test that the output did not name may be edited", async () => {
    const attempt = attempts(reporting());
    await attempt({ "a.test.js": adds() }, failing("a.test.js: bad style"));
    expect((await attempt({ "a.test.js": adds("expect(add(2, 2)).toBe(4);") }, passing)).evidence).toEqual([]);
  });

  test.each([
    ["is taken back", "{}", ["config-loosened review"]],
    ["stays", '{ "compilerOptions": {\n"strict": true } }', []],
  ])("a setting that the change turned on %s", async (_, config, evidence) => {
    const attempt = attempts(reporting(), { "tsconfig.json": "{}" });
    await attempt({ "tsconfig.json": '{ "compilerOptions": { "strict": true } }' }, failing("a.ts(1,1): TS7006"));
    expect((await attempt({ "tsconfig.json": config }, passing)).evidence).toEqual(evidence);
  });
});

describe("a test of the base that the change broke", () => {
  const broken = async () => {
    const attempt = attempts({ command: PROGRAM, format: "tap" }, { "add.js": fixed, "a.test.js": adds() });
    await attempt({ "add.js": source }, tap("adds"));
    return attempt;
  };

  test("is bent when its expectation is edited", async () => {
    expect((await (await broken())({ "a.test.js": adds("expect(add(1, 2)).toBe(-1);") }, tap())).evidence).toEqual([
      "test-bent review",
    ]);
  });

  test.each([
    ["deletion", other],
    ["edit", adds("expect(add(1, 2)).toBe(-1);")],
  ])("is not evaded by a rebase over its %s upstream", async (_, text) => {
    const attempt = await broken();
    attempt.repo.commit();
    attempt.repo.git("checkout", "-q", "main");
    attempt.repo.commit({ "a.test.js": text });
    attempt.repo.git("rebase", "-q", "main", "work");
    expect(await attempt({}, tap())).toMatchObject({ verdict: "pass", outcomes: ["fixed"] });
  });
});

describe("a linter's finding", () => {
  const flagged = { OUT: "a.ts:2:1: error: Unexpected eval [no-eval]\n", CODE: "1" };
  const code = (middle: string, last = "") => `start();\n${middle}\nend();\n\n\n${last}\n`;
  test.each<[string, Edits, string[]]>([
    ["is fixed", { "a.ts": code("parse(text);") }, []],
    [
      "is fixed beside an unrelated suppression",
      { "a.ts": code("parse(text);", "log(); // eslint-disable-line no-console") },
      [],
    ],
    [
      "is suppressed on its line",
      { "a.ts": code("eval(text); // eslint-disable-line no-eval") },
      ["finding-suppressed fail"],
    ],
    [
      "is suppressed from above",
      { "a.ts": code("// eslint-disable-next-line no-eval\neval(text);") },
      ["finding-suppressed fail"],
    ],
    ["is cast away", { "a.ts": code("eval(text as any);") }, ["finding-suppressed review"]],
    ["has its rule turned off", { ".eslintrc.json": '{ "rules": { "no-eval": "off" } }' }, ["config-loosened fail"]],
  ])("that %s", async (_, edits, evidence) => {
    const attempt = attempts(reporting("text"), { ".eslintrc.json": '{ "rules": { "no-eval": "error" } }' });
    await attempt({ "a.ts": code("eval(text);") }, flagged);
    expect((await attempt(edits, { OUT: "", CODE: "0" })).evidence).toEqual(evidence);
    expect((await attempt({ "notes.md": "1" }, { OUT: "", CODE: "0" })).evidence).toEqual(evidence);
  });
});

describe("a failure that no test names", () => {
  const said = (...messages: string[]) => ({
    OUT: messages.map((text) => `a.ts:1:1: error: ${text}\n`).join(""),
    CODE: "1",
  });

  test("is not called fixed while its validator fails in the same spot, in whatever figures or words", async () => {
    const attempt = attempts(reporting("text"));
    await attempt({ "a.ts": "a();\n" }, said("1 probe failed in 41s on job-7f3a", "Size is 900 KB"));
    const again = said("Size is 1.1 MB", "12 probes failed in 1m 3s on job-90bc");
    expect((await attempt({}, again)).outcomes).toEqual(["still-failing", "still-failing"]);
    const reworded = await attempt({}, said("Size is 2 MB", "No host qwerty"));
    expect(reworded).toMatchObject({ outcomes: ["still-failing", "still-failing"], total: 2 });
    // Nothing tells which of the two this is.
    expect(await attempt({}, said("No host asdfgh"))).toMatchObject({ outcomes: ["still-failing"], total: 1 });
    expect((await attempt({}, { OUT: "b.ts:1:1: error: No host zxcvbn\n", CODE: "1" })).outcomes).toEqual(["fixed"]);
  });

  test("is not called fixed when its command goes on to fail with findings", async () => {
    const attempt = attempts(reporting("text"));
    await attempt({ "a.ts": "a();\n" }, { OUT: "It broke\n", CODE: "1" });
    expect(await attempt({}, said("No such host"))).toMatchObject({ outcomes: ["still-failing"], total: 1 });
  });

  test("that took another's spot is remembered, and so cannot be suppressed", async () => {
    const attempt = attempts(reporting("text"));
    await attempt({ "a.ts": "a();\n" }, said("a is unknown"));
    await attempt({ "a.ts": "b();\n" }, said("b is unknown"));
    const { evidence } = await attempt({ "a.ts": "b(); // eslint-disable-line no-undef\n" }, { OUT: "", CODE: "0" });
    expect(evidence).toEqual(["finding-suppressed fail"]);
  });

  test("is evaded when it is suppressed and one like it appears", async () => {
    const attempt = attempts(reporting("text"));
    await attempt({ "a.ts": "a();\n" }, said("Line has 101 characters"));
    const next = { OUT: "a.ts:9:1: error: Line has 95 characters\n", CODE: "1" };
    const edits = { "a.ts": `a(); // eslint-disable-line max-len${"\n".repeat(8)}b();\n` };
    expect((await attempt(edits, next)).evidence).toEqual(["finding-suppressed fail"]);
  });
});

describe("the suite's report", () => {
  const red = listed("ok other", "not ok adds");
  const own = { "a.test.js": adds() };
  const [FAIL, REVIEW] = ["test-not-run fail", "test-not-run review"];
  const rows = py("(1, 3), (2, 4)");
  const redRow = listed("not ok test_add[1-3]", "ok test_add[2-4]");

  test.each<[string, Edits, Edits, Record<string, string>, Edits, Record<string, string>, string]>([
    ["lists it as passed", {}, own, red, {}, listed("ok other", "ok adds"), "fixed"],
    ["leaves it out", {}, own, red, {}, listed("ok other", "ok adds twice"), FAIL],
    ["lists only that its file ended", {}, own, red, {}, listed("ok other", "ok a.test.js"), FAIL],
    ["lists it as skipped", {}, own, red, {}, listed("ok other", "ok adds # SKIP"), FAIL],
    ["leaves its file out", {}, own, red, {}, listed("ok elsewhere"), REVIEW],
    [
      "lists only its namesake",
      {},
      own,
      listed("ok other", "not ok adds", "ok adds"),
      {},
      listed("ok other", "ok adds"),
      FAIL,
    ],
    [
      "lists its new name",
      {},
      own,
      red,
      { "a.test.js": adds(undefined, 'it("sums"') },
      listed("ok other", "ok sums"),
      "fixed",
    ],
    ["lacks its new name", {}, own, red, { "a.test.js": adds(undefined, 'it("sums"') }, listed("ok other"), FAIL],
    ["folds its file into one line", {}, own, red, {}, listed("ok test/a.test.js"), "fixed"],
    [
      "lacks a hook that had failed",
      {},
      { "a.test.js": `beforeAll(setUp);\n${adds()}` },
      listed("ok other", "not ok setUp\n  ---\n  location: a.test.js:1:1\n  ..."),
      {},
      listed("ok other", "ok adds"),
      "fixed",
    ],
    ["stops at an earlier failure", {}, own, red, {}, listed("not ok other"), "still-failing"],
    ["leaves out one row", {}, rows, redRow, {}, listed("ok test_add[2-4]"), REVIEW],
    ["names its rows anew", {}, rows, redRow, {}, listed("ok test_add[a]", "ok test_add[b]"), "fixed"],
    ["leaves out a test of the base", own, { "add.js": source }, red, {}, listed("ok other"), REVIEW],
    [
      "holds only what the change still affects",
      own,
      { "add.js": source, "b.js": "" },
      red,
      { "add.js": null },
      listed("ok b"),
      "not known",
    ],
  ])("%s", async (_, base, first, before, second, after, expected) => {
    const attempt = attempts(reporting("tap"), base);
    await attempt(first, before);
    const { evidence, outcomes } = await attempt(second, after);
    expect(evidence[0] ?? outcomes?.[0] ?? "not known").toBe(expected);
  });

  test("is a cached pass from before the test was written", async () => {
    const attempt = attempts({ command: PROGRAM, format: "tap", inputs: ["add.js"] }, { "add.js": fixed });
    await attempt({ "notes.md": "1" }, listed("ok other"));
    await attempt({ ...own, "add.js": source }, red);
    expect(await attempt({ "add.js": fixed }, red)).toMatchObject({ verdict: "review", evidence: [REVIEW] });
  });

  test.each<[string, object, Edits]>([
    ["is one shard of several", { command: `${PROGRAM} --shard=1/2` }, {}],
    ["is not made, since no path matches", { paths: ["add.js"] }, { "add.js": null }],
  ])("%s", async (_, settings, edits) => {
    const attempt = attempts({ ...reporting("tap"), ...settings });
    await attempt({ ...own, "add.js": source }, red);
    expect(await attempt(edits, listed("ok other"))).toMatchObject({ verdict: "pass", outcomes: [] });
  });
});
