import { type ChildProcess, type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { GateError } from "../model/errors.js";
import { cleanUpOnSignals } from "../process/cleanup.js";

export interface GitPlace {
  cwd: string;
  env: Record<string, string | undefined>;
}

export class GitError extends GateError {
  constructor(
    args: readonly string[],
    readonly exitCode: number | null,
    readonly stderr: string,
  ) {
    super(
      "git-failed",
      `git ${args.find((arg) => /^[a-z-]+$/.test(arg) && !arg.startsWith("-"))} failed: ${stderr || `exit code ${exitCode}`}`,
      "Mend what git reports. The gate needs git 2.31 or later, and a repository in which `git status` and `git diff` work.",
    );
  }
}

const IGNORED =
  /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|PREFIX|DIFF_OPTS|EXTERNAL_DIFF|\w+_PATHSPECS|TRACE\w*|FLUSH)$/;

/** An environment in which nothing points git elsewhere or changes what it prints. */
export function gitEnvironment(env: NodeJS.ProcessEnv): GitPlace["env"] {
  return {
    ...Object.fromEntries(Object.entries(env).filter(([name]) => !IGNORED.test(name))),
    GIT_NO_REPLACE_OBJECTS: "1",
    GIT_OPTIONAL_LOCKS: "0",
    GIT_TERMINAL_PROMPT: "0",
    LC_ALL: "C",
  };
}

export type GitSettings = readonly (readonly [key: string, value: string])[];

/** Configuration in the environment, where no process listing shows it. */
export function withSettings(given: GitPlace["env"], settings: GitSettings): GitPlace["env"] {
  const env = { ...given };
  let index = Number(env.GIT_CONFIG_COUNT ?? 0);
  for (const [key, value] of settings) {
    env[`GIT_CONFIG_KEY_${index}`] = key;
    env[`GIT_CONFIG_VALUE_${index}`] = value;
    env.GIT_CONFIG_COUNT = String(++index);
  }
  return env;
}

export interface RunningGit<Child = ChildProcessWithoutNullStreams> {
  child: Child;
  /** Rejects unless git exits with 0 or is ended through `child.kill()`. */
  done: Promise<void>;
}

/** All of git's input, and an open file for its output. */
interface Spool {
  input?: string;
  file: number;
}

export function startGit(args: readonly string[], place: GitPlace): RunningGit;
export function startGit(args: readonly string[], place: GitPlace, spool: Spool): RunningGit<ChildProcess>;
export function startGit(args: readonly string[], { cwd, env }: GitPlace, spool?: Spool): RunningGit<ChildProcess> {
  cleanUpOnSignals();
  const child = spawn("git", args, {
    cwd,
    env,
    windowsHide: true,
    stdio: spool ? [spool.input === undefined ? "ignore" : "pipe", spool.file, "pipe"] : "pipe",
  });
  const done = new Promise<void>((resolve, reject) => {
    let stderr = "";
    child.stderr?.on("data", (chunk: Buffer) => {
      stderr += chunk;
    });
    // Its exit code tells why it stopped reading.
    child.stdin?.on("error", () => {});
    child.on("error", (error) => {
      reject(new GateError("no-git", `git could not be started: ${error.message}.`, "Install git 2.31 or later."));
    });
    child.on("close", (code) =>
      code === 0 || child.killed ? resolve() : reject(new GitError(args, code, stderr.trim())),
    );
  });
  if (spool) child.stdin?.end(spool.input);
  return { child, done };
}

export async function runGit(args: readonly string[], place: GitPlace, input?: string | Buffer): Promise<Buffer> {
  const { child, done } = startGit(args, place);
  const chunks: Buffer[] = [];
  child.stdout.on("data", (chunk: Buffer) => chunks.push(chunk));
  child.stdin.end(input);
  await done;
  return Buffer.concat(chunks);
}

/** The records of `-z` output. */
export function splitNul(output: Buffer): string[] {
  return output.toString().split("\0").slice(0, -1);
}
