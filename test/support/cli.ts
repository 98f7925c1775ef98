import { spawn } from "node:child_process";
import { distFile } from "../../src/installation.js";
import type { Report } from "../../src/model/report.js";
import { cleanEnv } from "./environment.js";

export interface RunOptions {
  cwd?: string;
  env?: Record<string, string | undefined>;
  input?: string;
}

/** Runs Node without blocking, so that servers in this process can answer it. */
export function runNode(args: string[], { cwd, env, input }: RunOptions = {}) {
  const child = spawn(process.execPath, args, { cwd, env: cleanEnv(env) });
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (text) => {
      output[stream] += text;
    });
  }
  child.stdin.on("error", () => {}).end(input);
  return new Promise<{ code: number | null; stdout: string; stderr: string }>((resolve, reject) => {
    child.on("error", reject).on("close", (code) => resolve({ code, ...output }));
  });
}

/** Runs the built CLI. */
export function steergate(args: string[], options?: RunOptions) {
  return runNode([distFile("cli.js"), ...args], options);
}

/** `steergate check --format json` in a repository. */
export async function check(repo: { dir: string }, args: string[] = [], env?: RunOptions["env"]) {
  const run = await steergate(["check", "--format", "json", ...args], { cwd: repo.dir, env });
  if (!run.stdout.startsWith("{")) throw new Error(`No report was printed:\n${run.stdout}${run.stderr}`);
  const report: Report = JSON.parse(run.stdout);
  const result = (id: string) => {
    const found = report.results.find((candidate) => candidate.id === id);
    if (!found) throw new Error(`No result for ${id} in ${run.stdout}`);
    return found;
  };
  const statuses = Object.fromEntries(report.results.map(({ id, status }) => [id, status]));
  return { ...run, report, result, statuses };
}
