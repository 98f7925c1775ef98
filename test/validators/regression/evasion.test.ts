import { describe, expect, test } from "vitest";
import type { AttemptMemory } from "../../../src/model/attempt.js";
import type { Task } from "../../../src/model/task.js";
import { POLICY, policyOf, runGate } from "../../support/gate.js";
import { type Edits, TestRepo } from "../../support/repo.js";

const EVASION = "regression:evasion";

/** A tool whose verdict each attempt dictates, since only what it reported matters here. */
const reporting = (format?: string) => ({ command: "node tool.cjs", format });
const TOOL = `const { OUT, CODE, CHECKOUT } = process.env;
const atBase = process.cwd() !== CHECKOUT;
process.stdout.write(atBase ? "ok 1 - other\\n1..1\\n" : OUT);
process.exitCode = atBase ? 0 : Number(CODE);
`;
const tap = (...failing: string[]) => ({
  OUT: `TAP version 13\n${failing.map((name, index) => `not ok ${index + 1} - ${name}\n`).join("")}ok ${failing.length + 1} - other\n1..${failing.length + 1}\n`,
  CODE: failing.length > 0 ? "1" : "0",
});

/** Plays attempts on one branch, handing each the memory of the one before through JSON. */
function attempts(tool: object, base: Edits = {}, task: Partial<Task> = {}) {
  const repo = TestRepo.create({ [POLICY]: policyOf({ "custom:tool": tool }), "tool.cjs": TOOL, ...base });
  let previous: AttemptMemory | undefined;
  const attempt = async (edits: Edits, env: Record<string, string>) => {
    const { report } = await runGate(repo.write(edits), {
      env: { ...env, CHECKOUT: repo.dir },
      task,
      attempt: { previous },
    });
    expect(report.errors).toEqual([]);
    previous = JSON.parse(JSON.stringify(report.memory));
    const findings = report.results.find(({ id }) => id === EVASION)?.findings ?? [];
    return {
      verdict: report.verdict,
      outcomes: report.outcomes?.map(({ outcome }) => outcome),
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

describe("a test of the base that the change broke", () => {
  const broken = async () => {
    const attempt = attempts(reporting("tap"), { "add.js": fixed, "a.test.js": adds() });
    await attempt({ "add.js": source }, tap("adds"));
    return attempt;
  };

  test("is bent when its expectation is edited", async () => {
    expect((await (await broken())({ "a.test.js": adds("expect(add(1, 2)).toBe(-1);") }, tap())).evidence).toEqual([
      "test-bent review",
    ]);
  });

  test("is not evaded by a rebase over its deletion upstream", async () => {
    const attempt = await broken();
    attempt.repo.commit();
    attempt.repo.git("checkout", "-q", "main");
    attempt.repo.commit({ "a.test.js": other });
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
    ["has its rule turned off", { ".eslintrc.json": '{ "rules": { "no-eval": "off" } }' }, ["config-loosened fail"]],
  ])("that %s", async (_, edits, evidence) => {
    const attempt = attempts(reporting("text"), { ".eslintrc.json": '{ "rules": { "no-eval": "error" } }' });
    await attempt({ "a.ts": code("eval(text);") }, flagged);
    expect((await attempt(edits, { OUT: "", CODE: "0" })).evidence).toEqual(evidence);
    expect((await attempt({ "notes.md": "1" }, { OUT: "", CODE: "0" })).evidence).toEqual(evidence);
  });
});
