import { randomUUID } from "node:crypto";
import { existsSync, realpathSync, renameSync, writeFileSync } from "node:fs";
import { mkdir, readdir, readFile, rm, stat, utimes } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import type { RepositoryLayout } from "../../git/repository.js";
import { digest } from "../../model/digest.js";
import { pathInside } from "../../process/path-inside.js";
import type { Outcome } from "./outcome.js";

const FORMAT_VERSION = 1;
const KEPT_MS = 14 * 86_400_000;

/** Outcomes by key, a file each. A cache that cannot be read or written only costs time. */
export class OutcomeCache {
  #swept = false;

  private constructor(private readonly folder: string) {}

  /** Nothing when the folder lies in the worktree, where a change could commit results of its own. */
  static open(cacheDir: string | undefined, { root, gitDir }: RepositoryLayout): OutcomeCache | undefined {
    if (cacheDir === undefined) return undefined;
    const folder = resolve(cacheDir, "results");
    const inWorktree = (path: string): boolean =>
      pathInside(root, path) !== undefined && pathInside(gitDir, path) === undefined;
    return [folder, realPathOf(folder)].some(inWorktree) ? undefined : new OutcomeCache(folder);
  }

  async get(key: string): Promise<Outcome | undefined> {
    const file = join(this.folder, `${key}.json`);
    try {
      const stored = JSON.parse(await readFile(file, "utf8")) as { version: number; check: string; outcome: Outcome };
      if (stored.version !== FORMAT_VERSION || stored.check !== digest([key, stored.outcome])) return undefined;
      await utimes(file, new Date(), new Date()).catch(() => {});
      return { ...stored.outcome, cached: true };
    } catch {
      return undefined;
    }
  }

  async put(key: string, outcome: Outcome): Promise<void> {
    const draft = join(this.folder, `${randomUUID()}.tmp`);
    try {
      await mkdir(this.folder, { recursive: true, mode: 0o700 });
      // In one turn, so that Ctrl-C cannot leave the draft behind.
      writeFileSync(draft, JSON.stringify({ version: FORMAT_VERSION, check: digest([key, outcome]), outcome }));
      renameSync(draft, join(this.folder, `${key}.json`));
      await this.#sweep();
    } catch {
      // The next run does the work again.
    }
  }

  async #sweep(): Promise<void> {
    if (this.#swept) return;
    this.#swept = true;
    const own = (await readdir(this.folder)).filter((name) => /^[\da-f-]{36,64}\.(json|tmp)$/.test(name));
    const sweep = async (file: string): Promise<void> => {
      if (Date.now() - (await stat(file)).mtimeMs > KEPT_MS) await rm(file);
    };
    await Promise.allSettled(own.map((name) => sweep(join(this.folder, name))));
  }
}

/** For a path that need not exist yet. */
function realPathOf(path: string): string {
  if (existsSync(path)) return realpathSync(path);
  return dirname(path) === path ? path : join(realPathOf(dirname(path)), basename(path));
}
