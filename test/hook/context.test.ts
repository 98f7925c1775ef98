import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { hasWord } from "../../src/hook/context/words.js";
import { installSkills } from "../../src/skills/install.js";
import { TestRepo, writeFiles } from "../support/repo.js";
import { agentIn, POLICY } from "./agent.js";

const LARGE = "A line of the architecture guide.\n".repeat(400);

describe("tier 1", () => {
  const repo = TestRepo.create({
    [POLICY]:
      "tiers:\n  tier1: [RULES.md, { name: architecture, file: docs/big.md }]\ngates: { blockUntilTier1: true }\n",
    "RULES.md": "\uFEFFUse tabs.\r\nBe brief.\r\n",
    "docs/big.md": LARGE,
  });

  test("is given at the start, and again after compaction", async () => {
    const agent = agentIn(repo, { env: { STEERGATE_SCOPE: "src" } });
    const { context } = await agent.send("session-start");
    expect(context).toMatch(/inside src[\s\S]*Tier 1: OK[\s\S]*READ docs\/big\.md[\s\S]*Use tabs\.\nBe brief\./);
    expect((await agent.prompt()).context).toBeUndefined();
    expect((await agent.send("session-start", { source: "compact" })).context).toBe(context);
  });

  test.each([
    [
      "Read",
      [
        { file_path: "docs/big.md", limit: 100 },
        { file_path: "docs/big.md", offset: 101 },
      ],
    ],
    ["Bash", [{ command: "sed -n '1,100p' docs/big.md" }, { command: "cd docs && tail -n +101 big.md" }]],
    ["Bash", [{ command: "cat docs/big.md | head -100" }, { command: "nl -ba docs/big.md | sed -n '101,400p'" }]],
  ])("what is too large must be read to its end, by %s", async (name, [start, rest]) => {
    const agent = agentIn(repo);
    await agent.send("session-start");
    expect((await agent.bash("cat RULES.md; npm test")).deny).toContain("First read docs/big.md");
    expect((await agent.tool(name, start)).deny).toBeUndefined();
    expect((await agent.write("a.txt")).deny).toContain("from line 101");
    expect((await agent.tool(name, rest)).deny).toBeUndefined();
    expect((await agent.write("a.txt")).json).toEqual({});
  });

  test("a missed start is made up for, and an agent that tries to read is not locked out for ever", async () => {
    const agent = agentIn(repo, { host: "codex" });
    expect((await agent.bash("npm test")).deny).toContain("Use tabs.");
    for (let tries = 0; tries < 6; tries++) expect((await agent.bash("npm test")).deny).toBeDefined();
    for (let tries = 0; tries < 5; tries++) expect((await agent.bash("./show docs/big.md")).deny).toBeDefined();
    expect(await agent.bash("npm test")).toMatchObject({
      deny: undefined,
      message: expect.stringContaining("without having read"),
    });
  });

  test("a missing file or a failing check makes it FAIL, and drift is reported once", async () => {
    const failing = TestRepo.create({
      [POLICY]: `validators:
  custom:db: { command: node -p 1, expect: "equals:2", when: requested }
  regression:drift: { options: { counts: [{ statedIn: README.md, pattern: '(\\d+) rules', files: "rules/*" }] } }
tiers: { tier1: [gone.md, { name: health, checks: [custom:db] }] }
`,
      "README.md": "There are 5 rules.\n",
      "rules/one": "",
    });
    const agent = agentIn(failing);
    const { context, message } = await agent.send("session-start");
    expect(context).toMatch(/Tier 1: FAIL \(2 of 2\)\n- gone.md: MISSING[\s\S]*custom:db \(fail\)[\s\S]*This says 5/);
    expect(message).toContain("gone.md does not exist");
    expect((await agent.send("session-start", { source: "clear" })).context).not.toContain("This says 5");
  });
});

