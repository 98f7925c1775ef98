import { expect } from "vitest";
import { Scenario } from "../../support/action.js";
import { check, steergate } from "../../support/cli.js";
import { POLICY, policyOf } from "../../support/gate.js";
import { STEER_TOKEN, startGitHub } from "../../support/github/index.js";
import { TestRepo } from "../../support/repo.js";
import { type Block, filesOf } from "../markdown.js";

const BANNED = "acme:banned-words";
const WORDS = { "a.js": "// whitelist\n// master\n" };

/** A plugin around one of its keys. */
const around = (fragment: string) => ({
  ".steergate/plugins/acme.ts": `export default { name: "acme", ${fragment} };`,
});

export async function validator({ page }: Block) {
  const { result } = await check(TestRepo.create(filesOf(page), WORDS), ["--only", BANNED]);
  expect(result(BANNED)).toMatchObject({ status: "fail", findings: [{ path: "a.js", line: 1 }] });
}

export async function validatorEntry({ page, text }: Block) {
  const repo = TestRepo.create({ ...filesOf(page), [POLICY]: text }, WORDS);
  for (const [author, status] of Object.entries({ agent: "fail", human: "warn" })) {
    expect((await check(repo, ["--author", author])).result(BANNED)).toMatchObject({ status, findings: [{ line: 2 }] });
  }
}

export async function validatorTest({ page }: Block) {
  const run = await steergate(["plugin", "test"], { cwd: TestRepo.create(filesOf(page)).dir });
  expect(run).toMatchObject({ code: 0, stdout: expect.stringContaining("pass 1") });
}

export async function binary({ page }: Block) {
  const repo = TestRepo.create(filesOf(page), WORDS);
  const status = async () => (await check(repo, ["--only", "custom:licence"])).result("custom:licence").status;
  expect(await status()).toBe("fail");
  repo.write({ LICENSE: "MIT\n" });
  expect(await status()).toBe("pass");
}

export async function middleware({ page }: Block) {
  const zone = policyOf({ "custom:zone": { command: 'test "$TZ" = UTC' } });
  const repo = TestRepo.create({ ...filesOf(page), [POLICY]: zone }, WORDS);
  expect((await check(repo)).statuses).toEqual({ "custom:zone": "pass" });

  const token = `ghp_${"wJ4k9Xq2Lm7Rt5Vb8Nc3".repeat(2).slice(0, 36)}`;
  const change = { "key.txt": `token = ${token}\n`, "AGENTS.md": "Be brief.\n" };
  const job = new Scenario(await startGitHub(), { author: "Copilot", base: filesOf(page), change });
  await job.run({ inputs: { "steer-token": STEER_TOKEN } });
  expect(job.pull.comments[0].body).toContain("Our conventions are in CONTRIBUTING.md.");
  for (const id of ["boundary:secrets", "boundary:protected-paths"]) {
    job.hub.comment(job.pull.number, "maintainer", `/steergate waive ${id} It is meant.`);
  }
  const { results } = (await job.run()).report;
  expect(results.filter(({ waived }) => waived).map(({ id }) => id)).toEqual(["boundary:protected-paths"]);
}

export async function command({ text }: Block) {
  const run = await steergate(["acme:hello", "world"], { cwd: TestRepo.create(around(text)).dir });
  expect(run).toMatchObject({ code: 0, stdout: "Hello, world\n" });
}

export async function expectForm({ text }: Block) {
  const printing = (lines: number) => ({ command: `seq ${lines}`, expect: "acme/max-lines:20" });
  const entries = policyOf({ "custom:within": printing(20), "custom:over": printing(21) });
  const { statuses } = await check(TestRepo.create({ ...around(text), [POLICY]: entries }, WORDS));
  expect(statuses).toEqual({ "custom:within": "pass", "custom:over": "fail" });
}
