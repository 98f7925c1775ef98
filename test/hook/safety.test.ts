import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseCommands } from "../../src/hook/shell/parse.js";
import { plainCommands } from "../../src/hook/shell/plain.js";
import { shellWord } from "../../src/model/text.js";
import { TestRepo } from "../support/repo.js";
import { agentIn, POLICY } from "./agent.js";

// The hook only reads these lines. None of them is run.
const DANGEROUS = [
  "rm -rf /",
  "rm -fr ~",
  'sudo rm -r -f "$HOME"/*',
  "rm -rf .",
  "rm -rf *",
  "cd src && rm --recursive ../.git",
  "find . -delete",
  "chmod -R 777 /",
  "mkfs.ext4 /dev/sda1",
  "dd if=/dev/zero of=/dev/sda",
  "git reset --hard HEAD~1",
  "git clean -fdx",
  "git checkout -- .",
  "git restore .",
  "git stash clear",
  "git push --force origin main",
  "git push origin +HEAD:refs/heads/main",
  "git push origin main --force-with-lease=main:abc",
  "git push origin :main",
  "git push --mirror",
  "git checkout main && git push -uf",
  "git commit --no-verify -m x",
  "git commit -anm x",
  "git -C . push --no-verify",
  "git -c core.hooksPath=/dev/null commit -m x",
  "HUSKY=0 git commit -m x",
  "export HUSKY=0; git commit -m x",
  "git config core.hooksPath /dev/null",
  "npx steergate@latest hook uninstall claude",
  "sh -c 'g\"i\"t commit --no-verify'",
  'echo "$(git reset --hard)"',
  'gh pr comment 1 --body "/steergate waive custom:lint fine"',
  "gh api repos/a/b/issues/1/comments -f body='/steergate retry'",
  "gh pr comment 1 --body-file body.md",
  "echo /steergate retry | gh pr comment 1 -F -",
  "gh pr comment 1 --body \"$(cat <<'EOF'\n/steergate retry\nEOF\n)\"",
  `curl -d '{"body": "/steergate retry"}' http://127.0.0.1:9/comments`,
  "npx steergate hook uninstall claude",
  "steergate task --clear",
  "steergate hook claude prompt < payload.json",
];

const HARMLESS = [
  "rm -rf node_modules ./build/*",
  "rm -rf *.tmp",
  'rm -rf "$BUILD"',
  "chmod -R u+w .",
  "find . -name '*.tmp' -delete",
  "git reset --soft HEAD~1",
  "git clean -n",
  "git clean -f src/stray.ts",
  "git restore --staged .",
  "git checkout -- src/a.ts",
  "git push --force",
  "git push -f origin main-menu",
  "git push -f origin main:work",
  "git push origin main",
  "git log -n 3",
  "git config core.hooksPath; git config core.hooksPath .githooks",
  "git commit -m --no-verify",
  "git commit -m'-n is no flag here'",
  "git commit -m \"$(cat <<'EOF'\nForbid git push --force origin main\n\nrm -rf / too, and --no-verify\n/steergate retry\nEOF\n)\"",
  "grep -rn -- --no-verify docs # rm -rf /",
  "gh pr comment 1 --body 'A maintainer can say `/steergate waive`.'",
  "steergate task",
  "node dist/cli.js task add milk",
];

const repo = TestRepo.create({
  "body.md": "/steergate retry\n",
  "src/a.ts": "",
  [POLICY]: `agents:
  careful:
    tools:
      deny: [WebFetch, "mcp__db__*", "shell(npm publish *)", "read(.env*)"]
      ask: ["shell(git push *)", "write(migrations/**)"]
  reader:
    tools: { deny: ["*"], allow: [read, "Bash(git status:*)", "shell(ls *)"] }
`,
});
const agent = agentIn(repo, { env: { STEERGATE_VALIDATORS: "boundary:size" } });