describe("during a session", () => {
  const repo = TestRepo.create({
    [POLICY]: `tiers:
  triggerWindow: 40
  tier2:
    - { file: ci.md, triggers: [CI, github actions] }
    - { file: big.md, triggers: [architecture] }
    - { file: one.md, triggers: [both] }
    - { file: two.md, triggers: [both] }
hooks:
  promptWarnings: [2]
  uncommittedEdits: 2
  canonicalRules: [{ file: STYLE.md, keywords: [indentation] }]
`,
    "ci.md": "Pin every action.\n",
    "big.md": LARGE,
    "one.md": `${"one ".repeat(1500)}END`,
    "two.md": `${"two ".repeat(1500)}END`,
  });

  test.each([
    ["run the CI now", "ci", true],
    ["be specific", "CI", false],
    ["the capital", "api", false],
    ["src/api_client.ts", "api", true],
    ["écrit", "crit", false],
    ["uses C++.", "c++", true],
    ["github\nactions", "GitHub Actions", true],
  ])("%j holds the word %j: %s", (text, word, expected) => expect(hasWord(text, word)).toBe(expected));

  test.each([
    ["Bash", { command: "npm run ci" }, true],
    ["Read", { file_path: join(repo.dir, ".github/ci.yml") }, true],
    ["Task", { prompt: "Look at GitHub Actions" }, true],
    ["Bash", { command: "ls", description: "Check CI" }, true],
    ["Bash", { command: `echo ${"x".repeat(40)} ci` }, false],
    ["Bash", { command: `echo ${"x".repeat(32)} circle` }, false],
  ])("tier 2 on %s %j: %s, and never twice", async (name, input, loads) => {
    const agent = agentIn(repo);
    expect((await agent.tool(name, input)).context?.includes("Pin every action.") ?? false).toBe(loads);
    expect((await agent.tool(name, input)).context).toBeUndefined();
  });

  test("nothing is cut short: it is pointed to, or waits for the next reply", async () => {
    const agent = agentIn(repo, { host: "gemini" });
    expect((await agent.bash("echo architecture both")).json).toEqual({});
    const nextReply = async () => (await agent.tool("Bash", { command: "ls" }, "post-tool")).context;
    expect(await nextReply()).toMatch(/Read big\.md[\s\S]*one END$/);
    expect(await nextReply()).toMatch(/two END$/);
    expect(await nextReply()).toBeUndefined();
  });

  test("a long session is warned at the set count", async () => {
    const agent = agentIn(repo);
    const replies = [await agent.prompt(), await agent.prompt(), await agent.prompt()];
    expect(replies.map(({ message }) => message)).toEqual([undefined, expect.stringContaining("2 prompts"), undefined]);
  });

  test("edits are counted from the last commit", async () => {
    const agent = agentIn(repo);
    await agent.wrote("a.txt");
    repo.commit();
    expect((await agent.wrote("a.txt")).context).toBeUndefined();
    expect((await agent.wrote("a.txt")).context).toContain("2 edits since the last commit");
  });

  test.each([
    ["AGENTS.md", true],
    ["STYLE.md", false],
    ["format.ts", false],
  ])("a rule written in %s is astray: %s", async (path, warns) => {
    const { context = "" } = await agentIn(repo).wrote(path, "Indentation is two spaces.\n");
    expect(context.includes("belong in STYLE.md")).toBe(warns);
  });

  test("an edit to a user's skill reaches its installed copy on the next event", async () => {
    const agent = agentIn(repo);
    installSkills([{ name: "old", description: "Old", body: "Old", origin: "test" }], "claude", repo.dir);
    await agent.bash("ls");
    writeFiles(agent.env.HOME, {
      ".config/steergate/skills/mine/SKILL.md": "---\nname: mine\ndescription: Mine\n---\nFresh text.\n",
    });
    await agent.bash("ls");
    expect(readFileSync(join(repo.dir, ".claude/skills/mine/SKILL.md"), "utf8")).toContain("Fresh text.");
    expect(existsSync(join(repo.dir, ".claude/skills/old"))).toBe(false);
  });
});

test("the admin's message is shown once for each change of the managed policy", async () => {
  const managed = (version: string) => ({
    "org/managed.yml": `policyVersion: "${version}"\npolicyMessage: Ask the platform team.\n`,
  });
  const repo = TestRepo.create({ [POLICY]: "extends: ../org\n", ...managed("1") });
  const agent = agentIn(repo);
  expect((await agent.bash("ls")).message).toContain("Ask the platform team.");
  expect((await agentIn(repo).bash("ls")).message).toBeUndefined();
  repo.git("branch", "-f", "main", repo.commit(managed("2")));
  expect((await agent.bash("ls")).message).toContain("The managed policy has changed (version 2)");
});
