import { readSync } from "node:fs";

const CHUNK_BYTES = 64 * 1024;

/** All of stdin. Setting up `process.stdin` takes milliseconds, so it is used only for a pipe that will not wait. */
export async function readStdin(): Promise<string> {
  const chunks: Buffer[] = [];
  try {
    for (let size = 1; size > 0; ) {
      const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
      size = readSync(0, chunk);
      chunks.push(chunk.subarray(0, size));
    }
  } catch {
    for await (const chunk of process.stdin) chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}
