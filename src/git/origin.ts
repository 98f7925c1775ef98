import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { GateError } from "../model/errors.js";
import { memoize } from "../model/memoize.js";
import { GitError } from "./command.js";
import { type GitCredentials, remoteSettings } from "./credentials.js";
import { mergeBase } from "./range.js";
import { remoteGit } from "./remote.js";
import type { Repository } from "./repository.js";

const QUIET_FETCH = [
  "fetch",
  "--quiet",
  "--no-tags",
  "--no-recurse-submodules",
  "--no-write-fetch-head",
  "--no-auto-gc",
];
const DEEPENING_STEPS = ["--deepen=32", "--deepen=256", "--deepen=2048", "--unshallow"];

/** The checkout's `origin`. Only missing objects are fetched, no ref is moved, and a full clone stays full. */
export class Origin {
  constructor(
    private readonly repository: Repository,
    private readonly credentials?: GitCredentials,
  ) {
    // In a partial clone, which a sparse checkout is too, any git command may fetch a file.
    const packs = join(repository.layout.commonDir, "objects", "pack");
    const isPartial = existsSync(packs) && readdirSync(packs).some((name) => name.endsWith(".promisor"));
    if (isPartial) repository.configure(remoteSettings(credentials));
  }

  /** By the branches' names, which hold no space. */
  readonly #listing = memoize((branches: string): Promise<string | Error> => {
    const refs = branches.split(" ").map((branch) => `refs/heads/${branch}`);
    return this.#ask(["ls-remote", "origin", ...refs]).catch((error: Error) => error);
  });

  /** Starts the request that `tips` would make. */
  listAhead(branches: readonly string[]): void {
    void this.#listing(branches.join(" "));
  }

  /** Each branch's tip as it is now or, when origin does not answer, as the checkout last saw it. */
  async tips(branches: readonly string[]): Promise<string[]> {
    const listing = await this.#listing(branches.join(" "));
    const tipOf = async (branch: string): Promise<string> => {
      const tip =
        typeof listing === "string"
          ? listing
              .split("\n")
              .find((row) => row.endsWith(`\trefs/heads/${branch}`))
              ?.split("\t")[0]
          : await this.#lastSeen(branch);
      if (tip !== undefined) return tip;
      if (listing instanceof Error) throw listing;
      throw new GateError(
        "missing-base",
        `origin has no branch ${branch}.`,
        "Point the pull request at a branch that exists.",
      );
    };
    return Promise.all(branches.map(tipOf));
  }

  /** A checkout's own branches may be the change's, so they count only in a repository that is no clone. */
  async #lastSeen(branch: string): Promise<string | undefined> {
    const isClone = (await this.repository.git(["remote"])).length > 0;
    return this.repository.commit(`${isClone ? "refs/remotes/origin" : "refs/heads"}/${branch}`);
  }

  async fetchMissing(commits: readonly string[]): Promise<void> {
    const unique = [...new Set(commits)];
    const present = await Promise.all(unique.map((commit) => this.repository.commit(commit)));
    const missing = unique.filter((_, index) => present[index] === undefined);
    if (missing.length > 0) await this.#fetch(this.#shallowCommits().size > 0 ? ["--depth=1"] : [], missing);
  }

  /** Deepens a shallow clone until no cut in its history could hide a later merge base. */
  async mergeBase(first: string, second: string): Promise<string | undefined> {
    for (const step of DEEPENING_STEPS) {
      const base = await mergeBase(this.repository, first, second);
      if (await this.#isCertain(base, [first, second])) return base;
      await this.#fetch([step], [first, second]);
    }
    return mergeBase(this.repository, first, second);
  }

  async #isCertain(base: string | undefined, tips: string[]): Promise<boolean> {
    const shallow = this.#shallowCommits();
    if (shallow.size === 0) return true;
    if (base === undefined) return false;
    if (tips.includes(base)) return true;
    const since = await this.repository.git(["rev-list", ...tips, `^${base}`]);
    return !since
      .toString()
      .split("\n")
      .some((commit) => shallow.has(commit));
  }

  #shallowCommits(): Set<string> {
    const file = join(this.repository.layout.commonDir, "shallow");
    return new Set(existsSync(file) ? readFileSync(file, "utf8").match(/\w+/g) : []);
  }

  async #fetch(options: string[], commits: string[]): Promise<void> {
    await this.#ask([...QUIET_FETCH, ...options, "--end-of-options", "origin", ...commits]);
    this.repository.close();
  }

  async #ask(args: string[]): Promise<string> {
    return remoteGit(args, this.repository.place, this.credentials).catch((error: unknown) => {
      if (!(error instanceof GitError)) throw error;
      throw new GateError(
        "fetch-failed",
        `The commits to compare could not be fetched from origin: ${error.stderr}`,
        "Give the job `contents: read` and re-run it, or check out with `fetch-depth: 0`.",
      );
    });
  }
}
