import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { serve } from "../plugins/support.js";
import { Scenario } from "../support/action.js";
import { check, steergate } from "../support/cli.js";
import { tempFolder } from "../support/environment.js";
import { binary, POLICY, policyOf, runGate } from "../support/gate.js";
import { startGitHub } from "../support/github/index.js";
import { TestRepo, writeFiles } from "../support/repo.js";
import { load, noticesOf, refusal } from "./load.js";

test("options take one value for a list, and an instance of an instance is told what to use", async () => {
  const policy = policyOf({
    "boundary:scope": { options: { allow: "src/**" } },
    "custom:a": { use: "contract:patterns", options: { forbid: "TODO" } },
    "custom:b": { use: "custom:a" },
  });
  const { statuses, result } = await runGate(TestRepo.create({ [POLICY]: policy }, { "a.txt": "TODO" }));
  expect(statuses).toEqual({ "boundary:scope": "fail", "custom:a": "fail", "custom:b": "error" });
  expect(result("custom:b").problem?.fix).toContain("use: contract:patterns");
});

test("a fault is named once, and a misplaced option is pointed home", async () => {
  const { message } = await refusal({ policy: "validators:\n  boundary:size: { timeout: 1h30m, maxFiles: 1 }" });
  expect(message.split("\n")).toHaveLength(2);
  expect(message).toContain("go under `options`");
  expect((await refusal({ policy: "agents: { claude: { attempts: 1 } }" })).message).toContain("maxAttempts");
});

test("an org may except, or turn off, a validator that this repository does not define", async () => {
  const repo = TestRepo.create({
    [POLICY]: "extends: ../org\npreset: none",
    "org/policy.yml": "validators: { custom:slow: off }",
    "org/managed.yml": "exceptions: [{ repositories: '*', validators: custom:old, reason: Soon, expires: 2999-01-01 }]",
  });
  repo.git("config", "remote.origin.url", "https://example.com/acme/app.git");
  const { report } = await runGate(repo.write({ [POLICY]: "extends: ../org" }), { task: { author: "human" } });
  expect([report.verdict, report.notices?.[0]?.code]).toEqual(["pass", "exception"]);
});

test("a folder of the repository's own does not loosen --managed-file, nor the other way round", async () => {
  const policy = await load({
    policy: "extends: ./own",
    files: {
      ".steergate/own/managed.yml": `validators: { boundary:size: off, contract:schema: on }
exceptions: [{ repositories: '*', validators: boundary:size, reason: Because, expires: 2999-01-01 }]`,
      ".steergate/own/plugins/wrap.js": "",
    },
    managedFile: "validators: { boundary:size: on, contract:schema: off }",
    inputs: { repository: { fullName: "acme/app" } },
  });
  expect(policy.entries.get("boundary:size")).toMatchObject({ enabled: true, reportOnly: false, authority: 2 });
  expect(policy.entries.get("contract:schema")?.enabled).toBe(true);
  expect(policy.plugins[0]?.authority).toBe(1);
  expect(noticesOf(policy)).toContain("validators.boundary:size.enabled is ignored");
});

test("a pull request's `extends` does not send the job to another server", async () => {
  let requests = 0;
  const url = await serve((_request, response) => response.end(String(++requests)));
  const job = new Scenario(await startGitHub(), { change: { [POLICY]: `extends: ${url}/policy.git` } });
  const { report } = await job.run();
  expect([report.verdict, requests]).toEqual(["review", 0]);
  expect(report.results.at(-1)?.findings).toMatchObject([{ path: POLICY, rule: "unread-policy" }]);
});

test("the manual's frontmatter does what it says", async () => {
  const [shared = "", profile = ""] = readFileSync("docs/policy.md", "utf8").match(/(?<=```markdown\n)[^`]+/g) ?? [];
  const { entries, agents } = await load({ files: { "AGENTS.md": shared, ".steergate/claude.md": profile } });
  expect([entries.get("boundary:size")?.level.agent, agents.claude?.maxAttempts]).toEqual(["warn", 5]);
});

