import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { readDiff } from "../../src/git/diff.js";
import { readAhead } from "../../src/git/read-ahead.js";
import { Repository } from "../../src/git/repository.js";
import { cleanEnv } from "../support/environment.js";
import { TestRepo } from "../support/repo.js";

const write = (path, text, mode = "100644") => `M ${mode} inline ${path}\ndata ${Buffer.byteLength(text)}\n${text}\n`;
const lines = "one\ntwo\nthree\nfour\nfive\nsix\n";

/** More than one batch, with every kind of change and two commits that change nothing. */
async function history() {
  const repo = TestRepo.create({ "old.txt": lines, ":odd.txt": "a\n", link: "text\n" });
  const edits = [
    "",
    `D old.txt\n${write("new.txt", `${lines}seven\n`)}`,
    write(":odd.txt", "b\n"),
    write("link", "new.txt", "120000"),
    write("logo.png", "\0\x01"),
    ...Array.from({ length: 22 }, (_, step) => write("count.txt", `${step % 3}\n`)),
    "",
  ];
  const header = "commit refs/heads/many\ncommitter T <t@example.invalid> 1700000000 +0000\ndata 0\n";
  const input = edits.map((edit, at) => `${header}${at === 0 ? "from refs/heads/main\n" : ""}${edit}`).join("\n");
  execFileSync("git", ["-c", "fastimport.unpackLimit=1000", "fast-import", "--quiet"], { cwd: repo.dir, input });
  const commits = repo
    .git("rev-list", "--parents", "main..many")
    .split("\n")
    .map((row) => ({ head: row.split(" ")[0], base: row.split(" ")[1] }));
  const repository = await Repository.open(repo.dir, cleanEnv());
  onTestFinished(() => repository.close());
  return { repo, repository, commits };
}

test("commits read in batches are as each is alone", async () => {
  const { repository, commits } = await history();
  const diffOf = readAhead(repository, commits);
  expect(commits).toHaveLength(28);
  for (const [index, { base, head }] of commits.entries())
    expect((await diffOf(index)).files).toEqual((await readDiff(repository, base, head)).files);
});

test("a damaged commit fails alone", async () => {
  const { repo, repository, commits } = await history();
  const id = repo.git("rev-parse", "many:logo.png");
  rmSync(join(repo.dir, ".git/objects", id.slice(0, 2), id.slice(2)));
  const diffOf = readAhead(repository, commits);
  const failed = [];
  for (const index of commits.keys()) await diffOf(index).catch(() => failed.push(index));
  expect(failed).toEqual([23]);
});
