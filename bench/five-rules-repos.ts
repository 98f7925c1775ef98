import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import fastGlob from "fast-glob";
import { git } from "./git.js";
import { blob, commit, importHistory } from "./history.js";

export interface Size {
  files: number;
  changed: number;
}

const PEERS = "bench/peers";
const LEGACY = 'it.skip("old", () => {});\n';

/** Each of these branches breaks one rule. */
export const VIOLATIONS = ["bad-empty", "bad-path", "bad-conflict", "bad-only", "bad-skip", "bad-large"];
export const CLEAN = ["head", "ok-legacy"];

const pathOf = (index: number): string =>
  index % 5 === 0 ? `test/m${index % 97}/f${index}.test.ts` : `src/m${index % 97}/f${index}.ts`;

/** The same repository every time, with each contestant's configuration committed and `head` checked out. */
export async function generateRepository(folder: string, size: Size): Promise<void> {
  importHistory(folder, "unborn", history(size));
  git(folder, "repack", "-adfq");
  await checkOut(folder, "head");
}

export async function checkOut(folder: string, branch: string): Promise<void> {
  git(folder, "checkout", "-q", branch);
  // Git re-reads every file that is as new as its index, which would slow each contestant that looks at the worktree.
  await setTimeout(1100);
  git(folder, "update-index", "-q", "--really-refresh", "--force-write-index");
}

function history({ files: total, changed }: Size): string {
  let seed = 1;
  const random = (): number => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return seed >>> 8;
  };
  const lines = (amount: number): string[] =>
    Array.from(
      { length: amount },
      () => `export const v${random().toString(36)} = compute(${random()}, "${random().toString(36)}");\n`,
    );

  const files = Array.from({ length: total }, () => lines(80));
  const configs = fastGlob
    .sync("**", { cwd: PEERS, dot: true })
    .sort()
    .map((path) => blob(path, readFileSync(join(PEERS, path), "utf8")));
  const base = [
    ...files.map((file, index) => blob(pathOf(index), file.join(""))),
    blob("test/legacy.test.ts", LEGACY),
    ...configs,
  ];
  // Each changed file gains 50 lines: four in five are edits in two hunks, and the rest are new.
  const head = Array.from({ length: changed }, (_, index) => {
    if (index % 10 >= 8) return blob(pathOf(total + index), lines(50).join(""));
    const old = files[index * 3] as string[];
    return blob(
      pathOf(index * 3),
      [...old.slice(0, 15), ...lines(25), ...old.slice(20, 55), ...lines(25), ...old.slice(60)].join(""),
    );
  });
  const conflict = `${"<".repeat(7)} HEAD\na\n${"=".repeat(7)}\nb\n${">".repeat(7)} other\n`;
  return [
    commit("base", undefined, base.join("")),
    commit("head", "base", head.join("")),
    commit("bad-empty", "base", ""),
    commit("bad-path", "head", blob("infra/x.txt", "x\n")),
    commit("bad-conflict", "head", blob("src/zz/c.ts", conflict)),
    commit("bad-only", "head", blob("test/zz/o.test.ts", 'it.only("x", () => {});\n')),
    commit("bad-skip", "head", blob("test/zz/s.test.ts", 'it.skip("x", () => {});\n')),
    commit("bad-large", "head", blob("src/zz/big.bin", "\0".repeat(1_200_000))),
    commit("ok-legacy", "head", blob("test/legacy.test.ts", `${LEGACY}it("new", () => {});\n`)),
  ].join("");
}
