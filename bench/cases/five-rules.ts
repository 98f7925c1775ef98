import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { bareNode } from "../bare-node.js";
import type { BenchCase, Contestant, Target } from "../case.js";
import { CLEAN, checkOut, generateRepository, type Size, VIOLATIONS } from "../five-rules-repos.js";
import { runOnce } from "../measure.js";

const SIZES: Record<string, Size> = {
  small: { files: 500, changed: 10 },
  medium: { files: 5000, changed: 300 },
  large: { files: 10_000, changed: 3000 },
};

const PEERS: Record<string, string> = {
  lefthook: "run gate",
  prek: "run --from-ref base --to-ref HEAD",
  "pre-commit": "run --from-ref base --to-ref HEAD",
  danger: "local --base base --failOnErrors --dangerfile dangerfile.tuned.js",
};

/** Danger exits with 0 on an empty change without running its rules. */
const KNOWN_MISSES = ["danger bad-empty"];

function installed(program: string): string | undefined {
  const folders = [process.env.STEERGATE_TOOLS, process.env.PATH].join(delimiter).split(delimiter).filter(Boolean);
  return folders.map((folder) => join(folder, program)).find(existsSync);
}

/** A contestant that is quick because it misses something has not done the job. */
async function proveAll(contestants: readonly Contestant[], folder: string): Promise<void> {
  for (const branch of [...VIOLATIONS, ...CLEAN]) {
    execFileSync("git", ["checkout", "-q", branch], { cwd: folder });
    for (const contestant of contestants) {
      const { exitCode, output } = await runOnce(contestant);
      const right = VIOLATIONS.includes(branch) ? exitCode === 1 && /VIOLATION|✗ fail/.test(output) : exitCode === 0;
      if (!right && !KNOWN_MISSES.includes(`${contestant.name} ${branch}`))
        throw new Error(`${contestant.name} misjudged ${branch}:\n${output}`);
    }
  }
  await checkOut(folder, "head");
}

function targetsFor(size: string): Target[] {
  const contestant = "steergate";
  return [
    { contestant, against: "pre-commit", maxRatio: 0.5 },
    { contestant, against: "danger", maxRatio: 0.2 },
    { contestant, against: "lefthook", maxRatio: size === "large" ? 1 : undefined },
    ...(size === "large" ? [{ contestant, maxMegabytes: 150 }] : []),
  ];
}

export const cases: BenchCase[] = Object.entries(SIZES).map(([name, size]) => ({
  name: `five rules, ${name}`,
  runs: 15,
  targets: targetsFor(name),
  async prepare(cwd, steergate) {
    await generateRepository(cwd, size);
    const peers = Object.entries(PEERS).flatMap(([peer, args]) => {
      const program = installed(peer);
      return program === undefined ? [] : [{ name: peer, command: [program, ...args.split(" ")], cwd }];
    });
    const gates = [
      { name: "steergate", command: [...steergate, "check", "--base", "base", "--head", "HEAD"], cwd },
      ...peers,
    ];
    await proveAll(gates, cwd);
    const floors = [
      { name: "steergate, worktree", command: [...steergate, "check", "--base", "base"], cwd },
      bareNode(cwd),
      { name: "git diff", command: ["git", "diff", "base...head"], cwd },
    ];
    return { contestants: [...gates, ...floors] };
  },
}));
