import { execFileSync } from "node:child_process";
import { resolve } from "node:path";
import type { BenchCase, Contestant } from "../case.js";

type Files = Record<string, string>;

const REPLAYED = 100;
const MS_A_COMMIT = 50;

function repeated(amount: number, part: (index: number) => string): string {
  return Array.from({ length: amount }, (_, index) => part(index)).join("");
}

/** A repository with one commit on `main` for each table of written files. */
function commitAll(cwd: string, commits: Files[]): string {
  const blobs = (files: Files): string[] =>
    Object.entries(files).map(([path, text]) => `M 100644 inline ${path}\ndata ${Buffer.byteLength(text)}\n${text}\n`);
  const header = "commit refs/heads/main\ncommitter Bench <bench@example.invalid> 1700000000 +0000\ndata 4\nWork\n";
  execFileSync("git", ["init", "-q", "-b", "main"], { cwd });
  execFileSync("git", ["fast-import", "--quiet"], {
    cwd,
    input: commits.map((files) => header + blobs(files).join("")).join("\n"),
  });
  return cwd;
}

/** The repository named by BENCH_REPOSITORY, or else one in which each commit adds a function and its test. */
function historyIn(folder: string): string {
  if (process.env.BENCH_REPOSITORY) return resolve(process.env.BENCH_REPOSITORY);
  const modules = 10;
  const module = (index: number, size: number): Files => ({
    [`src/m${index}.ts`]: repeated(
      size,
      (at) => `export function f${at}(value: number): number {\n  return value * ${at};\n}\n`,
    ),
    [`test/m${index}.test.ts`]: repeated(
      size,
      (at) =>
        `test("f${at} scales", () => {\n  const value = f${at}(2);\n  expect(value).toBe(${2 * at});\n  expect(f${at}(0)).toBe(0);\n});\n`,
    ),
  });
  const start = Object.assign({}, ...Array.from({ length: modules }, (_, index) => module(index, 100)));
  return commitAll(folder, [
    start,
    ...Array.from({ length: REPLAYED }, (_, step) => module(step % modules, 101 + step)),
  ]);
}

/** Of the last commits, the one that changes the median number of lines. */
function medianCommit(cwd: string): string {
  const log = execFileSync("git", ["log", "--no-merges", `-${REPLAYED}`, "--shortstat", "--format=%x00%H"], { cwd });
  const commits = log
    .toString()
    .split("\0")
    .slice(1)
    .map((entry) => ({
      id: entry.slice(0, entry.indexOf("\n")),
      lines: [...entry.matchAll(/(\d+) (insertion|deletion)/g)].reduce((sum, [, amount]) => sum + Number(amount), 0),
    }));
  return commits.sort((first, second) => first.lines - second.lines)[commits.length >> 1]?.id ?? "HEAD";
}

function check(name: string, steergate: string[], cwd: string, head: string): Contestant {
  return { name, cwd, command: [...steergate, "check", "--base", `${head}^`, "--head", head, "--author", "agent"] };
}

export const cases: BenchCase[] = [
  {
    name: "the whole preset on a median commit",
    targets: [{ contestant: "check", maxMs: 250 }],
    async prepare(folder, steergate) {
      const cwd = historyIn(folder);
      return { contestants: [check("check", steergate, cwd, medianCommit(cwd))] };
    },
  },
  {
    name: `replay of ${REPLAYED} commits`,
    runs: 3,
    targets: [{ contestant: "replay", maxMs: REPLAYED * MS_A_COMMIT }],
    async prepare(folder, steergate) {
      const command = [...steergate, "replay", "--last", String(REPLAYED), "--author", "agent"];
      return { contestants: [{ name: "replay", cwd: historyIn(folder), command }] };
    },
  },
  {
    name: "renamed and edited tests, one of them lost",
    runs: 3,
    targets: [{ contestant: "5,000", against: "500", maxRatio: 10 }],
    async prepare(folder, steergate) {
      const suite = (amount: number, title: string, call: string): string =>
        repeated(
          amount,
          (at) => `test("${title} ${at}", () => {\n  expect(${call}("key${at}")).toBe(${at + 100});\n});\n`,
        );
      const renaming = (amount: number): Files[] => [
        { [`${amount}.test.js`]: suite(amount + 1, "reads", "get") },
        { [`${amount}.test.js`]: suite(amount, "finds", "lookUp") },
      ];
      const cwd = commitAll(folder, [...renaming(500), ...renaming(5000)]);
      const losing = (name: string, head: string, lost: number): Contestant => ({
        ...check(name, steergate, cwd, head),
        exitCode: 1,
        prints: `"reads ${lost}" is gone`,
      });
      return { contestants: [losing("500", "HEAD~2", 500), losing("5,000", "HEAD", 5000)] };
    },
  },
];