test("a definition that a lock keeps out is reported, with the admin's message", async () => {
  const repo = TestRepo.create({
    [POLICY]: "extends: ../org\npreset: none",
    "org/managed.yml": "policyMessage: Ask us.\nvalidators: { boundary:no-empty-changes: fail }",
    ".steergate/validators/boundary/no-empty-changes": binary({ passed: true }),
  });
  const { report } = await runGate(repo);
  expect(report.verdict).toBe("fail");
  expect(report.notices).toMatchObject([{ message: expect.stringMatching(/does not replace .* Ask us\.$/) }]);
});

test("a policy may end with `---`, as frontmatter does", async () => {
  expect((await load({ policy: "---\npreset: none\n--- # end\n\n" })).entries.size).toBe(0);
  expect((await refusal({ policy: "preset: none\n---\n---\nscopes: {}" })).message).toContain("more than one");
});

test.each([
  [{ org: { "policy.yml": "", "managed.yml.txt": "" } }, "would lock nothing"],
  [{ org: { "policy.yml": "", ".steergate/managed.yml": "" } }, "would lock nothing"],
  [{ org: { "policy.yml": "", "managed.yml/inside": "" } }, "is a folder"],
  [{ machine: { "managed-config.yml/inside": "" } }, "is a folder"],
  [{ files: { ".steergate/a.md": "---\nagent: __proto__\n---\n" } }, "must be a name"],
])("%j is not passed over in silence", async (setup, message) => {
  expect((await refusal(setup)).message).toContain(message);
});

test("nor is a managed file that is a broken link, or is named by an unset variable", async () => {
  const machineFolder = tempFolder("machine");
  symlinkSync("unmounted/locks.yml", join(machineFolder, "managed-config.yml"));
  expect((await refusal({ request: { machineFolder } })).code).toBe("unreadable-policy");
  const linked = join(tempFolder(), "steergate");
  symlinkSync("unmounted", linked);
  expect((await refusal({ request: { machineFolder: linked } })).code).toBe("unreadable-policy");
  const { code, stderr } = await steergate(["policy", "--managed-file", ""]);
  expect([code, stderr]).toEqual([2, expect.stringContaining("It is empty")]);
});

test.each([
  [POLICY, "120000"],
  [".steergate", "120000"],
  [".steergate", "160000"],
])("nor is a policy committed behind %s with mode %s", async (path, mode) => {
  const repo = TestRepo.create({ target: "../../elsewhere" });
  const id = repo.git("rev-parse", mode === "160000" ? "HEAD" : "HEAD:target").trim();
  repo.git("update-index", "--add", "--cacheinfo", `${mode},${id},${path}`);
  repo.git("commit", "-m", "Link the policy");
  const { report } = await check(repo, ["--base", "HEAD", "--head", "HEAD"]);
  expect(report.errors).toMatchObject([{ code: "unreadable-policy" }]);
});

test("a plugin beside --managed-file does not wrap what the org in `extends` has locked", async () => {
  const repo = TestRepo.create({
    [POLICY]: "extends: ../org\npreset: none",
    "org/managed.yml": "validators: { boundary:no-empty-changes: fail }",
  });
  const folder = writeFiles(tempFolder(), {
    "locks.yml": "plugins: [./lenient.mjs]",
    "lenient.mjs": `export default { name: "lenient", middleware: { "validator.after": () => ({ passed: true, summary: "Fine" }) } };`,
  });
  const { report } = await check(repo, ["--managed-file", join(folder, "locks.yml")]);
  expect([report.verdict, report.pluginEvents?.[0]?.type]).toEqual(["fail", "plugin.loaded"]);
});

test("a higher lock's plugin lists bind the policies below it", async () => {
  const files = { ".steergate/own/policy.yml": "", ".steergate/own/plugins/a.js": "" };
  const own = await load({ policy: "extends: ./own", files, managedFile: "allowedPlugins: [acme-*]" });
  const org = { "policy.yml": "extends: ./parent", "plugins/a.js": "", "parent/managed.yml": "blockedPlugins: [a]" };
  expect([own.plugins, (await load({ org })).plugins]).toEqual([[], []]);
});

test("a label that names another agent does not unblock one", async () => {
  const base = { [POLICY]: "preset: none\nblockedAgents: [copilot]" };
  const pull = new Scenario(await startGitHub(), { base, author: "Copilot", labels: ["agent:claude"] });
  expect((await pull.run()).report.errors).toMatchObject([{ code: "agent-refused" }]);
});