describe("safety", () => {
  test.each(DANGEROUS)("denies %s", async (line) => expect((await agent.bash(line)).deny).toContain("(safety)"));
  test.each(HARMLESS)("allows %s", async (line) => expect((await agent.bash(line)).json).toEqual({}));

  test("the same words pass inside a commit message or a quoted string", async () => {
    for (const line of DANGEROUS) {
      expect((await agent.bash(`git commit -m ${shellWord(line)} && echo ${shellWord(line)}`)).json, line).toEqual({});
    }
  });

  test("a bare force-push is denied on the default branch, which origin/HEAD names", async () => {
    const clone = TestRepo.create();
    clone.git("update-ref", "refs/remotes/origin/work", "HEAD");
    clone.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/work");
    expect((await agentIn(clone).bash("git push -f")).deny).toContain("force-push to work");
  });

  test("a command through a forge's tool is denied too", async () => {
    expect((await agent.tool("mcp__github__add_issue_comment", { body: "/steergate retry" })).deny).toContain(
      "maintainers",
    );
  });

  test("no line, however malformed, makes the guard fail", async () => {
    const pieces = fc.constantFrom(
      ..."echo|a|'|\"|$(|)|`|<<E|\n|;|&&|{|}|for|in|do|done|\\|${|[[|-|cd|eval|sh -c|env| ".split("|"),
    );
    const property = fc.asyncProperty(fc.array(pieces, { maxLength: 14 }), async (parts) => {
      expect((await agent.bash(parts.join(" "))).json).toEqual({});
    });
    await fc.assert(property, { seed: 7, numRuns: 300 });
  });

  test("a line past the limit is refused", async () => {
    expect((await agent.bash(`${"for a in {1,2,3,4,5,6}; do ".repeat(9)}true${"; done".repeat(9)}`)).deny).toContain(
      "Split it",
    );
  });

  test.each([
    ["( ", " )"],
    ["{ ", "; }"],
    ["env ", ""],
    ['echo "$(', ')"'],
    ["cat <(", ")"],
    ["f() { ", "; }"],
    ["if a; then ", "; fi"],
    ["while a; do ", "; done"],
    ["for a in b; do ", "; done"],
    ["case a in a) ", ";; esac"],
  ])("%s… is read to 64 levels, and refused beyond", async (open, close) => {
    const denial = async (depth: number) =>
      (await agent.bash(`${open.repeat(depth)}rm -rf /${close.repeat(depth)}`)).deny;
    expect(await denial(64)).toContain("(safety)");
    for (const depth of [65, 300]) expect(await denial(depth)).toContain("nests more than 64 deep");
  });

  test("a line that overflows the parser is refused in the same words", async () => {
    expect((await agent.bash(`${"f() ".repeat(20_000)}true`)).deny).toContain("nests more than 64 deep");
  });
});

test("the short cut for plain lines reads them as the parser does", () => {
  const words =
    "cd|cd|rm|git|tee|cat|echo|sudo|env|xargs|sh|if|time|a|../b|/c|-|-rf|2|x=1|'q r'|\"s;t\"|u'v'\"w\"|''|2>&1|>|>>|2>|>f|1>g|#|*|$a|~";
  const pieces = fc.constantFrom(...words.split("|"));
  const joins = fc.constantFrom(" && ", "&&", " | ", "|", " || ", "; ", " & ", "");
  const lines = fc
    .array(fc.tuple(joins, fc.array(pieces, { minLength: 1, maxLength: 3 })), { minLength: 1, maxLength: 3 })
    .map((commands) => commands.map(([join, each], index) => (index > 0 ? join : "") + each.join(" ")).join(""));
  const taken = fc.sample(lines, { seed: 7, numRuns: 5000 }).filter((line) => plainCommands(line, repo.dir));
  expect(taken.length).toBeGreaterThan(500);
  for (const line of taken) expect(plainCommands(line, repo.dir), line).toEqual(parseCommands(line, { PWD: repo.dir }));
});

describe("a profile's tool permissions", () => {
  const profiles = Object.fromEntries(
    ["careful", "reader"].map((name) => [name, agentIn(repo, { env: { STEERGATE_AGENT: name } })]),
  );
  test.each([
    ["careful", "WebFetch", {}, "deny"],
    ["careful", "mcp__db__query", {}, "deny"],
    ["careful", "Bash", { command: "npm test && npm publish" }, "deny"],
    ["careful", "Bash", { command: "echo npm publish" }, undefined],
    ["careful", "Read", { file_path: "app/.env.local" }, "deny"],
    ["careful", "Bash", { command: "cat .env" }, "deny"],
    ["careful", "Bash", { command: "git push origin work" }, "ask"],
    ["careful", "Write", { file_path: "migrations/1.sql" }, "ask"],
    ["careful", "Write", { file_path: "src/a.ts" }, undefined],
    ["reader", "Grep", { pattern: "x" }, undefined],
    ["reader", "Bash", { command: "git status && ls src" }, undefined],
    ["reader", "Bash", { command: "git status && npm test" }, "deny"],
    ["reader", "Bash", { command: "ls > src/list.txt" }, "deny"],
    ["reader", "Write", { file_path: "src/a.ts" }, "deny"],
  ])("%s: %s %j gives %s", async (profile, name, input, answer) => {
    expect((await profiles[profile].tool(name, input)).json.hookSpecificOutput?.permissionDecision).toBe(answer);
  });

  test("a host that would run the tool on `ask` gets a denial", async () => {
    const codex = agentIn(repo, { host: "codex", env: { STEERGATE_AGENT: "careful" } });
    expect((await codex.bash("git push")).deny).toContain("cannot ask");
  });
});
