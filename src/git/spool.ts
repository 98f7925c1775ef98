import type { ChildProcess } from "node:child_process";
import { closeSync, fstatSync, openSync, readSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { inTemporary } from "../process/temporary.js";
import { type GitPlace, type RunningGit, startGit } from "./command.js";

const POLL_MS = 4;
const CHUNK_BYTES = 768 * 1024;

/**
 * Runs git with its output in a nameless file, and hands that on in large chunks until git is killed or ends.
 * On a pipe git would stall whenever this thread is busy, and would wake it for every 4 KiB.
 */
export function spoolGit(
  args: readonly string[],
  place: GitPlace,
  input: string | undefined,
  onChunk: (chunk: Buffer) => void,
): RunningGit<ChildProcess> {
  const file = inTemporary((folder) => {
    const path = join(folder, `steergate-${process.pid}-${Math.random().toString(36).slice(2)}`);
    const opened = openSync(path, "ax+", 0o600);
    unlinkSync(path);
    return opened;
  });
  const { child, done } = startGit(args, place, { file, input });
  let position = 0;
  const drain = (): void => {
    for (const { size } = fstatSync(file); position < size && !child.killed; ) {
      const chunk = Buffer.allocUnsafeSlow(Math.min(size - position, CHUNK_BYTES));
      const length = readSync(file, chunk, 0, chunk.length, position);
      position += length;
      onChunk(chunk.subarray(0, length));
    }
  };
  const timer = setInterval(drain, POLL_MS);
  const close = (): void => {
    clearInterval(timer);
    closeSync(file);
  };
  return { child, done: done.then(drain).finally(close) };
}
