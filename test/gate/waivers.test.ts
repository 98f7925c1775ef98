import { expect, test } from "vitest";
import { POLICY, policyOf, runGate } from "../support/gate.js";
import { TestRepo } from "../support/repo.js";

const forbid = (rest = {}) => ({ use: "contract:patterns", options: { forbid: ["bad"] }, ...rest });
const waiver = (id: string, fingerprint = "") => ({
  id,
  fingerprints: [fingerprint],
  by: "maintainer",
  reason: "Agreed.",
});

test("a waiver follows its finding through a line shift, and lapses when the line changes", async () => {
  const repo = TestRepo.create({ [POLICY]: policyOf({ "custom:a": forbid() }) }, { a: "bad one\n" });
  const waivers = [waiver("custom:a", (await runGate(repo)).result("custom:a").findings[0]?.fingerprint)];
  const judge = async (a: string) => (await runGate(repo.write({ a }), { task: { waivers } })).result("custom:a");

  expect(await judge("ok\n  bad one\n")).toMatchObject({
    status: "pass",
    findings: [],
    waived: [{ line: 2, by: "maintainer" }],
  });
  expect(await judge("bad one\nbad one\n")).toMatchObject({ status: "fail", findings: [{ line: 2 }] });
  expect(await judge("bad two\n")).toMatchObject({ status: "fail", findings: [{ line: 1 }] });
});

test("a failure with no findings can be waived, though its timings differ", async () => {
  const command = `node -e "console.log('1 failed in ' + Math.random() + 's'); process.exit(1)"`;
  const repo = TestRepo.create({ [POLICY]: policyOf({ "custom:a": { command } }) }, { a: "a" });
  const waivers = [waiver("custom:a", (await runGate(repo)).result("custom:a").fingerprint)];
  expect((await runGate(repo, { task: { waivers } })).result("custom:a")).toMatchObject({
    status: "pass",
    waived: [{ reason: "Agreed." }],
  });
});

test("an approval accepts review findings only, and nothing touches what is not waivable", async () => {
  const validators = {
    "custom:review": forbid({ level: "review" }),
    "custom:fail": forbid(),
    "custom:sealed": forbid({ level: "review", waivable: false }),
  };
  const repo = TestRepo.create({ [POLICY]: policyOf(validators) }, { a: "bad\n" });
  const waivers = [waiver("custom:sealed", (await runGate(repo)).result("custom:sealed").findings[0]?.fingerprint)];
  const { statuses } = await runGate(repo, { task: { approvedBy: "maintainer", waivers } });
  expect(statuses).toEqual({ "custom:review": "pass", "custom:fail": "fail", "custom:sealed": "review" });
});
