import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { splitFrontmatter } from "../../src/policy/frontmatter.js";
import { hasInstalledSkills, installSkills, uninstallSkills } from "../../src/skills/install.js";
import { steergate } from "../support/cli.js";
import { tempFolder } from "../support/environment.js";
import { TestRepo, writeFiles } from "../support/repo.js";

const skill = (name: string, more = {}) => ({
  name,
  description: 'Use when: "so"',
  body: "Body",
  origin: "test",
  ...more,
});

test("keeps its copies in step, and never touches a skill that is not its own", async () => {
  const root = writeFiles(tempFolder(), { ".agents/skills/theirs/SKILL.md": "Theirs" });
  const folder = join(root, ".agents/skills");
  expect(hasInstalledSkills("codex", root)).toBe(false);
  const first = [skill("a"), skill("stale"), skill("theirs"), skill("quiet", { hidden: true })];
  expect(installSkills(first, "codex", root)).toEqual([".agents/skills/a", ".agents/skills/stale"]);

  installSkills([skill("a", { body: "New", frontmatter: { "allowed-tools": ["Read"] } })], "codex", root);
  expect(readdirSync(folder)).toEqual(["a", "theirs"]);
  expect(await splitFrontmatter(readFileSync(join(folder, "a/SKILL.md"), "utf8"), "SKILL.md")).toEqual({
    data: { name: "a", description: 'Use when: "so"', "allowed-tools": ["Read"] },
    body: "\nNew\n",
  });

  expect(hasInstalledSkills("codex", root)).toBe(true);
  expect(uninstallSkills("codex", root)).toEqual([".agents/skills/a"]);
  expect(readFileSync(join(folder, "theirs/SKILL.md"), "utf8")).toBe("Theirs");
});

test("`skills install` copies the trusted commit's and the org's skills, and adds nothing to the change", async () => {
  const org = writeFiles(tempFolder(), {
    "policy.yml": "",
    "skills/house/SKILL.md": "---\ndescription: Style\n---\nBe brief.",
  });
  const repo = TestRepo.create(
    {
      ".steergate/skills/tests/SKILL.md": "---\ndescription: Testing\n---\nFrom the base.",
      ".steergate/skills/tests/scripts/run.sh": "#!/bin/sh\n",
    },
    { ".steergate/skills/tests/SKILL.md": "---\ndescription: Testing\n---\nFrom the change." },
  );
  const { stdout, code } = await steergate(["skills", "install", "claude", "--org-policy", org], { cwd: repo.dir });
  expect(stdout).toBe(["house", "tests", "steergate"].map((name) => `Installed .claude/skills/${name}\n`).join(""));
  expect(code).toBe(0);
  const installed = join(repo.dir, ".claude/skills/tests");
  expect(readFileSync(join(installed, "SKILL.md"), "utf8")).toContain("From the base.");
  expect(statSync(join(installed, "scripts/run.sh")).mode & 0o100).toBe(process.platform === "win32" ? 0 : 0o100);
  expect(repo.git("status", "--porcelain")).toBe("");

  await steergate(["skills", "uninstall", "claude"], { cwd: repo.dir });
  expect(existsSync(join(repo.dir, ".claude/skills"))).toBe(false);
});

test("`skills` names an entry whose skill does not exist", async () => {
  const repo = TestRepo.create({ ".steergate/policy.yml": "validators:\n  boundary:scope: { skill: steergat }\n" });
  const { code, stdout, stderr } = await steergate(["skills"], { cwd: repo.dir });
  expect(stdout).toContain("steergate (built-in)");
  expect(stderr).toContain('policy.yml:2: There is no skill "steergat". Did you mean steergate?');
  expect(code).toBe(2);
});
