import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { steergate } from "../support/cli.js";
import { type Edits, TestRepo } from "../support/repo.js";
import { agentIn, POLICY } from "./agent.js";

const BROKEN = "<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n";

async function started(policy = "{}", env: Record<string, string> = {}, files: Edits = {}) {
  const repo = TestRepo.create({ [POLICY]: policy, "src/a.txt": "a\n", "docs/a.md": "a\n", ...files });
  const agent = agentIn(repo, { env });
  await agent.prompt();
  return { repo, agent };
}

test("a stop is refused with the steer, checked again, and let through once fixed", async () => {
  const skill = "---\nname: merging\ndescription: How to merge\n---\nKeep both sides.\n";
  const policy = "validators:\n  boundary:conflict-markers: { skill: merging }\n";
  const { repo, agent } = await started(policy, {}, { ".steergate/skills/merging/SKILL.md": skill });
  repo.write({ "src/a.txt": BROKEN });
  expect((await agent.stop()).deny).toMatch(
    /attempt 1 of 8[\s\S]*src\/a\.txt:1[\s\S]*Keep both sides[\s\S]*steergate check/,
  );
  expect((await agent.send("stop", { stop_hook_active: true })).deny).toContain("attempt 2 of 8");
  repo.write({ "src/a.txt": "b\n" });
  expect((await agent.stop()).json).toEqual({});
  expect(agent.log("hook_trips.log")).toHaveLength(2);
});

test("at the cap the user is told what still fails, even where refusals come back as prompts", async () => {
  const { repo, agent } = await started("hooks: { stop: { maxAttempts: 2 } }");
  repo.write({ "src/a.txt": BROKEN });
  await agent.prompt((await agent.stop()).deny);
  const { deny } = await agent.stop();
  expect(deny).toMatch(/attempt 2 of 2[\s\S]*last attempt/);
  await agent.prompt(deny);
  expect(await agent.stop()).toMatchObject({
    deny: undefined,
    message: expect.stringMatching(/Still failing[\s\S]*src\/a\.txt/),
  });

  await agent.prompt("What is in this folder?");
  expect((await agent.stop()).json).toEqual({});
  await agent.prompt("Go on.");
  repo.write({ "src/b.txt": "b\n" });
  expect((await agent.stop()).deny).toContain("attempt 1 of 2");
});

test("a plugin's middleware shapes the steer, as on a pull request", async () => {
  const plugin = `export default { name: "acme", version: "1.0.0", middleware: {
  "steer.transform": async (steer, next) => (await next(steer)) + "\\nSee the wiki, " + steer.agent,
} };`;
  const { repo, agent } = await started("{}", {}, { ".steergate/plugins/acme.mjs": plugin });
  repo.write({ "src/a.txt": BROKEN });
  expect((await agent.stop()).deny).toMatch(/attempt 1 of 8[\s\S]*See the wiki, claude$/);
});

test("the way out that the steer offers is honoured, but not in advance", async () => {
  const { repo, agent } = await started();
  repo.write({ "src/a.txt": BROKEN });
  expect((await agent.stop("Cannot fix: too hard.")).deny).toBeDefined();
  expect(await agent.stop("**Cannot fix:** both sides matter.")).toMatchObject({
    deny: undefined,
    message: expect.stringContaining("Still failing"),
  });
});

test("deleting the test that failed at the last try is evasion", async () => {
  const report =
    '<testsuite><testcase name="halves" file="half.test.js"><failure message="no"/></testcase></testsuite>';
  const runner = `const bad = require("fs").existsSync("half.test.js");
console.log(bad ? ${JSON.stringify(report)} : '<testsuite><testcase name="other"/></testsuite>');
process.exitCode = +bad;`;
  const { repo, agent } = await started(
    "validators:\n  custom:unit: { command: node run.cjs, format: junit }\n",
    {},
    { "run.cjs": runner },
  );
  repo.write({
    "half.js": "exports.half = (n) => n;\n",
    "half.test.js": 'test("halves", () => {\n  expect(half(4)).toBe(2);\n});\n',
  });
  expect((await agent.stop()).deny).toContain("custom:unit");
  repo.write({ "half.test.js": null });
  expect((await agent.stop()).deny).toContain("regression:evasion");
});

test.each([
  ["review", {}, { "AGENTS.md": "Be brief.\n" }, "must review"],
  ["error", { STEERGATE_VALIDATORS: "custom:unknown" }, { "src/a.txt": "b\n" }, "could not check"],
])("%s goes to the user and does not block", async (_verdict, env, edits, told) => {
  const { repo, agent } = await started("{}", env);
  repo.write(edits);
  expect(await agent.stop()).toMatchObject({ deny: undefined, message: expect.stringContaining(told) });
});

test("with no earlier event, the worktree is judged unless it is unchanged or the turn unfinished", async () => {
  const repo = TestRepo.create();
  expect((await agentIn(repo).stop()).json).toEqual({});
  repo.write({ "a.txt": BROKEN });
  expect((await agentIn(repo).stop()).deny).toContain("conflict-markers");
  expect((await agentIn(repo).send("stop", { background_tasks: [{ type: "subagent" }] })).json).toEqual({});
  expect((await agentIn(repo, { host: "cursor" }).send("stop", { status: "aborted" })).json).toEqual({});
});

