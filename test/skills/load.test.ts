import { expect, test } from "vitest";
import { folderSource } from "../../src/policy/folder-source.js";
import { Scratch } from "../../src/process/scratch.js";
import { loadSkills, skillTextFor } from "../../src/skills/load.js";
import { tempFolder } from "../support/environment.js";
import { type Edits, writeFiles } from "../support/repo.js";

function folder(files: Edits, managed = false) {
  return {
    source: folderSource(writeFiles(tempFolder(), files), new Scratch(), "the commit"),
    path: "skills",
    managed,
  };
}
const text = (body: string, more = "") => `---\ndescription: About it\n${more}---\n${body}\n`;
const only = async (skill: string | Buffer, files: Edits = {}) =>
  (await loadSkills({ skillDirs: [folder({ "skills/tests/SKILL.md": skill, ...files })] }, { skills: [] }))[0];

test.each([
  "---\nname: tests\ndescription: About it\nhidden: true\nvalidators: [custom:unit]\n---\nOne\nTwo\n",
  "\uFEFF---\r\nname: Tests\r\ndescription: >\r\n  About\r\n  it\r\nhidden: Yes\r\nvalidators: Custom:Unit\r\n---\r\n\r\nOne\r\nTwo",
  "\n--- \n# The folder gives the name.\ndescription: 'About it'\nhidden: ON\nvalidators:\n- custom:unit\n---\nOne\nTwo\n\n",
])("reads a skill as people save it (%#)", async (saved) => {
  const skill = { name: "tests", description: "About it", hidden: true, validators: ["custom:unit"], body: "One\nTwo" };
  expect(await only(saved)).toMatchObject(skill);
});

test.each([
  ["No frontmatter", "description: "],
  ["---\ndescription: Use when: always\n---\n", "SKILL.md:2"],
  [text("", "hidden: maybe\n"), "hidden: Expected true or false"],
  [text("", "validators: [unit]\n"), "not a validator id"],
  [text("", "name: '..'\n"), "no letters or digits"],
  [text("@./gone.md"), "@./gone.md is not a text file in the commit"],
  [text("@../../../outside.md"), "is not a text file"],
  [text("x".repeat(300_000)), "256 KiB"],
  [Buffer.from(text("a"), "utf16le"), "UTF-16"],
])("refuses a broken skill, naming its file (%#)", async (broken, cause) => {
  await expect(only(broken)).rejects.toThrow(cause);
  await expect(only(broken)).rejects.toThrow("skills/tests/SKILL.md");
});

test("fills in @file references, and leaves other uses of @ alone", async () => {
  const untouched = "Ask @octocat or a@notes.md about @types/node and `@notes.md`.\n````\n```\n@notes.md\n````";
  const files = { "skills/tests/notes.md": "Notes\r\n", "docs/sample.ts": "// @a <!-- b -->\n" };
  const skill = await only(text(`@notes.md\n${untouched}\nSee @docs/sample.ts.`), files);
  expect(skill?.body).toBe(
    `Notes\n${untouched}\nSee \`docs/sample.ts\`.\n\n## docs/sample.ts\n\n\`\`\`ts\n// @a <!-- b -->\n\`\`\``,
  );
});

test("the org's skill wins over the repository's, and skills attach to validators from either end", async () => {
  const repository = folder({
    "skills/a/SKILL.md": text("repository a"),
    "skills/b/SKILL.md": text("repository b"),
    "skills/steergate/SKILL.md": text("our own", "validators: [custom:unit]\n"),
  });
  const org = folder({ "skills/a/SKILL.md": text("org a", "validators: [custom:unit]\n") }, true);
  const contributed = { plugin: "b", managed: true, skill: { name: "b", description: "B", body: "plugin b" } };
  const skills = await loadSkills({ skillDirs: [repository, org] }, { skills: [contributed] });
  expect(skills.map(({ body }) => body)).toEqual(["org a", "plugin b", "our own"]);
  const policy = { entries: new Map([["custom:unit", { skill: "Steergate" } as never]]) };
  expect(skillTextFor("custom:unit", policy, skills)).toBe("our own\n\norg a");
  expect(skillTextFor("custom:other", policy, skills)).toBeUndefined();
});

test("two skills of one folder cannot share a name", async () => {
  await expect(only(text("a"), { "skills/z/SKILL.md": text("b", "name: tests\n") })).rejects.toThrow(
    "is named tests too",
  );
});
