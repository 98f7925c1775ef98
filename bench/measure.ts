import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Scratch } from "../src/process/scratch.js";
import type { Contestant } from "./case.js";

export const scratch = new Scratch();
const home = scratch.folder("home");

/** Nothing of the caller's, such as NODE_EXTRA_CA_CERTS, which adds 30 ms to each start of Node. */
const CLEAN_ENV = {
  PATH: process.env.PATH ?? "",
  HOME: home,
  GIT_CONFIG_NOSYSTEM: "1",
  GITHUB_API_URL: "http://127.0.0.1:9",
  npm_config_update_notifier: "false",
};

export interface Run {
  ms: number;
  exitCode: number | null;
  /** The start and the end of what it printed. */
  output: string;
}

const CHUNKS_KEPT = 40;

export async function runOnce({ command: [program = "", ...args], cwd, env, input, before }: Contestant): Promise<Run> {
  await before?.();
  const started = performance.now();
  const child = spawn(program, args, { cwd, env: { ...CLEAN_ENV, ...env } });
  const chunks: Buffer[] = [];
  const keep = (chunk: Buffer): void => {
    if (chunks.push(chunk) > CHUNKS_KEPT) chunks.splice(CHUNKS_KEPT / 2, 1);
  };
  child.stdout.on("data", keep);
  child.stderr.on("data", keep);
  child.stdin.on("error", () => {}).end(input);
  const exitCode = await new Promise<number | null>((resolve, reject) =>
    child.on("error", reject).on("close", resolve),
  );
  return { ms: performance.now() - started, exitCode, output: Buffer.concat(chunks).toString() };
}

async function checkedRun(contestant: Contestant): Promise<number> {
  const { ms, exitCode, output } = await runOnce(contestant);
  if (exitCode === (contestant.exitCode ?? 0) && output.includes(contestant.prints ?? "")) return ms;
  throw new Error(`${contestant.name} exited with ${exitCode} and printed:\n${output.slice(-2000)}`);
}

/** Median wall time by name. Contestants take turns, so that noise falls on all alike, after one run to warm up. */
export async function medians(contestants: readonly Contestant[], runs: number): Promise<Map<string, number>> {
  const times = contestants.map((): number[] => []);
  for (let round = 0; round <= runs; round++) {
    for (const [index, contestant] of contestants.entries()) times[index]?.push(await checkedRun(contestant));
  }
  const median = (all: number[]): number =>
    all.slice(1).sort((first, second) => first - second)[Math.floor(runs / 2)] as number;
  return new Map(contestants.map(({ name }, index) => [name, median(times[index] as number[])]));
}

/** Peak resident memory of a contestant that runs on Node, without its children. */
export async function peakMegabytes(contestant: Contestant): Promise<number> {
  const file = join(scratch.folder("memory"), "peak");
  const probe = `import fs from "node:fs"; process.on("exit", () => fs.writeFileSync(${JSON.stringify(file)}, String(process.resourceUsage().maxRSS)));`;
  const [node = "", ...args] = contestant.command;
  await checkedRun({
    ...contestant,
    command: [node, "--import", `data:text/javascript,${encodeURIComponent(probe)}`, ...args],
  });
  return Number(readFileSync(file, "utf8")) / 1024;
}
