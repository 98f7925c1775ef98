import { chmodSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Repository } from "../../src/git/repository.js";
import { withLocalGate } from "../../src/local.js";
import { lineInHead } from "../../src/model/hunks.js";
import { cleanEnv, tempFolder } from "../support/environment.js";
import { type Edits, TestRepo, writeFiles } from "../support/repo.js";

const posixOnly = test.skipIf(process.platform === "win32");

/** Each changed file with its added lines, as the gate reads them. */
function read(directory: string, refs: { base?: string; head?: string } = { head: "work" }, env = cleanEnv()) {
  return withLocalGate({ directory, env, ...refs }, async (gate) => {
    const { files } = await gate.change();
    const described = files.map(async (file) => ({
      ...file,
      added: (await file.addedLines()).map(({ line, text }) => `${line}:${text}`),
      hunks: await file.hunks(),
    }));
    return Object.fromEntries((await Promise.all(described)).map((file) => [file.path, file]));
  });
}

const tenLines = Array.from({ length: 10 }, (_, index) => `line ${index}\n`).join("");

describe("a change between commits", () => {
  posixOnly("has every kind of file and name", async () => {
    const odd = ['with "quotes".txt', "naïve 文件.txt", "tab\there.txt", "line\nbreak.txt", "-dash.txt"];
    const repo = TestRepo.create({
      "old.txt": tenLines,
      "gone.txt": "bye\n",
      "run.sh": "echo\n",
      "crlf.txt": "a\r\n",
      "link.txt": "text\n",
    });
    repo.write({
      "old.txt": null,
      "new name.txt": `${tenLines}more\n`,
      "gone.txt": null,
      "crlf.txt": "a\r\nb\r\n",
      "link.txt": null,
    });
    repo.write({
      "logo.png": Buffer.from([137, 0, 1, 2]),
      ...Object.fromEntries(odd.map((name) => [name, `${name.length} ${name[0]}\n`])),
    });
    chmodSync(join(repo.dir, "run.sh"), 0o755);
    symlinkSync("/etc/hosts", join(repo.dir, "link.txt"));
    repo.git("add", "-A");
    repo.git("update-index", "--add", "--cacheinfo", `160000,${"1".repeat(40)},vendor`);
    repo.git("commit", "-qm", "All kinds");

    const files = await read(repo.dir);
    expect(files).toMatchObject({
      "new name.txt": { status: "renamed", oldPath: "old.txt", added: ["11:more"] },
      "gone.txt": { status: "deleted", added: [], size: 0 },
      "run.sh": { status: "modified", oldMode: "100644", mode: "100755", added: [] },
      "crlf.txt": { added: ["2:b"] },
      "link.txt": { kind: "symlink", added: ["1:/etc/hosts"] },
      "logo.png": { binary: true, size: 4 },
      vendor: { kind: "submodule" },
    });
    for (const name of odd) expect(files[name]?.added).toEqual([`1:${name.length} ${name[0]}`]);
  });

  test("cannot be hidden by attributes, a NUL, lookalike headers or git's configuration", async () => {
    const lookalikes = "++ b/other\ndiff --git a/x b/x\n@@ -1 +1 @@\n";
    const repo = TestRepo.create(
      { "a.ts": "a\n" },
      { ".gitattributes": "* -diff\n", "a.ts": "a\nhidden\n", "b.ts": "\0\nhidden\n", "c.ts": lookalikes },
    );
    const config =
      "[diff]\nnoprefix=true\nexternal=true\ncontext=9\ninterHunkContext=9\nrenames=false\nrelative=true\n[color]\nui=always\n[core]\nbigFileThreshold=1\n";
    const env = cleanEnv({ HOME: writeFiles(tempFolder(), { ".gitconfig": config }), GIT_DIFF_OPTS: "-u9" });
    for (const refs of [{ head: "work" }, {}]) {
      expect(await read(repo.dir, refs, env)).toMatchObject({
        "a.ts": { added: ["2:hidden"] },
        "b.ts": { added: ["1:\0", "2:hidden"] },
        "c.ts": { added: ["1:++ b/other", "2:diff --git a/x b/x", "3:@@ -1 +1 @@"] },
      });
    }
  });

  test("leaves out what a moved base gained, in a clone, a subfolder and a bare repository", async () => {
    const repo = TestRepo.create({ "web/a.ts": "a\n" }, { "b.ts": "b\n" });
    repo.git("checkout", "-q", "main");
    repo.commit({ "later.ts": "c\n" });
    repo.git("tag", "main", "work");
    const bare = tempFolder("bare");
    repo.git("clone", "-q", "--bare", ".", bare);
    for (const directory of [repo.dir, join(repo.dir, "web"), bare]) {
      expect(Object.keys(await read(directory, { base: "main", head: "work" }))).toEqual(["b.ts"]);
    }
  });

  test("is whole when it is large enough to be shared between two processes", async () => {
    const numbered = (text: (index: number) => string): Edits =>
      Object.fromEntries(Array.from({ length: 900 }, (_, index) => [`f${index}.txt`, text(index)]));
    const repo = TestRepo.create(
      { "a.txt": "a\n" },
      numbered((index) => `content ${index % 700}\n`),
    );
    const files = await read(repo.dir);
    expect(Object.fromEntries(Object.values(files).map(({ path, added }) => [path, added.join()]))).toEqual(
      numbered((index) => `1:content ${index % 700}`),
    );
  });

  test("has added lines and hunks that agree with the files' text", async () => {
    const text = fc.array(fc.constantFrom("a", "b", "", "+", "-", "@@", "\\ x", "é"), { maxLength: 12 });
    const pairs = fc.sample(fc.tuple(text, text), { seed: 7, numRuns: 80 });
    const side = (which: 0 | 1) =>
      Object.fromEntries(pairs.map((pair, index) => [`f${index}`, [`file ${index}`, ...pair[which], ""].join("\n")]));
    const files = await read(TestRepo.create(side(0), side(1)).dir);
    expect(Object.keys(files).length).toBeGreaterThan(60);
    for (const { path, added, hunks } of Object.values(files)) {
      const [before = [], after = []] = [side(0), side(1)].map((texts) => texts[path]?.split("\n"));
      for (const entry of added)
        expect(entry).toBe(`${Number.parseInt(entry, 10)}:${after[Number.parseInt(entry, 10) - 1]}`);
      const kept = before
        .map((_, index) => index + 1)
        .filter((line) => !hunks.some(({ baseStart, baseCount }) => line >= baseStart && line < baseStart + baseCount));
      expect(kept.map((line) => after[lineInHead(hunks, line) - 1])).toEqual(kept.map((line) => before[line - 1]));
      expect(kept.length + added.length).toBe(after.length);
    }
  });
});