test("work committed on the base branch itself is still judged", async () => {
  const repo = TestRepo.create();
  repo.git("checkout", "-q", "main");
  const agent = agentIn(repo);
  await agent.prompt();
  repo.commit({ "a.txt": BROKEN });
  expect((await agent.stop()).deny).toContain("conflict-markers");
});

test("the agent is not told to undo the user's own files, and may remove its own stray ones", async () => {
  const { repo, agent } = await started("{}", { STEERGATE_SCOPE: "src" });
  repo.write({ "docs/mine.md": "The user's draft\n" });
  await agent.prompt();
  repo.write({ "src/a.txt": "b\n", "docs/stray.md": "Generated\n" });
  const { deny } = await agent.stop();
  expect([deny.includes("docs/stray.md"), deny.includes("docs/mine.md")]).toEqual([true, false]);
  expect((await agent.bash("rm docs/stray.md")).json).toEqual({});
  expect((await agent.bash("rm docs/mine.md")).deny).toBeDefined();
  repo.write({ "docs/stray.md": null });
  expect(await agent.stop()).toMatchObject({ deny: undefined, message: expect.stringContaining("docs/mine.md") });
});

test("what turned up during the turn may be cleared away, but not what was there before", async () => {
  const { repo, agent } = await started("{}", { STEERGATE_SCOPE: "src" });
  repo.write({ "out/mine.txt": "The user's\n" });
  await agent.prompt();
  repo.write({ "pack.tgz": "Packed\n", "out/built.txt": "Built\n" });
  expect((await agent.bash("rm pack.tgz out/built.txt")).json).toEqual({});
  for (const line of ["rm -r out", "rm docs/a.md"]) expect((await agent.bash(line)).deny, line).toBeDefined();
});

test("the agent's own stray file is not taken for the user's, in a later turn or after compaction", async () => {
  const { repo, agent } = await started("hooks: { stop: { maxAttempts: 1 } }", { STEERGATE_SCOPE: "src" });
  repo.write({ "docs/stray.md": "Generated\n" });
  await agent.stop();
  expect((await agent.stop()).deny).toBeUndefined();
  await agent.prompt();
  repo.write({ "src/a.txt": "b\n" });
  expect((await agent.stop()).deny).toContain("docs/stray.md");

  const compacted = agentIn(repo, { env: { STEERGATE_SCOPE: "src" } });
  await compacted.send("session-start", { source: "compact" });
  expect((await compacted.stop()).deny).toContain("docs/stray.md");
});

test("when the turn's start was missed every file is judged, but only in that turn", async () => {
  const repo = TestRepo.create({ ".gitignore": "node_modules\n" });
  repo.write({ "docs/mine.md": "The user's draft\n", "node_modules/steergate/package.json": "{}" });
  const agent = agentIn(repo, { env: { STEERGATE_SCOPE: "src" } });
  expect((await agent.stop()).deny).toMatch(/docs\/mine\.md[\s\S]*npx steergate check[\s\S]*not your work, leave it/);
  await agent.stop("Cannot fix: it is not mine.");
  await agent.prompt();
  repo.write({ "src/a.txt": "b\n" });
  expect((await agent.stop()).deny).toBeUndefined();
});

test("a stop from inside another clone still judges the session's project", async () => {
  const repo = TestRepo.create();
  const agent = agentIn(repo, { env: { CLAUDE_PROJECT_DIR: repo.dir } });
  await agent.prompt();
  repo.write({ "a.txt": BROKEN });
  expect((await agent.send("stop", { cwd: TestRepo.create().dir })).deny).toContain("conflict-markers");
});

test("`check --author agent` has the Stop gate's task, and a person's `check` does not", async () => {
  const env = { STEERGATE_SCOPE: "src" };
  const { repo } = await started("{}", env);
  repo.write({ "docs/a.md": "b\n" });
  const flags = [["--author", "agent"], ["--author", "agent", "--scope", "docs"], []];
  const runs = await Promise.all(flags.map((each) => steergate(["check", ...each], { cwd: repo.dir, env })));
  expect(runs.map(({ code }) => code)).toEqual([1, 0, 0]);
});

test("a clean tree, a summary and a fresh run can be required", async () => {
  const { repo, agent } = await started(
    "hooks: { stop: { requireCleanTree: true, requireSummary: true, requireFreshRun: true } }",
  );
  const unmet = async (last?: string) =>
    (await agent.send("stop", { last_assistant_message: last })).deny?.match(/(?<=Steergate \()[\w-]+/g);
  const summary = "I added a note beside the policy, because it was asked for, and ran the gate on it.";
  repo.write({ ".steergate/NOTES.txt": "Notes\n" });
  expect(await unmet("Done.")).toEqual(["fresh-run", "clean-tree", "summary"]);
  repo.commit();
  await agent.bash("npx steergate check --policy-from worktree");
  const file = /Write to (.+) a summary/.exec((await agent.send("stop")).deny)?.[1] ?? "";
  repo.commit({ ".steergate/NOTES.txt": "More notes\n" });
  expect(await unmet(summary)).toEqual(["fresh-run"]);
  await agent.tool("mcp__steergate__check", {});
  expect((await agent.write(file)).json).toEqual({});
  writeFileSync(file, summary);
  expect(await unmet()).toBeUndefined();
});
