import { execFileSync } from "node:child_process";
import { delimiter, resolve } from "node:path";
import type { BenchCase, Contestant } from "../case.js";
import { blob, commit, importHistory } from "../history.js";
import { runOnce } from "../measure.js";
import { repeated } from "../repeated.js";

type Files = Record<string, string>;

const REPLAYED = 100;
const MS_A_COMMIT = 50;
const SAMPLED = 51;
const CLONES = process.env.BENCH_REPOSITORIES?.split(delimiter) ?? [];
const GENERATED = "a generated history";

/** A repository with one commit on `main` for each table of written files. */
function commitAll(cwd: string, commits: Files[]): string {
  const blobs = (files: Files): string =>
    Object.entries(files)
      .map(([path, text]) => blob(path, text))
      .join("");
  importHistory(cwd, "main", commits.map((files) => commit("main", undefined, blobs(files))).join(""));
  return cwd;
}

function histories(folder: string): [name: string, cwd: string][] {
  return CLONES.length > 0 ? CLONES.map((path) => [path, resolve(path)]) : [[GENERATED, generatedHistory(folder)]];
}

/** Each commit adds a function and its test to files that have over a hundred. */
function generatedHistory(folder: string): string {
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

/** Runs the preset once on each of the last commits, and gives those runs from the quickest to the slowest. */
async function byTime(steergate: string[], cwd: string): Promise<(Contestant & { ms: number })[]> {
  const log = execFileSync("git", ["rev-list", "--no-merges", "--min-parents=1", `-${SAMPLED}`, "HEAD"], { cwd });
  const timed = [];
  for (const id of log.toString().trim().split("\n")) {
    const contestant = check(id, steergate, cwd, id);
    const { ms, exitCode } = await runOnce(contestant);
    // A commit may be blocked, but an error fails the benchmark if it is chosen.
    timed.push({ ...contestant, ms, exitCode: exitCode === 1 ? 1 : 0 });
  }
  return timed.sort((first, second) => first.ms - second.ms);
}

function at<Item>(sorted: readonly Item[], share: number): Item {
  return sorted[Math.floor(sorted.length * share)] as Item;
}

function check(name: string, steergate: string[], cwd: string, head: string): Contestant {
  return { name, cwd, command: [...steergate, "check", "--base", `${head}^`, "--head", head, "--author", "agent"] };
}

export const cases: BenchCase[] = [
  {
    name: "the whole preset on a median commit",
    targets: [{ contestant: "the median of all", maxMs: 250 }],
    async prepare(folder, steergate) {
      const each = [];
      for (const [name, cwd] of histories(folder)) each.push({ name, runs: await byTime(steergate, cwd) });
      const all = each.flatMap(({ runs }) => runs).sort((first, second) => first.ms - second.ms);
      const contestants = [
        { ...at(all, 0.5), name: "the median of all" },
        { ...at(all, 0.9), name: "the 90th percentile" },
        ...each.map(({ name, runs }) => ({ ...at(runs, 0.5), name: `the median of ${name}` })),
      ];
      return { contestants };
    },
  },
  {
    name: `replay of ${REPLAYED} commits`,
    runs: 3,
    targets: (CLONES.length > 0 ? CLONES : [GENERATED]).map((contestant) => ({
      contestant,
      maxMs: REPLAYED * MS_A_COMMIT,
    })),
    async prepare(folder, steergate) {
      const command = [...steergate, "replay", "--last", String(REPLAYED), "--author", "agent"];
      return { contestants: histories(folder).map(([name, cwd]) => ({ name, cwd, command })) };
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
