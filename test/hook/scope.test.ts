import { symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { tempFolder } from "../support/environment.js";
import { TestRepo, writeFiles } from "../support/repo.js";
import { agentIn, POLICY } from "./agent.js";

const repo = TestRepo.create({
  [POLICY]: "scopes:\n  code: [src/**]\n  typed: ['src/**/*.ts']\n",
  ".claude/settings.json": "{}",
  ".gitignore": "dist/\n*.log\n",
  "AGENTS.md": "# Rules\n",
  "CLAUDE.md": "---\nsteergate:\n  hooks: { drift: false }\n---\n",
  "docs/guide.md": "Guide\n",
  "src/a.ts": "",
  "src/old/b.ts": "",
});
symlinkSync("../docs", join(repo.dir, "src/linked"));
symlinkSync("../docs/new.md", join(repo.dir, "src/dangling"));
symlinkSync("../.steergate", join(repo.dir, "src/gate"));
symlinkSync(tempFolder(), join(repo.dir, "src/away"));
symlinkSync("docs", join(repo.dir, ".gemini"));
const scoped = agentIn(repo, { env: { STEERGATE_SCOPE: "code, package.json" } });
const free = agentIn(repo);
const OUTSIDE = /outside the task's scope/;

describe("file tools", () => {
  test.each([
    "src/a.ts",
    "./src/new/c.ts",
    "docs/../src/a.ts",
    "package-lock.json",
    "dist/out.js",
    join(tmpdir(), "note.txt"),
  ])("%s may be written", async (path) => expect((await scoped.write(path)).json).toEqual({}));

  test.each([
    "docs/guide.md",
    "src/../docs/guide.md",
    "src/linked/guide.md",
    "src/linked/../README.md",
    "src/dangling",
    "src/away/x.ts",
    "src/../../sibling.ts",
    "src-old/a.ts",
    "/opt/elsewhere/a.ts",
  ])("%s may not", async (path) => expect((await scoped.write(path)).deny).toMatch(OUTSIDE));

  const patch = (...rows: string[]) => ["*** Begin Patch", ...rows, "*** End Patch"].join("\n");
  test.each([
    ["NotebookEdit", { notebook_path: "docs/n.ipynb", new_source: "" }],
    ["MultiEdit", { file_path: "docs/guide.md", edits: [{ old_string: "a", new_string: "b" }] }],
    ["multi_replace_string_in_file", { replacements: [{ filePath: "src/a.ts" }, { filePath: "docs/guide.md" }] }],
    ["Delete", { file_path: "docs/guide.md" }],
    ["mcp__filesystem__move_file", { source: "docs/guide.md", destination: "src/guide.md" }],
    ["apply_patch", { command: patch("*** Add File: src/x.ts", "+x", "*** Delete File: docs/guide.md") }],
    ["apply_patch", { patchText: patch("*** Update File: src/a.ts", "*** Move to: docs/a.ts") }],
    ["apply_patch", patch("*** Update File: docs/guide.md", "*** Move to: src/guide.md").replaceAll("\n", "\r\n")],
    ["create", JSON.stringify({ path: "docs/x.md", file_text: patch("*** Add File: src/x.ts") })],
  ])("every path of %s counts", async (name, input) => expect((await scoped.tool(name, input)).deny).toMatch(OUTSIDE));

  test.each([
    ["Read", { file_path: "docs/guide.md" }],
    ["str_replace_editor", { command: "view", path: "docs/guide.md" }],
    ["TodoWrite", { todos: [] }],
    ["mcp__github__delete_file", { repo: "other", path: "docs/guide.md" }],
    ["Write", { file_path: "src/p.txt", content: patch("*** Add File: docs/x.md") }],
  ])("%s writes nothing outside", async (name, input) => expect((await scoped.tool(name, input)).json).toEqual({}));

  test("no detour through `..` changes the answer", async () => {
    const detours = fc.array(fc.constantFrom("./", "src/../", "docs/../", "src/old/../../", "missing/../", "src//../"));
    const property = fc.asyncProperty(detours, fc.boolean(), async (steps, inside) => {
      const { deny } = await scoped.write(`${repo.dir}/${steps.join("")}${inside ? "src" : "docs"}/x.md`);
      expect(deny === undefined).toBe(inside);
    });
    await fc.assert(property, { seed: 7, numRuns: 20 });
  });
});

describe("shell writes", () => {
  test.each([
    "echo x > docs/a.md",
    "echo x >>docs/a.md",
    "make &> docs/a.md",
    "cat <<'EOF' > docs/a.md\ntext\nEOF",
    "{ echo a; echo b; } > docs/a.md",
    "echo x | sudo tee -a src/a.ts docs/a.md",
    "sed -i 's/a/b/' docs/guide.md",
    "sed -i '' -e 's/a/b/' docs/guide.md",
    "sed -Ei.bak s/a/b/ docs/*.md",
    "perl -pi -e 's/a/b/' docs/guide.md",
    "mv docs/guide.md src/",
    "mv src/a.ts docs",
    "cp -t docs src/a.ts",
    "git mv src/a.ts docs/a.ts",
    "git -C docs rm guide.md",
    "rm docs/guide.md",
    "rm -rf docs",
    "touch {src,docs}/a.md",
    "cd docs && touch a.md",
    "cd src; (cd old); touch ../a.md",
    'f=docs/a.md; echo x > "$f"',
    "for f in src/a.ts docs/guide.md; do rm $f; done",
    "bash -lc 'echo x > docs/a.md'",
    'echo "$(touch docs/a.md)"',
    "echo docs/guide.md | xargs rm",
    "dd if=src/a.ts of=docs/a.md",
    'cd src; cd "$(git rev-parse --show-toplevel)" && touch a.md',
    "cp -r src/old docs/old",
    "echo x > .git/hooks/pre-commit",
    "apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: docs/a.md\n+x\n*** End Patch\nEOF",
  ])("%s is denied", async (command) => expect((await scoped.bash(command)).deny).toMatch(OUTSIDE));

  test.each([
    "npm test 2>&1 | tail -5",
    "npm test > /dev/null 2>/dev/stderr",
    "npm test > run.log",
    `npm test > ${join(tmpdir(), "out.txt")}`,
    "rm -rf dist",
    "rm src/linked",
    "cat docs/guide.md > src/copy.md",
    "cp docs/guide.md src/",
    "sed -n 1,5p docs/guide.md",
    "sed -i 's/docs/x/' src/*.ts",
    "cd src && echo x > b.ts",
    "(cd docs && ls); touch src/b.ts",
    "cd docs; cd -; touch src/b.ts",
    "echo 'x > docs/a.md'",
    "cat <<'EOF' > src/run.sh\nrm docs/guide.md\n$(touch docs/a.md)\nEOF",
    '[[ a > b ]] && echo $((2 > 1)) > "$UNKNOWN"',
    "git restore docs/guide.md",
    "git rm --cached docs/guide.md",
    "chmod +x src/a.ts",
    "rm -f .git/index.lock",
    "rm -f *.tmp",
    "sed -i.bak s/a/b/ package.json && rm package.json.bak",
    "cp -r src dist",
    "ruby convert.rb -i docs/guide.md",
    "curl -Ffoo=bar http://127.0.0.1:9",
  ])("%s is allowed", async (command) => expect((await scoped.bash(command)).json).toEqual({}));

  test("a folder may go, or be moved or copied, when every file in it is in scope", async () => {
    const typed = agentIn(repo, { env: { STEERGATE_SCOPE: "typed" } });
    expect((await typed.bash("cp -r src/old src/copy; mv src/old src/new; rm -r src/old")).json).toEqual({});
    expect((await typed.bash("cp -r docs src/copy")).deny).toMatch(OUTSIDE);
  });

  test("a call's own folder counts", async () => {
    expect((await scoped.tool("Shell", { command: "touch a.md", working_directory: "docs" })).deny).toMatch(OUTSIDE);
  });
});

describe("the gate's own files", () => {
  test.each(["docs/guide.md", "AGENTS.md", "/opt/elsewhere/a.ts"])("with no scope, %s may be written", async (path) => {
    expect((await free.write(path)).json).toEqual({});
  });

  test.each([
    POLICY,
    ".STEERGATE/policy.yml",
    "src/gate/plugins/x.ts",
    ".claude/settings.local.json",
    ".github/hooks/other.json",
    ".github/workflows/steergate.yml",
    ".gemini/settings.json",
    ".git/steergate/task.json",
    "CLAUDE.md",
    "~/.config/steergate/policy.yml",
    "~/.claude/settings.json",
  ])("%s is protected", async (path) => expect((await free.write(path)).deny).toContain("is protected"));

  test.each(["rm -r .claude", "mv .steergate old", `tee ${POLICY}`])("%s is denied", async (command) => {
    expect((await free.bash(command)).deny).toContain("is protected");
  });

  test("an edit to the policy does not judge itself", async () => {
    const own = TestRepo.create(
      { [POLICY]: "validators:\n  boundary:scope: { options: { allow: [src] } }\n" },
      { [POLICY]: "{}" },
    );
    expect((await agentIn(own, { env: { STEERGATE_SCOPE: "docs" } }).write("docs/a.md")).deny).toMatch(OUTSIDE);
  });
});

describe("state", () => {
  test("the third trip of one guard is a repeated violation, in that session alone", async () => {
    const [agent, other] = [1, 2].map(() => agentIn(repo, { env: { STEERGATE_SCOPE: "src" } }));
    const replies = [
      await agent.write("a"),
      await agent.bash("git reset --hard"),
      await other.write("a"),
      await agent.write("b"),
      await agent.write("c"),
    ];
    expect(replies.map(({ deny }) => deny.includes("REPEATED VIOLATION"))).toEqual([false, false, false, false, true]);
    expect(replies[4].deny).toContain("re-read your instructions");
    expect(agent.log("hook_trips.log").map(({ guard, trips }) => `${guard} ${trips}`)).toEqual([
      "scope 1",
      "safety 1",
      "scope 2",
      "scope 3",
    ]);
  });

  test("a linked worktree has its own root, and cannot reach the main one's policy", async () => {
    const linked = { dir: join(tempFolder(), "linked") };
    repo.git("worktree", "add", "-q", linked.dir, "-b", "linked");
    const agent = agentIn(linked, { env: { STEERGATE_SCOPE: "src", CLAUDE_PROJECT_DIR: repo.dir } });
    expect((await agent.write(join(linked.dir, "src/a.ts"))).json).toEqual({});
    expect((await agent.write(join(repo.dir, POLICY))).deny).toContain("is protected");
    expect((await agent.write(join(repo.dir, "docs/guide.md"))).deny).toMatch(OUTSIDE);
    expect(agentIn(repo, { id: agent.id }).log("audit.jsonl")).toEqual([]);
  });

  test("the project's rules hold after a `cd` out of it", async () => {
    const agent = agentIn({ dir: tempFolder() }, { env: { CLAUDE_PROJECT_DIR: repo.dir } });
    expect((await agent.write(join(repo.dir, POLICY))).deny).toContain("is protected");
  });

  test("a session id cannot lead out of the state folder", async () => {
    await agentIn(repo, { id: "../../../escaped" }).write("src/a.ts");
    expect(repo.git("status", "--porcelain")).not.toContain("escaped");
  });

  test("an edit to the user's policy applies on the next event", async () => {
    const agent = agentIn(repo);
    expect((await agent.tool("WebFetch", {})).json).toEqual({});
    writeFiles(agent.env.HOME, { ".config/steergate/me.md": "---\nagent: claude\ntools: { deny: [WebFetch] }\n---\n" });
    expect((await agent.tool("WebFetch", {})).deny).toContain("does not allow");
  });

  test("a broken policy is told once, and leaves the default guards on", async () => {
    const agent = agentIn(TestRepo.create({ [POLICY]: "validatros: {}\n" }), { env: { STEERGATE_SCOPE: "src/**" } });
    expect(await agent.write("src/a.ts")).toMatchObject({
      deny: undefined,
      message: expect.stringContaining("policy.yml:1"),
    });
    expect(await agent.write("docs/a.md")).toMatchObject({ deny: expect.stringMatching(OUTSIDE), message: undefined });
  });

  test("the audit trail holds no secret and no file content", async () => {
    const agent = agentIn(repo, { env: { DEPLOY_TOKEN: "hush-from-the-environment" } });
    await agent.bash(
      'API_KEY=hush1 deploy hush-from-the-environment --password hush2 -H "Authorization: Bearer hush3" https://me:hush4@example.invalid',
    );
    await agent.write("src/a.ts", "hush5");
    await agent.bash("DB_PASS=hush6 mysql -uroot -phush7; curl -H 'Cookie: id=hush8' http://127.0.0.1:9");
    await agent.bash("docker login -u me -p hush9");
    await agent.bash("aws configure set aws_secret_access_key hush10");
    const lines = agent.log("audit.jsonl");
    expect(lines.slice(0, 2)).toMatchObject([
      { event: "pre-tool", tool: "Bash", decision: "allow", command: expect.stringContaining("deploy ***") },
      { tool: "Write", paths: ["src/a.ts"] },
    ]);
    expect(JSON.stringify(lines)).not.toContain("hush");
  });
});
