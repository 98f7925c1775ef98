import type { Socket } from "node:net";
import { type GitPlace, type RunningGit, startGit } from "./command.js";

export interface GitObject {
  id: string;
  type: string;
  bytes: Buffer;
}

interface Waiter {
  resolve(object: GitObject | undefined): void;
  reject(error: unknown): void;
}

const FOUND = /^([0-9a-f]{40,64}) (\w+) (\d+)$/;
const LINK_NOT_FOLLOWED = /^(symlink|dangling|loop|notdir) (\d+)$/;

/** Reads any number of objects through one `git cat-file` process. */
export class ObjectReader {
  readonly #git: RunningGit;
  readonly #waiters: Waiter[] = [];
  #answered = 0;
  #chunks: Buffer[] = [];
  #buffered = 0;
  /** Bytes to wait for before looking again, so that a large object is joined once. */
  #needed = 1;
  #failure?: unknown;

  constructor(place: GitPlace) {
    this.#git = startGit(["cat-file", "--batch", "--follow-symlinks"], place);
    this.#git.child.stdout.on("data", (chunk: Buffer) => this.#receive(chunk));
    this.#git.done.catch((error: unknown) => {
      this.#failure = error;
      for (const waiter of this.#waiters.splice(this.#answered)) waiter.reject(error);
    });
  }

  /** By id, revision or `revision:path`. In a path, links that stay inside the tree are followed. */
  read(name: string): Promise<GitObject | undefined> {
    if (this.#failure) return Promise.reject(this.#failure);
    if (/[\n\r\0]/.test(name)) return Promise.resolve(undefined);
    return new Promise((resolve, reject) => {
      if (this.#waiters.push({ resolve, reject }) === 1) this.#keepProcessAlive("ref");
      const { stdin } = this.#git.child;
      if (!stdin.writableCorked) {
        stdin.cork();
        process.nextTick(() => stdin.uncork());
      }
      stdin.write(`${name}\n`);
    });
  }

  /** Reads that are under way still finish. */
  close(): void {
    this.#git.child.stdin.end();
  }

  #receive(chunk: Buffer): void {
    this.#chunks.push(chunk);
    this.#buffered += chunk.length;
    if (this.#buffered < this.#needed) return;
    let rest = this.#chunks.length === 1 ? chunk : Buffer.concat(this.#chunks);
    for (;;) {
      const start = rest.indexOf(10) + 1;
      const header = rest.toString("utf8", 0, Math.max(start - 1, 0));
      const [, id, type, size = LINK_NOT_FOLLOWED.exec(header)?.[2]] = FOUND.exec(header) ?? [];
      this.#needed = start === 0 ? rest.length + 1 : start + (size === undefined ? 0 : Number(size) + 1);
      if (rest.length < this.#needed) break;
      const bytes = rest.subarray(start, this.#needed - 1);
      this.#waiters[this.#answered++]?.resolve(id && type ? { id, type, bytes } : undefined);
      rest = rest.subarray(this.#needed);
    }
    this.#chunks = rest.length === 0 ? [] : [rest];
    this.#buffered = rest.length;
    if (this.#answered < this.#waiters.length) return;
    this.#answered = this.#waiters.length = 0;
    this.#keepProcessAlive("unref");
  }

  /** Only while it owes an answer: work that outlives a failure may read after the repository was closed. */
  #keepProcessAlive(how: "ref" | "unref"): void {
    const { child } = this.#git;
    for (const handle of [child, child.stdin, child.stdout, child.stderr]) (handle as Socket)[how]();
  }
}
