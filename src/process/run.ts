import { type ChildProcess, spawn } from "node:child_process";
import { closeSync, openSync, readFileSync, statSync } from "node:fs";
import { constants } from "node:os";
import type { Readable } from "node:stream";
import { GateError } from "../model/errors.js";
import { decode } from "../model/text.js";
import { atExit } from "./cleanup.js";
import { killGroup, killTree } from "./kill.js";
import { realPipes } from "./pipes.js";

const MEBIBYTE = 1024 * 1024;
export const MAX_OUTPUT_BYTES = 128 * MEBIBYTE;
/** How long to wait for output that a daemon, left behind outside the process group, may be holding open. */
const PIPE_GRACE_MS = 1000;
const FILE_WATCH_MS = 20;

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
  /** Collects stdout in this file. A Node program that calls `process.exit` loses what did not fit in a pipe. */
  stdoutFile?: string;
}

export interface ProcessOutput {
  /** 128 plus the signal's number when one ended it, as in a shell. */
  exitCode: number;
  stdout: string;
  stderr: string;
}

/** Runs a child to its end. Its output is captured and never reaches the job's log, and it is not yet redacted. */
export function runProcess(request: ProcessRequest): Promise<ProcessOutput> {
  const { command, cwd, input, signal, stdoutFile, maxOutputBytes = MAX_OUTPUT_BYTES } = request;
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    // The name is what is unique, so that a gate inside a gate adds its mark and keeps this one.
    const mark = `_STEERGATE_${process.pid}_${Math.random().toString(36).slice(2)}`;
    const { child, outputs } = start(request, mark);
    let running = child.pid;
    const kill = (): void => {
      if (running !== undefined) killTree(running, mark);
    };
    const forget = atExit(kill);
    const closePipes = (): void => {
      for (const stream of outputs) stream?.destroy();
    };
    const stop = (reason: unknown): void => {
      kill();
      closePipes();
      reject(reason);
    };
    const onAbort = (): void => stop(signal?.reason);
    signal?.addEventListener("abort", onAbort, { once: true });

    let bytes = 0;
    const floods = (): boolean => {
      const filed = stdoutFile === undefined ? 0 : (statSync(stdoutFile, { throwIfNoEntry: false })?.size ?? 0);
      if (bytes + filed <= maxOutputBytes) return false;
      stop(flooded(command, maxOutputBytes));
      return true;
    };
    const watch = stdoutFile === undefined ? undefined : setInterval(floods, FILE_WATCH_MS).unref();
    const [stdout = [], stderr = []] = outputs.map((stream) => {
      const decoder = new TextDecoder();
      const chunks: string[] = [];
      stream?.on("end", () => chunks.push(decoder.decode()));
      stream?.on("data", (chunk: Buffer) => {
        bytes += chunk.length;
        if (!floods()) chunks.push(decoder.decode(chunk, { stream: true }));
      });
      return chunks;
    });
    // A child is free to end without reading its input.
    child.stdin?.on("error", () => {}).end(input);

    child.on("error", (error) => reject(notStarted(command, cwd, error)));
    child.on("exit", () => {
      if (running !== undefined) killGroup(running);
      running = undefined;
      setTimeout(() => setImmediate(closePipes), PIPE_GRACE_MS).unref();
    });
    const closed = [child, ...outputs].map((part) => part && new Promise((done) => part.on("close", done)));
    Promise.all(closed)
      .then(() => {
        forget();
        clearInterval(watch);
        signal?.removeEventListener("abort", onAbort);
        if (signal?.aborted || floods()) return;
        resolve({
          exitCode: child.exitCode ?? 128 + (child.signalCode ? constants.signals[child.signalCode] : 0),
          stdout: stdoutFile === undefined ? stdout.splice(0).join("") : decode(readFileSync(stdoutFile)),
          stderr: stderr.splice(0).join(""),
        });
      })
      .catch(reject);
  });
}

function start(
  { command, args, cwd, env, input, stdoutFile }: ProcessRequest,
  mark: string,
): { child: ChildProcess; outputs: [stdout: Readable | null, stderr: Readable | null] } {
  const [errors, output] = realPipes(stdoutFile === undefined ? 2 : 1);
  const ends = [stdoutFile === undefined ? output?.fd : openSync(stdoutFile, "w"), errors?.fd];
  try {
    const child = spawn(command, args ?? [], {
      cwd,
      env: { ...env, [mark]: "1" },
      stdio: [input === undefined ? "ignore" : "pipe", ...ends.map((fd) => fd ?? "pipe")],
      shell: args === undefined,
      detached: process.platform !== "win32",
      windowsHide: true,
    });
    return { child, outputs: [output?.reader ?? child.stdout, errors?.reader ?? child.stderr] };
  } finally {
    for (const fd of ends) if (fd !== undefined) closeSync(fd);
  }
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
