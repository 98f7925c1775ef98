import { spawnSync } from "node:child_process";
import { constants, openSync, rmSync } from "node:fs";
import { Socket } from "node:net";
import { join } from "node:path";
import { temporaryFolder } from "./temporary.js";

export interface Pipe {
  /** The child's end. Close it once the child has started. */
  fd: number;
  reader: Socket;
}

/**
 * Node's own "pipes" are sockets, with which `> /dev/stdout` and `> /dev/stderr` fail on Linux.
 * These are real ones, as a shell would give. Elsewhere, or without mkfifo, there are none.
 */
export function realPipes(amount: number): Pipe[] {
  if (process.platform !== "linux") return [];
  const folder = temporaryFolder("steergate-pipes-");
  try {
    const paths = Array.from({ length: amount }, (_, index) => join(folder, String(index)));
    if (spawnSync("mkfifo", paths, { stdio: "ignore" }).status !== 0) return [];
    return paths.map((path) => {
      const reading = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
      return { fd: openSync(path, constants.O_WRONLY), reader: new Socket({ fd: reading, writable: false }) };
    });
  } finally {
    rmSync(folder, { recursive: true });
  }
}
