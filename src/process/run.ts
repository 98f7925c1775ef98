import { spawn } from "node:child_process";
import { constants } from "node:os";
import { GateError } from "../model/errors.js";
import { atExit } from "./cleanup.js";
import { killGroup, killTree } from "./kill.js";

const MEBIBYTE = 1024 * 1024;
export const MAX_OUTPUT_BYTES = 128 * MEBIBYTE;
/** How long to wait for output that a daemon, left behind outside the process group, may be holding open. */
const PIPE_GRACE_MS = 1000;

export interface ProcessRequest {
  /** A shell line or, with `args`, a program. */
  command: string;
  args?: readonly string[];
  cwd: string;
  env: Record<string, string>;
  input?: string;
  /** Aborting kills the whole process tree and rejects with the signal's reason. */
  signal?: AbortSignal;
  maxOutputBytes?: number;
}

export interface ProcessOutput {
  /** 128 plus the signal's number when one ended it, as in a shell. */
  exitCode: number;
  stdout: string;
  stderr: string;
}

/** Runs a child to its end. Its output is captured and never reaches the job's log, and it is not yet redacted. */
export function runProcess(request: ProcessRequest): Promise<ProcessOutput> {
  const { command, args, cwd, env, input, signal, maxOutputBytes = MAX_OUTPUT_BYTES } = request;
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const detached = process.platform !== "win32";
    // The name is what is unique, so that a gate inside a gate adds its mark and keeps this one.
    const mark = `_STEERGATE_${process.pid}_${Math.random().toString(36).slice(2)}`;
    const place = { cwd, env: { ...env, [mark]: "1" } };
    const child = spawn(command, args ?? [], { ...place, shell: args === undefined, detached, windowsHide: true });
    let running = child.pid;
    const kill = (): void => {
      if (running !== undefined) killTree(running, mark);
    };
    const forget = atExit(kill);
    const closePipes = (): void => {
      child.stdout.destroy();
      child.stderr.destroy();
    };
    const stop = (reason: unknown): void => {
      kill();
      closePipes();
      reject(reason);
    };
    const onAbort = (): void => stop(signal?.reason);
    signal?.addEventListener("abort", onAbort, { once: true });

    let bytes = 0;
    const [stdout = [], stderr = []] = [child.stdout, child.stderr].map((stream) => {
      const decoder = new TextDecoder();
      const chunks: string[] = [];
      stream.on("end", () => chunks.push(decoder.decode()));
      stream.on("data", (chunk: Buffer) => {
        bytes += chunk.length;
        if (bytes > maxOutputBytes) stop(flooded(command, maxOutputBytes));
        else chunks.push(decoder.decode(chunk, { stream: true }));
      });
      return chunks;
    });
    // A child is free to end without reading its input.
    child.stdin.on("error", () => {}).end(input);

    child.on("error", (error) => reject(notStarted(command, cwd, error)));
    child.on("exit", () => {
      if (running !== undefined) killGroup(running);
      running = undefined;
      setTimeout(() => setImmediate(closePipes), PIPE_GRACE_MS).unref();
    });
    child.on("close", (code, endedBy) => {
      forget();
      signal?.removeEventListener("abort", onAbort);
      if (bytes > maxOutputBytes) return;
      const exitCode = code ?? 128 + (endedBy ? constants.signals[endedBy] : 0);
      resolve({ exitCode, stdout: stdout.splice(0).join(""), stderr: stderr.splice(0).join("") });
    });
  });
}

function flooded(command: string, limit: number): GateError {
  return new GateError(
    "output-too-large",
    `${command} printed more than ${limit / MEBIBYTE} MiB and was stopped.`,
    "Make it quieter, or send its log to a file.",
  );
}

function notStarted(command: string, cwd: string, error: NodeJS.ErrnoException): GateError {
  return new GateError(
    "not-started",
    `${command} could not be started in ${cwd} (${error.code ?? error.message}).`,
    "Check that the folder and the program exist, and that a script's #! line names an installed interpreter and does not end in CRLF.",
  );
}
