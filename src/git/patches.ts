import type { ChildProcess } from "node:child_process";
import { GateError } from "../model/errors.js";
import { favourShortRuns } from "../process/v8-flags.js";
import { isAsset, mayBeAsset, textOfAsset } from "./assets.js";
import type { RunningGit } from "./command.js";
import { diffTree, type Sides } from "./diff-tree.js";
import type { Repository } from "./repository.js";
import { spoolGit } from "./spool.js";

/** Of an asset, only the text counts once it has been read. */
export const MAX_DIFF_BYTES = 1024 ** 3;
/** A small patch is copied out of a buffer above this size, which it would keep alive and drag into each worker. */
const LARGE_BUFFER = 1024 ** 2;
const HEAVY_BYTES = 512 * 1024;

// A line whose ending alone changed is not new.
const PATCH = ["-p", "-U0", "--text", "--full-index", "--indent-heuristic", "--ignore-cr-at-eol", "--no-ext-diff"];

// With no context lines, content starts with +, - or \, so it can never pass for one of these.
const NEXT_FILE = Buffer.from("\ndiff --git ");
const INDEX = "\nindex ";
const FIRST_HUNK = Buffer.from("\n@@ ");

/** A patch depends only on the two contents and the extension, so this finds it without parsing any quoted name. */
export function patchKey(oldId: string, newId: string, path: string): string {
  return `${oldId}..${newId}${mayBeAsset(path) ? "" : " source"}`;
}

/** One `git diff-tree -p` process, cut into each file's hunks as it prints them. */
export class PatchStream {
  readonly patches = new Map<string, Buffer>();
  readonly done: Promise<void>;
  readonly #git: RunningGit<ChildProcess>;
  readonly #idLength: number;
  /** The start of a file whose end has not come yet. */
  #partial: Buffer[] = [];
  #bytes = 0;
  #stopKey?: string;
  #stopped = false;

  constructor(repository: Repository, changes: readonly Sides[], firstPath?: string) {
    const skip = firstPath === undefined ? [] : [`--skip-to=${firstPath}`];
    const { cwd, env } = repository.objectsOnly;
    this.#idLength = changes[0]?.base.length ?? 0;
    const place = { cwd, env: { ...env, GIT_FLUSH: "0" } };
    const { args, input } = diffTree([...PATCH, "--no-commit-id", ...skip], changes);
    this.#git = spoolGit(args, place, input, (chunk) => this.#receive(chunk));
    this.done = this.#git.done.then(() => {
      if (this.#bytes > MAX_DIFF_BYTES) throw tooLarge();
      if (!this.#stopped) this.#keepWholeFiles(Buffer.concat([...this.#partial, NEXT_FILE.subarray(1)]));
    });
  }

  /** Ends the process once it has printed this patch, because another one carries on from there. */
  stopAfter(key: string): void {
    this.#stopKey = key;
    if (this.patches.has(key)) this.stop();
  }

  stop(): void {
    this.#stopped = true;
    this.#git.child.kill();
  }

  #receive(chunk: Buffer): void {
    if (this.#stopped) return;
    this.#bytes += chunk.length;
    if (this.#bytes > HEAVY_BYTES) favourShortRuns();
    const boundary = chunk.indexOf(NEXT_FILE);
    if (boundary === -1) this.#partial.push(chunk);
    else {
      // Only the start of the chunk is copied. A boundary that straddles two chunks is found when they are joined.
      this.#keepWholeFiles(Buffer.concat([...this.#partial, chunk.subarray(0, boundary), NEXT_FILE]));
      this.#partial = [this.#keepWholeFiles(chunk.subarray(boundary + 1))];
    }
    if (this.#bytes > MAX_DIFF_BYTES || this.patches.has(this.#stopKey ?? "")) this.stop();
  }

  /** Returns what is left after the last whole file. */
  #keepWholeFiles(output: Buffer): Buffer {
    let start = 0;
    for (let end = output.indexOf(NEXT_FILE); end !== -1; end = output.indexOf(NEXT_FILE, start)) {
      const file = output.subarray(start, end + 1);
      const hunks = file.indexOf(FIRST_HUNK);
      if (hunks !== -1) {
        const header = file.toString("latin1", 0, hunks);
        const ids = header.indexOf(INDEX) + INDEX.length;
        const oldId = header.slice(ids, ids + this.#idLength);
        const id = header.slice(ids + this.#idLength + 2, ids + 2 * this.#idLength + 2);
        // The first line ends with the file's name, whose extension no quoting changes.
        const lineEnd = header.indexOf("\n");
        const name = header.slice(0, header[lineEnd - 1] === '"' ? lineEnd - 1 : lineEnd);
        const whole = file.subarray(hunks + 1);
        const patch = isAsset(name, whole) ? textOfAsset(whole) : detached(whole, output);
        this.#bytes -= whole.length - patch.length;
        this.patches.set(patchKey(oldId, id, name), patch);
      }
      start = end + 1;
    }
    return output.subarray(start);
  }
}

function detached(part: Buffer, whole: Buffer): Buffer {
  return whole.length > LARGE_BUFFER && part.length < whole.length / 2 ? Buffer.from(part) : part;
}

function tooLarge(): GateError {
  return new GateError(
    "change-too-large",
    "The change's diff is larger than 1 GiB.",
    "Split the change, or keep its large files in Git LFS.",
  );
}