test("a read after the repository was closed does not keep the process alive", async () => {
  const repository = await Repository.open(TestRepo.create().dir, cleanEnv());
  const children = () => process.getActiveResourcesInfo().filter((kind) => kind === "ProcessWrap").length;
  repository.close();
  const reading = repository.commit("main");
  expect(children()).toBeGreaterThan(0);
  await reading;
  await expect.poll(children).toBe(0);
  repository.close();
});

describe("the worktree", () => {
  test("includes uncommitted and untracked files, and the repository stays as it was", async () => {
    const repo = TestRepo.create(
      { ".gitignore": "out/\n", "a.ts": "a\n", "quiet.ts": "q\n", "gone.ts": "g\n" },
      { "committed.ts": "c\n" },
    );
    repo.git("update-index", "--assume-unchanged", "quiet.ts");
    repo.write({
      "a.ts": "a\nb\n",
      "quiet.ts": "q\nhidden\n",
      "new.ts": "n\n",
      "out/built.js": "x\n",
      "gone.ts": null,
    });
    const state = () => [repo.git("status", "--porcelain"), repo.git("count-objects"), repo.git("ls-files", "-v")];
    const before = state();
    expect(Object.keys(await read(repo.dir, {}))).toEqual(["a.ts", "committed.ts", "gone.ts", "new.ts", "quiet.ts"]);
    expect(Object.keys(await read(repo.dir, { head: "HEAD" }))).toEqual(["committed.ts"]);
    expect(state()).toEqual(before);
  });

  test("leaves out what the base brings to a merge in progress, and knows the base as an upstream", async () => {
    const repo = TestRepo.create(undefined, { "own.ts": "a\n" });
    repo.git("checkout", "-q", "main");
    repo.commit({ "theirs.ts": "b\n" });
    repo.git("checkout", "-q", "work");
    repo.git("merge", "-q", "--no-commit", "main");
    await expect(read(repo.dir, { base: "@{u}" })).rejects.toMatchObject({ code: "missing-base" });
    repo.git("branch", "-q", "-u", "main");
    expect(Object.keys(await read(repo.dir, { base: "@{u}" }))).toEqual(["own.ts"]);
  });

  test("of a sparse checkout has what was written outside it, and no deletions", async () => {
    const repo = TestRepo.create({ "in/a.ts": "a\n", "out/b.ts": "b\n", "far/c.ts": "c\n" });
    repo.git("sparse-checkout", "set", "--sparse-index", "in");
    repo.write({ "out/b.ts": "edited\n", "new/d.ts": "d\n" });
    expect(Object.keys(await read(repo.dir, {}))).toEqual(["new/d.ts", "out/b.ts"]);
  });

  test("of a branch with no commit is refused with that cause", async () => {
    const repo = TestRepo.create();
    repo.git("checkout", "-q", "--orphan", "fresh");
    await expect(read(repo.dir, {})).rejects.toThrow("no commit yet");
  });

  test("is read beside a nested repository that has no commit", async () => {
    const repo = TestRepo.create().write({ "a.ts": "a\n", "nested/b.ts": "b\n" });
    repo.git("init", "-q", "nested");
    expect(Object.keys(await read(repo.dir, {}))).toEqual(["a.ts"]);
  });
});
