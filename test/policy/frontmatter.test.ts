import { expect, test } from "vitest";
import { RepositoryPolicyError } from "../../src/policy/errors.js";
import { splitFrontmatter } from "../../src/policy/frontmatter.js";
import { entryOf, load, refusal } from "./load.js";

const page = (yaml: string, body = "") => `---\n${yaml}\n---\n${body}`;
const size = (level: string) => `validators: { boundary:size: ${level} }`;

test.each([
  ["# Title\n", {}, "# Title\n"],
  ["---\n---\nText", {}, "Text"],
  ["\uFEFF---\r\na: 1\r\n--- \r\nText\r\n---\r\n", { a: 1 }, "Text\n---\n"],
  ["---\ra: 1\r---\rText", { a: 1 }, "Text"],
  ["\n---\na: |\n  ---\n...", { a: "---\n" }, ""],
  ["---\nA rule, then prose.\n", {}, "---\nA rule, then prose.\n"],
])("splits %j", async (text, data, body) => {
  expect(await splitFrontmatter(text, "a.md")).toEqual({ data, body });
});

test("our own files apply in alphabetical order, and the shared ones after them", async () => {
  const own = {
    ".steergate/a.md": page(size("fail")),
    ".steergate/B.md": page(size("warn")),
    ".steergate/sub/c.md": page("x: 1"),
  };
  expect((await entryOf("boundary:size", { files: own }))?.level.agent).toBe("warn");
  const files = { ...own, "CLAUDE.md": page(`title: Theirs\nsteergate:\n  ${size("review")}`) };
  expect(await entryOf("boundary:size", { files })).toMatchObject({ level: { agent: "review" }, place: "CLAUDE.md:4" });
});

test.each([
  [".steergate/README.md", "# About\n"],
  [".steergate/a.md", "---\n---\n"],
  [".steergate/a.md", page("# Later")],
  ["AGENTS.md", page(`agent: other\n${size("on")}`)],
  ["AGENTS.md", page("steergate:")],
  ["AGENTS.md", page("Some prose between two rules.")],
])("%s adds nothing: %j", async (path, text) => {
  const policy = await load({ files: { [path]: text } });
  expect(policy.stamp.digest).toBe((await load({})).stamp.digest);
  expect(policy.notices).toEqual([]);
});

test("the list of files is settable", async () => {
  const policy = await load({
    policy: "frontmatter: ['docs/**/*.md', '!docs/old/**']",
    files: {
      "docs/rules/a.md": page(`steergate: { ${size("warn")} }`),
      "docs/old/b.md": page("steergate: { preset: none }"),
      "AGENTS.md": page("steergate: { preset: none }"),
    },
  });
  expect(policy.entries.get("boundary:size")?.level.agent).toBe("warn");
  expect(policy.entries.has("boundary:secrets")).toBe(true);
  expect(policy.facts.ownPaths).toEqual([".steergate", "docs/**/*.md", ".steergate/validators"]);
});

test.each([
  [".steergate/a.md", page("preset: none\na: b: c"), 3, "not valid YAML"],
  [".steergate/a.md", "---\npreset: none\n\nText", 1, "never ends"],
  [".steergate/a.md", page("agent: claude\nmentoin: x"), 3, "Did you mean mention?"],
  [".steergate/a.md", page("agent: [a]"), 2, "must be a name"],
  [".steergate/a.md", page("frontmatter: [b.md]"), 2, "cannot be set from frontmatter"],
  ["AGENTS.md", page("a: b: c\nsteergate: {}"), 2, "not valid YAML"],
  ["AGENTS.md", page("steergate:\n\u00A0\u00A0preset: none"), 3, "no-break space"],
  ["AGENTS.md", page("steergate:\n  presets: none"), 3, "Did you mean preset?"],
  ["AGENTS.md", Buffer.from(`\uFEFF${page("steergate: {}")}`, "utf16le"), undefined, "UTF-16"],
])("%s is refused: %#", async (path, text, line, message) => {
  const error = await refusal({ files: { [path]: text } });
  expect(error).toBeInstanceOf(RepositoryPolicyError);
  expect(error).toMatchObject({ path, line, message: expect.stringContaining(message) });
});

test("another tool's bad YAML is only a warning", async () => {
  const { notices } = await load({ files: { "CLAUDE.md": page("title: a\nb: c: d") } });
  expect(notices).toMatchObject([{ code: "bad-frontmatter", path: "CLAUDE.md", line: 3 }]);
});

test("a file that names an agent is its profile, and its body the preamble", async () => {
  const profile =
    "agent: Helper\nmention: '@helper'\nmaxAttempts: 4\nvalidators: [boundary:size]\ntools: { deny: [WebFetch] }";
  const policy = await load({ files: { ".steergate/helper.md": page(profile, "\nBe brief.\r\nRun the tests.\n") } });
  expect(policy.agents.helper).toMatchObject({
    mention: "@helper",
    maxAttempts: 4,
    validators: ["boundary:size"],
    tools: { deny: ["WebFetch"] },
    preamble: "Be brief.\nRun the tests.",
  });
});
